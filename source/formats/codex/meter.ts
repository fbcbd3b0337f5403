import validator from '../../../schemas/codex.schema.json?validator';
import {noDigest} from '../../store/digest.ts';
import type {Usage} from '../sessions/steps.ts';
import type {Optional} from '../shared/validation.ts';

const fields = [
	'input_tokens',
	'cached_input_tokens',
	'cache_write_input_tokens',
	'output_tokens',
	'total_tokens',
] as const;

type Counts = Optional<Record<(typeof fields)[number], number>>;

type TokenCount = Optional<{
	info: Optional<{
		total_token_usage: Counts;
		last_token_usage: Counts;
		model_context_window: number;
	}>;
}>;

export const validTokenCount = validator<TokenCount>('tokenCount');

/** Codex repeats its last count with every update of its rate limits. */
export class Meter {
	#total: Counts = {};

	/** The last response's tokens count only if the running total has moved. */
	read({info}: TokenCount, model: string | undefined): Usage[] {
		const last = info?.last_token_usage;
		if (!last) return [];
		const total = info.total_token_usage ?? last;
		const isNew = fields.some((field) => (total[field] ?? 0) !== (this.#total[field] ?? 0));
		this.#total = total;
		const read = last.cached_input_tokens ?? 0;
		const written = last.cache_write_input_tokens ?? 0;
		const input = Math.max(0, (last.input_tokens ?? 0) - read - written);
		return [
			{
				type: 'usage',
				message: noDigest,
				model,
				tokens: isNew ? [input, last.output_tokens ?? 0, written, read] : undefined,
				context: last.total_tokens ?? undefined,
				window: info.model_context_window ?? undefined,
			},
		];
	}
}
