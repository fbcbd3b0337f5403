// Since when each host has been unreachable, for `status`, which starts afresh each time. An outage is a
// file that holds its start, and is written again at each failure.

import fs from 'node:fs';
import path from 'node:path';
import {digest} from '../store/digest.ts';
import {stateFolder} from '../system/folders.ts';
import {statOf} from '../system/stat.ts';
import {hour} from '../text/duration.ts';

/** A host that nobody has tried for this long may have been up meanwhile. */
const forgottenAfter = hour;

const fileOf = (host: string): string =>
	path.join(stateFolder(), 'unreachable', digest(host).toString(36));

export const hasOutage = (host: string): boolean =>
	Date.now() - (statOf(fileOf(host))?.mtimeMs ?? 0) < forgottenAfter;

/** Returns when the outage began, which is `time` unless one is on record already. */
export function noteOutage(host: string, time: number): number {
	const file = fileOf(host);
	try {
		const start = (hasOutage(host) && Number(fs.readFileSync(file, 'utf8'))) || time;
		fs.mkdirSync(path.dirname(file), {recursive: true, mode: 0o700});
		fs.writeFileSync(file, String(start));
		return start;
	} catch {
		return time;
	}
}

export function endOutage(host: string): void {
	// A failure means that there is no such file, or that nothing can be written here.
	fs.unlink(fileOf(host), () => {});
}
