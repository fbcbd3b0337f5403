// Adds to each use of tokens what it cost.

import type {Pricer} from '../../pricing/pricer.ts';
import {noTokens} from '../../pricing/tokens.ts';
import {memoized} from '../../store/memoized.ts';
import type {Block, Episode} from '../../timeline/episode.ts';
import type {Bill} from '../../timeline/session-timeline.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import {withBills} from './bills.ts';

type Call = Episode<'usage'>;

export const pricedUsage = memoized(
	(usage: readonly Call[], pricer: Pricer, ...bills: Bill[]): Call[] => {
		const calls = usage.map((call) => {
			if (call.cost) return call;
			const {start, kind: model, tokens = noTokens, note} = call;
			const cost = pricer.priceCall(start, {model, tokens, ...note});
			return {...call, cost: note?.isPartial ? {...cost, isLowerBound: true} : cost};
		});
		return bills.length > 0 ? withBills(calls, bills) : calls;
	},
);

export function withHarnessPrices(harness: Timeline, pricer: Pricer): Timeline {
	const usage = harness.blocks.usage.map((block) => pricedSums(block, pricer));
	return {...harness, blocks: {...harness.blocks, usage}};
}

/**
 * A harness gives sums over many calls, none of which is known to have been a long one. There can be
 * a million, so they are priced as they are read, and not kept.
 */
const pricedSums = memoized((block: Block<'usage'>, pricer: Pricer): Block<'usage'> => {
	const priced = (call: Call): Call => {
		const {start, kind: model, tokens = noTokens} = call;
		return call.cost
			? call
			: {...call, cost: pricer.priceCall(start, {model, tokens, inputPerCall: 0})};
	};
	return {[Symbol.iterator]: () => Array.from(block, priced).values()};
});
