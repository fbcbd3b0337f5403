// An *edge* is the instant at which an episode starts or ends. The feed, stepping and "when does
// anything next change" are all searches for the edges nearest to a time.

import type {BlockSummary} from '../../timeline/block-summary.ts';
import type {Episode} from '../../timeline/episode.ts';
import {isShownAt} from '../../timeline/episode.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import {type EpisodeIndex, matches} from '../../timeline/episode-index.ts';

export type Side = 'start' | 'end';

type Edge = {readonly episode: Episode; readonly side: Side; readonly time: number};

export type EdgeSearch = {
	/** Backwards includes `time` itself; forwards does not. */
	readonly time: number;
	readonly direction: 1 | -1;
	readonly limit: number;
	readonly accepts?: ((side: Side, kind: string | undefined) => boolean) | undefined;
};

/** The nearest edges that lie inside the selection's window, nearest first. */
export function nearestEdges(
	index: EpisodeIndex,
	selection: Selection,
	{time, direction, limit, accepts}: EdgeSearch,
): Edge[] {
	const distance = (at: number): number => (at - time) * direction;
	const nearest = (block: BlockSummary): number =>
		distance(direction > 0 ? block.firstShown : block.lastChange);
	const reaches = (block: BlockSummary): boolean =>
		direction > 0 ? block.lastChange > time : block.firstShown <= time;
	const blocks = index.blocks(selection).filter(reaches);

	let edges: Edge[] = [];
	let farthest = Infinity;
	const consider = (episode: Episode, side: Side): void => {
		const at = episode[side];
		const inReach = direction > 0 ? at > time : at <= time;
		if (!inReach || distance(at) > farthest || at > selection.at || at < selection.since) return;
		// An episode may have several versions. Each edge is taken from the one shown at its time.
		if (!isShownAt(episode, at) || !matches(episode.subject, selection)) return;
		if (accepts?.(side, episode.kind) === false) return;
		edges.push({episode, side, time: at});
		// Only one edge is wanted, so any farther than this one can be skipped.
		if (limit === 1) farthest = distance(at);
	};

	for (const block of blocks.sort((a, b) => nearest(a) - nearest(b))) {
		if (nearest(block) > farthest) break;
		for (const episode of block.episodes) {
			consider(episode, 'start');
			if (episode.start < episode.end) consider(episode, 'end');
		}
		edges = edges.sort((a, b) => distance(a.time) - distance(b.time)).slice(0, limit);
		if (edges.length === limit) farthest = distance((edges.at(-1) as Edge).time);
	}
	return edges;
}
