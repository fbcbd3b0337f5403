// `crew-top history forget`. Given together, its flags forget only what all of them choose.

import path from 'node:path';
import type {NameCandidate} from '../../crew/query/name-matching.ts';
import {describeUnread, listUnread} from '../../crew/query/unread.ts';
import type {History} from '../../history/history.ts';
import type {Outline} from '../../history/outlines.ts';
import {outlinesIn} from '../../history/outlines.ts';
import {exists} from '../../system/stat.ts';
import {parseDuration} from '../../text/duration.ts';
import {parseTypedTime, timeExamples} from '../../text/typed-time.ts';
import {UsageError, UserError} from '../../text/user-error.ts';
import {formatCount, plural} from '../../text/words.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Options} from '../flags/options.ts';
import {idsOf} from '../opening/open-crew.ts';
import {warn} from '../output/warnings.ts';

export const choiceFlags = ['before', 'agent', 'project', 'everything'] as const;

/** A repeatable flag that is absent is an empty list. */
export const isGiven = (value: string | string[] | boolean | undefined): boolean =>
	Array.isArray(value) ? value.length > 0 : Boolean(value);

export function forget(history: History, {flags}: Options): void {
	const given = choiceFlags.filter((name) => isGiven(flags[name]));
	if (given.length === 0)
		throw new UsageError(
			'say what to forget: --before TIME, --agent ID, --project NAME or --everything',
		);
	if (flags.everything && given.length > 1)
		throw new UsageError(`--everything does not go with --${given[0]}`);
	if (flags.json) throw new UsageError('--json does not go with history forget');

	const before = flags.before === undefined ? endOfTime : timeBefore(flags.before);
	const all = outlinesIn(history);
	const agents = chosen('agent', flags.agent, all.map(agentCandidate));
	const projects = chosen('project', flags.project, projectCandidates(all));
	const isChosen = ({id, project, end}: Outline): boolean =>
		end < before && agents?.has(id) !== false && projects?.has(project ?? '') !== false;
	const forgotten = all.filter(isChosen);

	const isDone = history.attempt(() => {
		if (flags.everything) return history.folder.removeAll();
		for (const {key} of forgotten) history.sessions.forget(key);
		const inUse = new Set(all.filter((each) => !isChosen(each)).map(({folder}) => folder));
		const unused = new Set(forgotten.map(({folder}) => folder).filter((each) => !inUse.has(each)));
		history.machine.update(({folders, sleeps}) => ({
			folders: folders.filter(({folder}) => !unused.has(folder)),
			sleeps: agents || projects ? sleeps : sleeps.filter(({end}) => end >= before),
		}));
	});
	if (!isDone) throw new UserError(`cannot forget: ${history.trouble}`);
	process.stdout.write(`${describeOutcome(forgotten)}\n`);
	for (const file of describeUnread(listUnread(history.folder.unread))) warn(`left ${file}`);
}

/** A length of time counts back from now, as it does in `--since`. */
function timeBefore(text: string): number {
	const now = Date.now();
	const time = parseTypedTime(parseDuration(text) ? `${text} ago` : text, now);
	if (time !== undefined) return time;
	throw new UsageError(`--before "${text}" is not a time; try 90d, ${timeExamples}`);
}

function chosen(
	noun: string,
	typed: readonly string[] | undefined,
	known: readonly NameCandidate[],
): Set<string> | undefined {
	return typed?.length ? new Set(typed.flatMap((name) => idsOf(noun, name, known))) : undefined;
}

function agentCandidate({id, program, profiles}: Outline): NameCandidate {
	const {label, untitledLabel, title, aliases = []} = profiles.at(-1) ?? {};
	const name = label ?? untitledLabel;
	return {id, name, program, title, aliases: [name ?? id, ...aliases]};
}

/** A project goes by its folder's name, or by any path to it. */
function projectCandidates(sessions: readonly Outline[]): NameCandidate[] {
	return [...new Set(sessions.flatMap(({project}) => project ?? []))].map((id) => {
		const relative = path.relative(process.cwd(), id) || '.';
		return {id, aliases: [path.basename(id), relative, `./${relative}`], title: undefined};
	});
}

function describeOutcome(forgotten: readonly Outline[]): string {
	const count = `Forgot ${plural(forgotten.length, 'session')}.`;
	if (forgotten.length === 0) return count;
	const remaining = forgotten.filter(({file}) => file && exists(file)).length;
	const hasFiles = remaining > 0 ? `${formatCount(remaining)} of these` : 'none of these';
	return `${count} A session returns if crew-top reads its transcript again, and ${hasFiles} still ${remaining === 1 ? 'has' : 'have'} one.`;
}
