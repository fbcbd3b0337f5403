// Since when each host has been unreachable, for `status`, which starts afresh each time. An outage is an
// empty file, whose time is its start.

import fs from 'node:fs';
import path from 'node:path';
import {digest} from '../store/digest.ts';
import {stateFolder} from '../system/folders.ts';
import {exists, statOf} from '../system/stat.ts';

const fileOf = (host: string): string =>
	path.join(stateFolder(), 'unreachable', digest(host).toString(36));

/** Returns when the outage began, which is `time` unless one is on record already. */
export function noteOutage(host: string, time: number): number {
	const file = fileOf(host);
	try {
		fs.mkdirSync(path.dirname(file), {recursive: true, mode: 0o700});
		fs.writeFileSync(file, '', {flag: 'wx'});
		fs.utimesSync(file, new Date(time), new Date(time));
		return time;
	} catch {
		return Math.min(time, statOf(file)?.mtimeMs ?? time);
	}
}

export const hasOutage = (host: string): boolean => exists(fileOf(host));

export function endOutage(host: string): void {
	// A failure means that there is no such file, or that nothing can be written here.
	fs.unlink(fileOf(host), () => {});
}
