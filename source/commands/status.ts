// One line for a prompt or a status bar. A shell may expand what its prompt holds, and tmux what
// its bar does, so the little text from a log that it has is cut down to harmless characters.

import path from 'node:path';
import type {Crew} from '../crew/query/crew.ts';
import {ageOf} from '../crew/query/fact.ts';
import {describeState} from '../crew/query/host-status.ts';
import {describeWindow, newestBeforeWindow} from '../crew/query/view.ts';
import {countWithoutLog, isBusy} from '../crew/snapshot/agent-states.ts';
import type {Alarm, AlarmType} from '../crew/snapshot/alarms.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {
	formatCost,
	lacksPrices,
	priceListDate,
	unnamedModel,
	unpricedNote,
} from '../pricing/cost.ts';
import {formatAge} from '../text/duration.ts';
import {plainText} from '../text/plain.ts';
import {formatCount, listSome, phrase, plural} from '../text/words.ts';
import {withHost} from '../timeline/host.ts';
import type {Options} from './flags/options.ts';
import {lastDay, NothingFound, type Opened, openCrew} from './opening/open-crew.ts';
import {updateDismissals} from './opening/open-for-needs.ts';
import {warnOfHosts} from './output/warnings.ts';

type Part = {readonly count: number; readonly text: string; readonly style?: string};

const alarmWords: Readonly<Record<AlarmType, readonly [word: string, style: string]>> = {
	hold: ['held', 'fg=white,bg=red,bold'],
	wait: ['waiting', 'fg=white,bg=magenta,bold'],
	finding: ['critical', 'fg=white,bg=red,bold'],
	stall: ['stalled', 'fg=black,bg=yellow'],
	turn: ['your turn', 'fg=black,bg=cyan'],
};

export async function run(options: Options): Promise<void> {
	const opened = await openCrew(options, {at: 'present', window: lastDay, tellsOfHosts: true});
	const dismissals = await updateDismissals(opened.snapshot, options);
	const {alarms, at} = opened.snapshot;
	const needs = alarms.filter(({fact}) => !dismissals.has(fact, at));
	const texts = partsOf(opened, needs)
		.filter(({count}) => count > 0)
		// With a background of their own they read on any bar, tmux's default green too.
		.map(({text, style}) => (options.flags.tmux && style ? `#[${style}]${text}#[default]` : text));
	const separator = options.ascii ? ' | ' : ' · ';
	const cost = options.flags.cost ? costTexts(opened, Boolean(options.flags.tmux)) : [];
	const {crew, view} = opened.snapshot.query;
	const newest = newestBeforeWindow(crew, view);
	const who = options.flags.who && needs[0] && describeFirst(needs[0], opened.snapshot);
	const line = [
		who,
		texts.join(separator) || 'no agents',
		newest && `nothing since ${newest}`,
		...cost,
	];
	process.stdout.write(`${phrase(line, separator)}\n`);
	if (!options.flags.tmux) warnOfHosts(crew);
}

/** A session that has only just begun has no transcript yet, and that is nothing to complain of. */
export async function runForStatusLine(options: Options): Promise<void> {
	try {
		await run(options);
	} catch (error) {
		if (!(error instanceof NothingFound)) throw error;
		process.stdout.write('no agents\n');
	}
}

const longestName = 30;

/** `Fix the login test 12m` */
function describeFirst({fact}: Alarm, {at, bareNameOf}: Snapshot): string {
	const letters = [
		...(bareNameOf(fact.agent) || (fact.work ?? '')).replace(/[^\p{L}\p{M}\p{N} .,:/@+-]/gu, '_'),
	];
	const name =
		letters.length > longestName
			? `${letters.slice(0, longestName - 3).join('')}...`
			: letters.join('');
	return phrase([
		withHost(plainText(name), fact.host && safeInPrompt(fact.host)),
		formatAge(ageOf(fact, at)),
	]);
}

function costTexts(opened: Opened, isBrief: boolean): (string | undefined)[] {
	const {cost} = opened.snapshot;
	if (!cost) return ['cost not recorded'];
	const isPriced = cost.usd > 0 || !lacksPrices(cost);
	const basis = isPriced && `at list price ${priceListDate}`;
	const sum = phrase([formatCost(cost), windowNote(opened), basis]);
	if (isBrief) return [sum];
	return [sum, unpricedNote({...cost, unpricedModels: cost.unpricedModels.map(safeInPrompt)})];
}

function safeInPrompt(name: string): string {
	return name === unnamedModel ? name : name.slice(0, 60).replace(/[^\w.:/@-]/g, '_');
}

/** Names the window where it leaves something out. */
function windowNote({snapshot: {query, at}, window}: Opened): string | false {
	return (query.crew.start ?? at) < query.view.since && `(${describeWindow(window, at)})`;
}

/** The cause is in crew-top's own words, and so is harmless. */
function unreachableParts({hosts}: Crew): Part[] {
	const missing = hosts.filter(({failure}) => failure);
	const texts =
		missing.length > 2
			? [
					`${missing.length} hosts unreachable (${listSome(
						missing.map(({name}) => safeInPrompt(name)),
						3,
					)})`,
				]
			: missing.map(
					(host) => `${safeInPrompt(host.name)} ${describeState(host)} (${host.failure?.cause})`,
				);
	return texts.map((text) => ({count: 1, text, style: 'fg=black,bg=yellow'}));
}

/** Findings are counted one by one, and the rest by agent, as those that are working are. */
function countOf(alarms: readonly Alarm[], wanted: string): number {
	const facts = alarms.filter(({type}) => type === wanted).map(({fact}) => fact);
	return new Set(facts.map((fact) => (wanted === 'finding' ? fact : (fact.agent ?? fact)))).size;
}

function partsOf(opened: Opened, alarms: readonly Alarm[]): Part[] {
	const {snapshot} = opened;
	const {agents, waits, nudges, query, alarms: allAlarms} = snapshot;
	const counted = (count: number, word: string): Part => ({
		count,
		text: `${formatCount(count)} ${word}`,
	});
	const inState = (state: string): number => agents.filter((agent) => agent.state === state).length;
	const active = [
		...Object.entries(alarmWords).map(([type, [word, style]]) => ({
			...counted(countOf(alarms, type), word),
			style,
		})),
		counted(inState('working'), 'working'),
	];
	// Still held, stalled or waiting, but for so long that it is no alarm.
	const alarmed = new Set(allAlarms.map(({fact}) => fact.agent));
	// A sub-agent at a prompt that its session reports is counted as that session.
	const sharing = new Set(
		waits.filter(({note}) => alarmed.has(note.sharedWith ?? '')).map(({agent}) => agent),
	);
	const silent = agents.filter(
		({id, state, stateWithoutLog}) =>
			!stateWithoutLog &&
			isBusy(state) &&
			state !== 'working' &&
			!alarmed.has(id) &&
			!sharing.has(id),
	);
	const withoutLog = countWithoutLog(agents);
	const isActive = active.some(({count}) => count > 0);
	const unread = query.crew.unreadFiles.map((source) => safeInPrompt(path.basename(source.path)));
	const total = nudges?.total ?? 0;
	return [
		...active,
		counted(withoutLog.waiting, 'waiting with no log'),
		counted(withoutLog.unknown, 'unknown'),
		counted(silent.length, 'long silent'),
		counted(isActive ? 0 : allAlarms.length, 'dismissed'),
		counted(isActive ? 0 : inState('idle'), 'idle'),
		{
			count: total,
			text: phrase([plural(total, 'nudge'), windowNote(opened)]),
		},
		...unreachableParts(query.crew),
		counted(query.crew.skipped, 'skipped'),
		{
			count: unread.length,
			text: `${plural(unread.length, 'file')} not read (${listSome(unread, 3)})`,
		},
	];
}
