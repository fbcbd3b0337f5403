// A file's name and folder tell enough that a command opens, and lists, only what its window needs.

import path from 'node:path';
import {clamp} from '../store/numbers.ts';

/** What a file's name tells. */
export type Label = {
	/** Files with the same key belong together. */
	readonly key: string;
	/** The newest time in it that matters. */
	readonly lastAt: number;
	/** Stands for its timeline's repository, if it has one. */
	readonly project?: string | undefined;
	/** Set if it holds a timeline. It stands for the rows that the timeline was tracked from. */
	readonly stamp: string | undefined;
	readonly hasStretches: boolean;
};

export type Entry = Label & {readonly file: string};

/** The key of the file that belongs to no session. */
export const machineKey = 'machine';

const namePattern = /^([a-z\d]+)_(\d+)_([a-z\d]*)_([a-z\d]*)_(p?)_[a-z\d]+\.json(\.gz)?$/;

export const monthPattern = /^\d{4}-\d\d$/;

/** Such as `2026-11`. Those of any two times sort as the times do. */
export const monthOf = (time: number): string =>
	new Date(clamp(time, 0, Date.UTC(9999, 0))).toISOString().slice(0, 7);

/** A new file's place, which no other writer will choose. A session's lie in the folder of their month. */
export function newEntry(folder: string, label: Label): Entry {
	const {key, project = '', stamp = '', hasStretches} = label;
	const lastAt = Math.max(0, Math.ceil(label.lastAt));
	const unique = Math.random().toString(36).slice(2, 9).padEnd(1, '0');
	const name = `${[key, lastAt, project, stamp, hasStretches ? 'p' : '', unique].join('_')}.json.gz`;
	return {
		...label,
		lastAt,
		file: path.join(folder, key === machineKey ? '' : monthOf(lastAt), name),
	};
}

export function entryAt(file: string): Entry | undefined {
	const [, key, lastAt, project, stamp, stretches] = namePattern.exec(path.basename(file)) ?? [];
	if (!key) return undefined;
	return {
		file,
		key,
		lastAt: Number(lastAt),
		project: project || undefined,
		stamp: stamp || undefined,
		hasStretches: stretches === 'p',
	};
}
