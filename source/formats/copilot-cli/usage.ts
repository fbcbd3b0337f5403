// Tokens: one record for each model call, or in older files only the totals at each exit.
import validator from '../../../schemas/copilot-cli.schema.json?validator';
import {addTokens, noTokens, type Tokens} from '../../crew/facts.ts';
import {countOf, fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject, Sink} from '../../parsing/format.ts';
import {accept, type Optional, textOf} from '../../parsing/validation.ts';
import {noDigest} from '../../store/digest.ts';
import type {TrackingEvent, Usage} from '../../tracking/events.ts';

type Counts = JsonObject &
	Optional<{
		inputTokens: number;
		outputTokens: number;
		cacheReadTokens: number;
		cacheWriteTokens: number;
		maxPromptTokens: number;
	}>;

const validCounts = validator<Counts>('usage');

/** Calls beside the conversation, which say nothing of its model or its context. */
const sideCalls = /^conversation-(compaction|background|sampling)$/;

type State = {
	/** What the shutdowns so far have reported, by model. */
	readonly totals: Map<string, Tokens>;
	hasRecords?: boolean;
	recordsCompactions?: boolean;
};

export class UsageCounter {
	readonly #sink: Sink<TrackingEvent>;
	readonly #state: State;

	constructor(sink: Sink<TrackingEvent>) {
		this.#sink = sink;
		this.#state = sink.remember<State>('usage', {totals: new Map()});
	}

	record({usage}: JsonObject): Usage[] {
		if (!accept(validCounts, usage, this.#sink)) return [];
		this.#state.hasRecords = true;
		this.#state.recordsCompactions ||= usage.interactionType === 'conversation-compaction';
		return [
			{
				type: 'usage',
				response: noDigest,
				model: textOf(usage.model),
				tokens: tokensOf(usage),
				context: usage.inputTokens ?? undefined,
				window: usage.maxPromptTokens ?? undefined,
				isAside: sideCalls.test(textOf(usage.interactionType) ?? ''),
			},
		];
	}

	/** A compaction shrinks the context, and its own call may have no record. */
	compaction({compactionTokensUsed: used, postCompactionTokens, tokenLimit}: JsonObject): Usage[] {
		const usage = {type: 'usage', response: noDigest} as const;
		const [context, window] = [countOf(postCompactionTokens), countOf(tokenLimit)];
		const shrunk = {...usage, model: undefined, tokens: undefined, context, window};
		if (!this.#state.hasRecords || this.#state.recordsCompactions || !validCounts(used))
			return [shrunk];
		return [shrunk, {...usage, model: textOf(used.model), tokens: tokensOf(used), isAside: true}];
	}

	/** The totals run on across resumes, so only what they have gained is new. */
	shutdown({modelMetrics}: JsonObject): Usage[] {
		if (this.#state.hasRecords) return [];
		return Object.entries(fieldsOf(modelMetrics)).flatMap(([model, metrics]) => {
			const {usage} = fieldsOf(metrics);
			if (!accept(validCounts, usage, this.#sink)) return [];
			const [total, before] = [tokensOf(usage), this.#state.totals.get(model) ?? noTokens];
			const gain = (part: 0 | 1 | 2 | 3): number => Math.max(0, total[part] - before[part]);
			const tokens: Tokens = [gain(0), gain(1), gain(2), gain(3)];
			this.#state.totals.set(model, addTokens(before, tokens));
			// A total is no single call: it takes the short-context price, and says nothing of the context.
			return {type: 'usage', response: noDigest, model, tokens, inputPerCall: 0, isAside: true};
		});
	}
}

function tokensOf({inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens}: Counts): Tokens {
	const [written, read] = [cacheWriteTokens ?? 0, cacheReadTokens ?? 0];
	return [Math.max(0, (inputTokens ?? 0) - written - read), outputTokens ?? 0, written, read];
}
