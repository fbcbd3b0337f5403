import {type Cost, formatCost, priceListDate, unpricedNote} from '../../crew/cost.ts';
import type {Tokens} from '../../crew/facts.ts';
import {formatCount, phrase} from '../../text/words.ts';

export function describeTokens([input, output, written, read]: Tokens): string {
	const cache = `${formatCount(written)} to the cache, ${formatCount(read)} from it`;
	return `${formatCount(input)} in, ${formatCount(output)} out, ${cache}`;
}

/** `$1.25 at list prices of 2026-10-15`, and why it is only a lower bound if it is. */
export function describeCost(cost: Cost): string {
	const basis = cost.usd > 0 && `at list prices of ${priceListDate}`;
	return phrase([phrase([formatCost(cost), basis]), unpricedNote(cost)], '. ');
}
