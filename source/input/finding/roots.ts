// A *root* is the folder in which a coding agent keeps one account's files, such as ~/.claude.
import os from 'node:os';
import path from 'node:path';
import type {Format} from '../../parsing/format.ts';
import type {Program} from '../../parsing/program.ts';
import {uniqueBy} from '../../store/maps.ts';
import {realPathOf} from '../../system/stat.ts';

/** More roots to search, by the name of the program's format. */
export type ExtraRoots = Readonly<Record<string, readonly string[]>>;

/** The root that the program would use if it were started here. */
export function defaultRootOf({variable, folder, rootName = ''}: Program): string {
	return path.resolve(process.env[variable] || path.join(os.homedir(), folder), rootName);
}

export function rootsOf({name, program}: Format, extra: ExtraRoots = {}): string[] {
	if (!program) return [];
	const others = program.otherRoots?.(process.env, os.homedir()) ?? [];
	return uniqueBy([defaultRootOf(program), ...others, ...(extra[name] ?? [])], realPathOf);
}
