// A session's file has a line for each call of the model, its sub-agents' and its housekeeping's too.
// Tokens are taken from those alone: a reply repeats them, and a sub-agent's reply names no model.
import {failureCause, failureCauseIn} from '../../parsing/failure.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import type {Digest} from '../../store/digest.ts';
import {minute} from '../../text/duration.ts';
import type {Settling, Usage} from '../../tracking/events.ts';
import type {Response} from './lines.ts';

/** It waits up to five minutes before it tries again, and no line says that it has given up. */
const retriesWithin = 6 * minute;

/**
 * A turn's calls have the `prompt_id` `<session>########<n>`, and a sub-agent's `<session>#<id>#<n>`.
 * `subagent_id` cannot be trusted: a session's answer to a sub-agent's report has one too.
 */
export const subagentOf = (event: JsonObject): string | undefined =>
	/^[^#]+#([^#]+)#\d+$/.exec(textOf(event.prompt_id) ?? '')?.[1];

export const isForTurn = (event: JsonObject): boolean =>
	textOf(event.prompt_id)?.includes('########') ?? false;

/** Some providers count reasoning as output and some apart from it. The total has it once. */
export function usageOf(event: Response, response: Digest): Usage {
	const [input, cached] = [event.input_token_count ?? 0, event.cached_content_token_count ?? 0];
	const beyondInput = input > 0 ? (event.total_token_count ?? 0) - input : 0;
	const output = Math.max(event.output_token_count ?? 0, beyondInput);
	const tokens = [Math.max(0, input - cached), output, 0, cached] as const;
	// By default each turn is followed by calls for suggestions, which are billed and have no line.
	return {
		type: 'usage',
		response,
		model: textOf(event.model),
		tokens,
		context: input || undefined,
		isPartial: true,
	};
}

/** Every attempt that fails is logged alike, so the turn has failed only if nothing follows. */
export function failureOf({status_code: status, error_message: message}: JsonObject): Settling {
	const isLimit = status === 429;
	const isFinal = typeof status === 'number' && status >= 400 && status < 500 && !isLimit;
	return {
		type: 'settling',
		within: isFinal ? 250 : retriesWithin,
		ending: isLimit ? 'rate-limited' : 'failed',
		cause: failureCause(status) ?? failureCauseIn(textOf(message) ?? ''),
	};
}
