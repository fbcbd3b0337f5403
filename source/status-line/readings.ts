// What a coding agent has told its status line, and tells no log: how full the account's usage limits
// are, and how large the context window is. Each session has one small file in crew-top's state folder.

import fs from 'node:fs';
import path from 'node:path';
import validator from '../../schemas/status-line.schema.json?validator';
import {stateFolder} from '../system/folders.ts';
import {replaceFile} from '../system/replace-file.ts';
import {listNames, removeOlderThan, statOf} from '../system/stat.ts';
import {day, minute} from '../text/duration.ts';

export type StatusReading = {
	/** When it was saved, or for a session's first reading when its transcript was last written. */
	readonly at: number;
	readonly contextWindow?: number | undefined;
	readonly limits: readonly {
		readonly window: string;
		readonly percent: number;
		readonly resetsAt: number;
	}[];
};

export type SessionReadings = {
	readonly program: string;
	readonly session: string;
	/** It tells which account the limits belong to. */
	readonly transcript?: string | undefined;
	/** Oldest first. */
	readonly readings: readonly StatusReading[];
};

const keptFor = 30 * day;
/** A long session keeps its latest readings, so that saving one stays quick. */
const mostReadings = 2000;

export const readingsFolder = (): string => path.join(stateFolder(), 'status-line');

/** Nothing for a file that is missing or damaged: the next response brings a new reading. */
export function readReadings(file: string): SessionReadings | undefined {
	try {
		const saved: unknown = JSON.parse(fs.readFileSync(file, 'utf8'));
		return validator<SessionReadings>()(saved) ? saved : undefined;
	} catch {
		return undefined;
	}
}

/** Adds the reading to those that the session has, unless it says nothing new. */
export function saveReading(of: Omit<SessionReadings, 'readings'>, reading: StatusReading): void {
	const folder = readingsFolder();
	const file = path.join(folder, `${of.program}-${encodeURIComponent(of.session)}.json`);
	const earlier = readReadings(file)?.readings ?? [];
	const last = earlier.at(-1);
	const writtenAt = of.transcript === undefined ? undefined : statOf(of.transcript)?.mtimeMs;
	if (last && isRepeat(reading, last, writtenAt)) return;
	if (!last) {
		fs.mkdirSync(folder, {recursive: true, mode: 0o700});
		removeOlderThan(folder, reading.at - keptFor);
	}
	// A session that is idle when the status line is set up gives the figures of its last response.
	const at = last ? reading.at : Math.min(reading.at, Math.ceil(writtenAt ?? reading.at));
	const readings = [...earlier, {...reading, at}].slice(-mostReadings);
	// The agent kills a status line that is still running, so the file is replaced in one step.
	replaceFile(file, JSON.stringify({...of, readings}));
}

/** Removes the readings of these sessions, or of all. */
export function forgetReadings(sessions?: ReadonlySet<string>): void {
	const folder = readingsFolder();
	for (const file of (listNames(folder) ?? []).map((name) => path.join(folder, name))) {
		if (!sessions || sessions.has(readReadings(file)?.session ?? ''))
			fs.rmSync(file, {force: true});
	}
}

/** The same figures are saved again at most once a minute, and only after the session has gone on. */
function isRepeat(reading: StatusReading, last: StatusReading, writtenAt = 0): boolean {
	// A limit that has been reset drops out of the figures, which makes the others no newer.
	const known = last.limits.map((limit) => JSON.stringify(limit));
	const hasSameLimits = reading.limits.every((limit) => known.includes(JSON.stringify(limit)));
	return (
		hasSameLimits && reading.contextWindow === last.contextWindow && writtenAt < last.at + minute
	);
}
