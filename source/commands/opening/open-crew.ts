// What every command does first: read the inputs, and settle the time, window and filter.

import path from 'node:path';
import type {Dismissals} from '../../alerts/dismissals.ts';
import type {Crew} from '../../crew/query/crew.ts';
import {hostFormat, unreadHosts} from '../../crew/query/host-status.ts';
import {
	describeCandidate,
	filterLists,
	mapFilter,
	matchName,
	type NameCandidate,
} from '../../crew/query/name-matching.ts';
import {timeInCrew} from '../../crew/query/typed-time.ts';
import {pathAndCause} from '../../crew/query/unread.ts';
import {type Filter, type TimeWindow, windowEnd, windowStart} from '../../crew/query/view.ts';
import {type Snapshot, takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {awayAfter} from '../../crew/totals/away.ts';
import {whyUnusable} from '../../input/files/reports.ts';
import {disk} from '../../input/finding/disk.ts';
import {Inputs} from '../../input/inputs.ts';
import {exists, realPathOf} from '../../system/stat.ts';
import {formatWithYear} from '../../text/clock.ts';
import {day} from '../../text/duration.ts';
import {UsageError, UserError} from '../../text/user-error.ts';
import {listSome, phrase} from '../../text/words.ts';
import type {ModelInput} from '../../ui/screen-model.ts';
import {type Options, timeOfFlag, windowOfFlag} from '../flags/options.ts';
import {initialActivityElsewhere} from './activity-elsewhere.ts';
import {warnOfSwitchedOff} from './switched-off.ts';

export const lastDay: TimeWindow = {length: day};

/** Finds the inputs, and reads nothing yet. */
export function findInputs(options: Options, live: boolean, transcriptWindow = lastDay): Inputs {
	const {paths, flags, rules} = options;
	if (paths.includes('-') && process.stdin.isTTY) {
		throw new UsageError('- reads standard input, but nothing is piped in');
	}
	const at = flags.at === undefined ? Date.now() : timeOfFlag(flags.at, Date.now());
	const window =
		flags.since === undefined ? transcriptWindow : windowOfFlag(flags.since, at, Date.now());
	// Whether the person was away as the window begins depends on the sessions of the hour before.
	const margin = live || options.needs === 'present' ? 0 : awayAfter;
	return new Inputs(
		{...options, live},
		rules,
		// A session that has been silent since before a short window may still be waiting.
		Math.min(windowStart(window, at), windowStart(lastDay, at)) - margin,
	);
}

/**
 * Refuses a named file that has nothing to show. Live, a missing one may yet be created. One that
 * cannot be read is only listed as unread, if something else could be read.
 */
export function refuseUnusable(inputs: Inputs, live: boolean): void {
	const {reports} = inputs;
	const hasHostSentSome = inputs.crew.sources.some(({format}) => format === hostFormat);
	const hasReadSome = hasHostSentSome || reports.some(({rows, failure}) => rows > 0 || !failure);
	for (const report of reports) {
		const isExcused = (live && report.isMissing) || (hasReadSome && report.readFault);
		const cause = isExcused ? undefined : whyUnusable(report);
		if (cause) throw new UserError(cause);
	}
	const hasOnlyUnlogged = reports.length === 0 && inputs.crew.hasUnlogged;
	if (live || hasReadSome || hasOnlyUnlogged) return;
	// An empty crew would look like a quiet one.
	throw nothingRead(inputs);
}

export class NothingFound extends UserError {}

/** Names what could not be read, or else where nothing was found. */
export function nothingRead(inputs: Inputs): UserError {
	const causes = inputs.crew.unread.map(pathAndCause);
	if (causes.length > 0) return new UserError(listSome(causes, 5));
	const places = [...inputs.discovery.places, ...inputs.crew.hosts.map(({name}) => name)].join(
		', ',
	);
	const found = phrase([`Nothing found. Looked in ${places}.`, describeTooOld(inputs)]);
	return new NothingFound(`${found}\n${whatToTry}`);
}

export function describeTooOld(inputs: Inputs): string | undefined {
	const newest = inputs.newestTooOld();
	if (newest === undefined) return undefined;
	return `No transcript is that recent: the newest changed on ${formatWithYear(newest)}.`;
}

const whatToTry = 'Name a log, look further back with --since 7d, or try: crew-top demo';

/** Without `--at`, the window may start after `at`. `windowEnd` then says where it ends. */
export async function chooseWindow(
	{flags}: Options,
	inputs: Inputs,
	at: number,
	fallback: TimeWindow,
	transcriptWindow = lastDay,
): Promise<TimeWindow> {
	const present = inputs.crew.present(Date.now());
	const given = flags.since === undefined ? undefined : windowOfFlag(flags.since, at, present);
	const window = given ?? (inputs.choseByAge ? transcriptWindow : fallback);
	const start = windowStart(window, at);
	if (flags.at !== undefined && start > at)
		throw new UsageError(
			`--since "${flags.since}" is after --at "${flags.at}"; give an earlier one`,
		);
	if (!inputs.choseByAge) return window;
	// A time such as 02:30 gets its day from the rows, which may be older than the search allowed for.
	if (flags.at !== undefined && at < inputs.searches.since) await inputs.reachBack(start);
	if (start >= inputs.searches.since) return window;
	// Transcripts were chosen by their age now; a view of an earlier time must not claim older ones.
	if (at >= inputs.searches.since) return {since: inputs.searches.since};
	// All rows are older than the search, so the window is counted from the clock, and is empty.
	return {since: Math.max(inputs.searches.since, windowStart(window, present))};
}

/** The names that the flags give. A project may be given by any folder in it. */
export function filterNamesOf({flags}: Options): Filter {
	const isPath = (typed: string): boolean => /^\.\.?$|\//.test(typed) && exists(typed);
	const projects = flags.project?.map((typed) =>
		isPath(typed) ? disk.repositoryOf(realPathOf(path.resolve(typed))) : typed,
	);
	return {agents: flags.agent, sprints: flags.sprint, projects};
}

/** Throws on an unknown name. */
export function strictFilter(options: Options, crew: Crew): Filter {
	return mapFilter(filterNamesOf(options), (names, list) => {
		const {noun, known} = filterLists[list];
		return names.flatMap((name) => idsOf(noun, name, known(crew), crew));
	});
}

function idsOf(
	noun: string,
	name: string,
	known: readonly NameCandidate[],
	crew: Crew,
): readonly string[] {
	const match = matchName(known, name, noun === 'agent' ? crew.hosts : []);
	if (match && 'ids' in match) return match.ids;
	const list = (some: readonly NameCandidate[]): string =>
		listSome(some.map(describeCandidate).sort(), 20);
	if (match) throw new UsageError(`${noun} "${name}" could be ${list(match.ambiguous)}`);
	const others = known.length > 0 ? `the ${noun}s are ${list(known)}` : 'the sources name none';
	const missing = unreadHosts(crew.hosts).map(pathAndCause);
	throw new UsageError(phrase([`no ${noun} "${name}"; ${others}`, missing[0]], '\n'));
}

export type Defaults = {
	readonly at: 'present' | 'end';
	readonly window: TimeWindow;
	/** In place of `window` where transcripts are discovered. It is the last day unless given. */
	readonly transcriptWindow?: TimeWindow;
	/** Set where "the host is unreachable" is output worth printing, even if nothing else was read. */
	readonly tellsOfHosts?: boolean;
};

export type Opened = {
	readonly inputs: Inputs;
	readonly snapshot: Snapshot;
	readonly window: TimeWindow;
};

/** For the commands that read once and print. */
export async function openCrew(options: Options, defaults: Defaults): Promise<Opened> {
	const inputs = findInputs(options, false, defaults.transcriptWindow);
	await inputs.load();
	const {sources, hosts} = inputs.crew;
	const hasOnlyUnreachableHosts = sources.length === 0 && unreadHosts(hosts).length > 0;
	if (!(defaults.tellsOfHosts && hasOnlyUnreachableHosts)) refuseUnusable(inputs, false);
	const end = chooseTime(options, inputs.crew) ?? inputs.crew[defaults.at](Date.now());
	const window = await chooseWindow(
		options,
		inputs,
		end,
		defaults.window,
		defaults.transcriptWindow,
	);
	const {crew} = inputs;
	const at = windowEnd(window, end, crew.present(Date.now()));
	const view = {
		at,
		since: windowStart(window, at),
		filter: strictFilter(options, crew),
		elsewhere: initialActivityElsewhere(options, inputs),
	};
	// tmux has no place to show a warning but on top of the person's pane.
	if (!options.flags.tmux) warnOfSwitchedOff(inputs);
	return {inputs, window, snapshot: takeSnapshot(crew, view)};
}

/** `--at`, if given. */
export function chooseTime({flags}: Options, crew: Crew): number | undefined {
	return flags.at === undefined ? undefined : timeInCrew(crew, flags.at, Date.now());
}

/** What the screen is told of the inputs. */
export function sourcesOf(
	mode: ModelInput['mode'],
	{crew, discovery, processes}: Inputs,
	{all}: Options,
	dismissals: Dismissals,
): ModelInput {
	return {
		mode,
		crew,
		clock: Date.now(),
		isDismissed: dismissals.has,
		places: [...discovery.places],
		showsProjects: all,
		processSources: processes.health,
	};
}
