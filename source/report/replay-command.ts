// The `replay` command that opens a moment of a report.
import path from 'node:path';
import {second} from '../text/duration.ts';
import {plainText} from '../text/plain.ts';
import {shellWord} from '../text/shell.ts';
import {toTimestamp} from '../text/timestamp.ts';
import {phrase} from '../text/words.ts';
import type {Command} from './document.ts';

/** How `replay` finds what the report was made from. */
export type ReplaySources = {
	/** As they were typed. They are missing where the report may not or cannot name them. */
	readonly paths: readonly string[] | undefined;
	readonly flags: readonly string[];
	/** The agents' ids as `replay` knows them. Leaving titles out may change one. */
	readonly agents: ReadonlySet<string>;
};

export type Moment = {
	/** Any time from `start` up to, not including, `end` shows it. */
	readonly start: number;
	readonly end: number;
	/** The agent to keep. With none, the whole crew shows. */
	readonly agent: string | undefined;
	/** The transcripts of the agent's session. */
	readonly files: readonly string[];
};

/** Stands for the paths in a command that cannot name them. */
export const pathPlaceholder = 'PATH';

/** A shell pattern may have named hundreds of paths. */
const maxPaths = 6;
const maxIdLength = 200;

export function replayCommand(sources: ReplaySources, moment: Moment): Command {
	const {agent: id = ''} = moment;
	const canName = sources.agents.has(id) && id.length <= maxIdLength && isPrintable(id);
	const paths = sources.paths && pathWords(sources.paths, moment.files);
	const text = phrase([
		'crew-top replay',
		...(paths ?? [pathPlaceholder]),
		...sources.flags.map(shellWord),
		`--at ${timeWord(moment)}`,
		// After a space, a value that begins with a dash would be taken for a flag.
		canName && `--agent${id.startsWith('-') ? '=' : ' '}${shellWord(id)}`,
	]);
	return {text, needsPaths: !paths};
}

/** A report replaces control characters, so a word that has one would come out as another. */
const isPrintable = (word: string): boolean => plainText(word) === word;

function pathWords(paths: readonly string[], files: readonly string[]): string[] | undefined {
	const holdsSession = (named: string): boolean =>
		files.some((file) => `${file}${path.sep}`.startsWith(`${path.resolve(named)}${path.sep}`));
	const own = paths.length > maxPaths ? paths.filter(holdsSession) : [];
	const needed = own.length > 0 ? own : paths;
	if (needed.length > maxPaths || !needed.every(isPrintable)) return undefined;
	return needed.map((named) => shellWord(named.startsWith('-') ? `./${named}` : named));
}

/** The first whole second of the moment, if it has one. */
function timeWord({start, end}: Moment): string {
	const wholeSecond = Math.ceil(start / second) * second;
	return toTimestamp(wholeSecond < end ? wholeSecond : start).replace('.000Z', 'Z');
}
