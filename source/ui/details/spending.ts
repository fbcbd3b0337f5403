import type {Crew} from '../../crew/query/crew.ts';
import {type Cost, formatCost, priceListDate, unpricedNote} from '../../pricing/cost.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import {formatCount, markBound, phrase} from '../../text/words.ts';

export function describeTokens([input, output, written, read]: Tokens, crew: Crew): string {
	const count = (tokens: number): string => markBound(formatCount(tokens), crew);
	return `${count(input)} in, ${count(output)} out, ${count(written)} to the cache, ${count(read)} from it`;
}

/** `$1.25 at list prices of 2026-10-15`, and why it is only a lower bound if it is. */
export function describeCost(cost: Cost): string {
	const basis = cost.usd > 0 && `at list prices of ${priceListDate}`;
	return phrase([phrase([formatCost(cost), basis]), unpricedNote(cost)], '. ');
}
