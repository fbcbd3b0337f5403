export type Interval = {readonly start: number; readonly end: number};

/** The intervals come in the order of their starts. Those at most `gap` apart are joined too. */
export function joinOverlapping<Each extends Interval>(
	intervals: readonly Each[],
	gap = 0,
): Each[] {
	const joined: Each[] = [];
	for (const next of intervals) {
		const last = joined.at(-1);
		if (!last || last.end + gap < next.start) joined.push(next);
		else if (last.end < next.end) joined.splice(-1, 1, {...last, end: next.end});
	}
	return joined;
}
