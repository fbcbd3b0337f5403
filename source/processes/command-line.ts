// The little that is taken from another process's arguments. The rest may be private, and is not kept.
import path from 'node:path';

/** A program written for Node has Node's name. Newer versions name it after its main thread. */
export const nodeName = /^(node|nodejs|(node-)?MainThread)$/;

const flagsWithValue = new Set([
	'-r',
	'--require',
	'--import',
	'--loader',
	'--env-file',
	'--log-level',
	'--port',
	'--hostname',
]);

/** The arguments that are neither a flag nor a flag's value. */
const wordsIn = ([, ...args]: readonly string[]): string[] =>
	args.filter((arg, index) => !arg.startsWith('-') && !flagsWithValue.has(args[index - 1] ?? ''));

/** The name of the script that a Node runs. On macOS a title that it has set stands in its place. */
export function scriptIn(commandLine: readonly string[]): string {
	const program = path.basename(commandLine[0] ?? '');
	return /^node/.test(program) ? path.basename(wordsIn(commandLine)[0] ?? '') : program;
}

export type Subcommand = {
	readonly subcommand?: string | undefined;
	/** The id after the subcommand `attach`. */
	readonly attachedTo?: string | undefined;
};

/** Only one of the `known` words is kept, since the first argument may also be a prompt. */
export function subcommandIn(commandLine: readonly string[], known: readonly string[]): Subcommand {
	const [word = '', next = ''] = wordsIn(commandLine);
	if (!known.includes(word)) return {};
	const isId = word === 'attach' && /^[\da-f-]{4,36}$/.test(next);
	return {subcommand: word, attachedTo: isId ? next : undefined};
}
