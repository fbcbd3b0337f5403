// Tokens and context, from `token_count` events and `token_usage_record` lines.
import validator from '../../../schemas/codex.schema.json?validator';
import {fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import type {Optional} from '../../parsing/validation.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import {digest, noDigest} from '../../store/digest.ts';
import type {Usage} from '../../tracking/events.ts';

const fields = [
	'input_tokens',
	'cached_input_tokens',
	'cache_write_input_tokens',
	'output_tokens',
	'total_tokens',
] as const;

type Counts = Optional<Record<(typeof fields)[number], number>>;

type TokenCount = JsonObject &
	Optional<{
		info: Optional<{
			total_token_usage: Counts;
			last_token_usage: Counts;
			model_context_window: number;
		}>;
	}>;

type UsageRecord = JsonObject & {readonly usage: Counts} & Optional<{response_id: string}>;

export const validTokenCount = validator<TokenCount>('tokenCount');
export const validUsageRecord = validator<UsageRecord>('usageRecord');

/** Equal for equal counts. */
const keyOf = (counts: Counts | JsonObject): string =>
	fields.map((field) => counts[field] ?? 0).join();

/** The running total of a `token_count`, in a form that can be compared. */
export function totalOf(event: JsonObject): string | undefined {
	const {total_token_usage: total, last_token_usage: last} = fieldsOf(event.info);
	return last ? keyOf(fieldsOf(total ?? last)) : undefined;
}

function tokensOf(counts: Counts): Tokens {
	const read = counts.cached_input_tokens ?? 0;
	const written = counts.cache_write_input_tokens ?? 0;
	const input = Math.max(0, (counts.input_tokens ?? 0) - read - written);
	return [input, counts.output_tokens ?? 0, written, read];
}

/** What decides a call's price. */
type Settings = {readonly model?: string | undefined; readonly tier?: string | undefined};

type State = {
	total: string;
	hasRecords: boolean;
	/** The response that a `token_count` has counted in this turn, whose record may follow it. */
	counted?: string | undefined;
};

export class UsageCounter {
	readonly #state: State;

	constructor(memory: Memory) {
		this.#state = memory.remember<State>('usage', {total: keyOf({}), hasRecords: false});
	}

	/** Codex repeats its last count with each update of its limits, so the total must have moved. */
	count(event: TokenCount, {model, tier}: Settings): Usage[] {
		const last = event.info?.last_token_usage;
		if (!last) return [];
		const total = totalOf(event) as string;
		const isUncounted = total !== this.#state.total && !this.#state.hasRecords;
		this.#state.total = total;
		if (isUncounted) this.#state.counted = keyOf(last);
		return [
			{
				type: 'usage',
				response: noDigest,
				model,
				tier,
				tokens: isUncounted ? tokensOf(last) : undefined,
				context: last.total_tokens ?? undefined,
				window: event.info?.model_context_window ?? undefined,
			},
		];
	}

	/** Once a file has records they alone count, because only they include a compaction. */
	record({usage, response_id: id}: UsageRecord, {model, tier}: Settings): Usage[] {
		const isCounted = !this.#state.hasRecords && keyOf(usage) === this.#state.counted;
		this.#state.hasRecords = true;
		return isCounted
			? []
			: [{type: 'usage', response: digest(id), model, tier, tokens: tokensOf(usage)}];
	}

	beginTurn(): void {
		this.#state.counted = undefined;
	}
}
