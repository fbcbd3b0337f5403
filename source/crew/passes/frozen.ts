// A timeline holds what will happen if no other line comes, such as a stall. While a host is unreachable,
// lines may well be coming, so its agents stay as they were last seen.
import {memoized} from '../../store/memoized.ts';
import {second} from '../../text/duration.ts';
import type {Block, BlockLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import {endOfTime, givenUpAfter} from '../../timeline/vocabulary.ts';

/** The clocks are matched only to a fraction of this. */
const margin = second;

export function frozenAt(lostAt: number, timeline: Timeline): Timeline {
	const blocks = byTable<BlockLists>((table) =>
		// A usage limit is reset whatever the host does.
		table === 'limits'
			? timeline.blocks.limits
			: timeline.blocks[table].map((block: Block) => frozen(block, lostAt + margin)),
	);
	return {...timeline, blocks};
}

const frozen = memoized(
	(block: Block, time: number): Block =>
		[...block]
			.filter(({from}) => from <= time)
			.map((episode) => ({
				...episode,
				end: episode.end > time ? Math.max(episode.end, time + givenUpAfter) : episode.end,
				until: episode.until > time ? endOfTime : episode.until,
			})),
);
