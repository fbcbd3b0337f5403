// An *edge* is the instant at which an episode starts or ends. The feed, stepping and "when does
// anything next change" are all searches for the edges nearest to a time.

import type {Episodes, RowId} from '../../timeline/episodes.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Block, EpisodeIndex, Selection} from './episode-index.ts';

export type Side = 'start' | 'end';

type Edge = {readonly row: RowId; readonly side: Side; readonly time: number};

export type EdgeSearch = {
	/** Backwards includes `time` itself; forwards does not. */
	readonly time: number;
	readonly direction: 1 | -1;
	readonly limit: number;
	readonly accepts?: ((side: Side, kind: string | undefined) => boolean) | undefined;
};

/** The nearest edges that lie inside the selection's window, nearest first. */
export function nearestEdges(
	table: Episodes,
	index: EpisodeIndex,
	selection: Selection,
	{time, direction, limit, accepts}: EdgeSearch,
): Edge[] {
	const distance = (at: number): number => (at - time) * direction;
	const nearest = (block: Block): number =>
		distance(direction > 0 ? block.firstKnown : block.lastChange);
	const reaches = (block: Block): boolean =>
		direction > 0 ? block.lastChange > time : block.firstKnown <= time;
	const blocks = index.blocks(selection).filter(reaches);

	let edges: Edge[] = [];
	let farthest = endOfTime;
	const consider = (row: RowId, side: Side, at: number): void => {
		const inReach = direction > 0 ? at > time : at <= time;
		if (!inReach || distance(at) > farthest || at > selection.at || at < selection.since) return;
		if (index.matches(row, selection) && (!accepts || accepts(side, table.labelOf(row).kind))) {
			edges.push({row, side, time: at});
			// Only one edge is wanted, so any farther than this one can be skipped.
			if (limit === 1) farthest = distance(at);
		}
	};
	for (const block of blocks.sort((a, b) => nearest(a) - nearest(b))) {
		if (nearest(block) > farthest) break;
		for (let row = block.first; row <= block.last; row++) {
			const from = table.from.get(row);
			const until = table.until.get(row);
			const start = table.start.get(row);
			const end = table.end.get(row);
			// An episode may have several versions. Take each edge from the one current at its time.
			if (from <= start && start < until) consider(row, 'start', start);
			if (start < end && from <= end && end < until) consider(row, 'end', end);
		}
		edges = edges.sort((a, b) => distance(a.time) - distance(b.time)).slice(0, limit);
		if (edges.length === limit) farthest = distance((edges.at(-1) as Edge).time);
	}
	return edges;
}
