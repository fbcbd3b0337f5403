// A program written for Node has the name of Node itself, and only its script tells which it is.
import path from 'node:path';

/** Newer versions name the process after its main thread. */
export const nodeName = /^(node|nodejs|(node-)?MainThread)$/;

const flagsWithValue = new Set(['-r', '--require', '--import', '--loader', '--env-file']);

/** The name of the script's file. The other arguments may be private, and are not kept. */
export function scriptIn([, ...args]: readonly string[]): string {
	const isScript = (arg: string, index: number): boolean =>
		!arg.startsWith('-') && !flagsWithValue.has(args[index - 1] ?? '');
	return path.basename(args.find(isScript) ?? '');
}
