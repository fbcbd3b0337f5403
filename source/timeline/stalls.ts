import {minute} from '../text/duration.ts';
import type {Episode} from './episode.ts';
import {shownUntil} from './episode.ts';

/** A session's timeline has every silence of this length, and the history keeps no shorter one. */
export const shortestKeptSilence = minute;

/** The stall as it is if its silence began at `quietSince` and may last `limit`, if it still is one. */
export function restartStall(
	stall: Episode<'stalls'>,
	quietSince: number,
	limit: number,
): Episode<'stalls'> | undefined {
	const start = quietSince + limit;
	if (start >= shownUntil(stall)) return undefined;
	const from = Math.max(start, stall.from);
	return {...stall, start, from, note: {...stall.note, quietSince, limit}};
}
