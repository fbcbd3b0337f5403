import {countOf, fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {noDigest} from '../../store/digest.ts';
import type {Usage} from '../../tracking/events.ts';
import type {Counts} from './lines.ts';

/** The model that served a reply. */
export const modelOf = (reply: JsonObject): string | undefined =>
	textOf(reply.responseModel) ?? textOf(reply.model);

export function usageOf(counts: Counts, model: string | undefined): Usage {
	const {input, output, cacheWrite, cacheRead, cacheWrite1h, totalTokens, cost} = counts;
	return {
		type: 'usage',
		response: noDigest,
		model,
		tokens: [input ?? 0, output ?? 0, cacheWrite ?? 0, cacheRead ?? 0],
		cachedForAnHour: cacheWrite1h ?? undefined,
		cost: countOf(cost) ?? countOf(fieldsOf(cost).total),
		// A request that failed reports 0, although the context is as large as before.
		context: totalTokens || undefined,
	};
}

/** For a call beside the conversation, such as a summary: it sets neither model nor context. */
export const sideUsageOf = (counts: Counts, model: string | undefined): Usage => ({
	...usageOf(counts, model),
	isAside: true,
});
