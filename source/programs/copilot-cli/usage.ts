// Tokens: one record for each model call or, in older files, each reply's output and then the
// totals at the next shutdown, which replace those.
import validator from '../../../schemas/copilot-cli.schema.json?validator';
import {countOf, fieldsOf} from '../../parsing/fields.ts';
import type {JsonObject, Sink} from '../../parsing/format.ts';
import {accept, type Optional, textOf} from '../../parsing/validation.ts';
import {noTokens, type Tokens} from '../../pricing/tokens.ts';
import {noDigest} from '../../store/digest.ts';
import {sum} from '../../store/numbers.ts';
import type {Action, TrackingEvent, Usage, UsageChange} from '../../tracking/events.ts';
import {Bills} from './bills.ts';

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
	/** What the last shutdown reported, by model. */
	totals: Map<string, Tokens>;
	hasRecords?: boolean;
	recordsCompactions?: boolean;
	/** When the session was last resumed, or 0. */
	resumedAt: number;
	/** The output of the replies since then that no shutdown covers yet. Missing if there are none. */
	outputSinceResume?: number | undefined;
	/** The same for the replies of earlier processes, which were killed before their shutdown. */
	outputBefore: number;
	/** When the first of those processes began. No shutdown replaces the counts before this time. */
	settledUntil: number;
};

/** Any of a session's costs may give way to what GitHub bills for it. */
const revisableUsage = {type: 'usage', response: noDigest, awaitsBill: true} as const;

export class UsageCounter {
	readonly #sink: Sink<TrackingEvent>;
	readonly #bills: Bills;
	readonly #state: State;

	constructor(sink: Sink<TrackingEvent>) {
		this.#sink = sink;
		this.#bills = new Bills(sink);
		this.#state = sink.remember<State>('usage', {
			totals: new Map(),
			resumedAt: 0,
			outputBefore: 0,
			settledUntil: 0,
		});
	}

	record({usage}: JsonObject): Action[] {
		if (!accept(validCounts, usage, this.#sink)) return [];
		const replaced = this.#replaceReplies(this.#state.resumedAt);
		this.#state.hasRecords = true;
		this.#state.recordsCompactions ||= usage.interactionType === 'conversation-compaction';
		const cost = this.#bills.itemise(usage);
		return [
			...replaced,
			{
				...revisableUsage,
				cost,
				awaitsBill: cost === undefined,
				model: textOf(usage.model),
				tokens: tokensOf(usage),
				context: usage.inputTokens ?? undefined,
				window: usage.maxPromptTokens ?? undefined,
				isAside: sideCalls.test(textOf(usage.interactionType) ?? ''),
			},
		];
	}

	/** With no records, a reply's output is all that is known of it until the next shutdown. */
	reply({outputTokens, model}: JsonObject, selected: string | undefined): Usage[] {
		const state = this.#state;
		const output = countOf(outputTokens);
		// While a session has no count at all, its tokens are not recorded, which is not zero.
		if (state.hasRecords || (output === undefined && state.totals.size === 0)) return [];
		state.outputSinceResume = (state.outputSinceResume ?? 0) + (output ?? 0);
		const tokens: Tokens = [0, output ?? 0, 0, 0];
		return [
			{...revisableUsage, model: textOf(model) ?? selected, tokens, isPartial: true, isAside: true},
		];
	}

	/** A compaction shrinks the context. Its own call is in no shutdown, and may have no record. */
	compaction(data: JsonObject, selected: string | undefined): Usage[] {
		const [context, window] = [countOf(data.postCompactionTokens), countOf(data.tokenLimit)];
		const shrunk = {...revisableUsage, model: undefined, tokens: undefined, context, window};
		const used = data.compactionTokensUsed;
		if (this.#state.recordsCompactions || !validCounts(used)) return [shrunk];
		// Older versions give the counts shorter names.
		const older = {
			inputTokens: countOf(used.input),
			outputTokens: countOf(used.output),
			cacheReadTokens: countOf(used.cachedInput),
		};
		const tokens = tokensOf({...older, ...used});
		return [
			shrunk,
			{...revisableUsage, model: textOf(used.model) ?? selected, tokens, isAside: true},
		];
	}

	resume(at: number): void {
		const state = this.#state;
		state.outputBefore += state.outputSinceResume ?? 0;
		state.outputSinceResume = undefined;
		state.resumedAt = at;
		if (state.outputBefore === 0) state.settledUntil = at;
	}

	checkpoint(data: JsonObject): Action[] {
		return this.#bills.checkpoint(data);
	}

	shutdown(data: JsonObject): Action[] {
		const state = this.#state;
		const totals = this.#totalsIn(data);
		if (totals.size === 0) return this.#bills.shutdown(data);
		const hasRestarted = this.#hasRestarted(totals);
		const before = hasRestarted ? new Map<string, Tokens>() : state.totals;
		state.totals = totals;
		const bills = this.#bills.shutdown(data, hasRestarted);
		if (state.hasRecords) return bills;
		const gains = [...totals].map(([model, total]): Usage => {
			const gain = (part: 0 | 1 | 2 | 3): number =>
				Math.max(0, total[part] - (before.get(model)?.[part] ?? 0));
			// A total is no single call: it takes the short-context price, and says nothing of the context.
			return {
				...revisableUsage,
				model,
				tokens: [gain(0), gain(1), gain(2), gain(3)],
				inputPerCall: 0,
				isAside: true,
			};
		});
		// The totals may lack what a process did before it was killed. Its replies then stay as they are.
		const coversAll =
			outputOf(totals) - outputOf(before) >= state.outputBefore + (state.outputSinceResume ?? 0);
		const replaced = this.#replaceReplies(coversAll ? state.settledUntil : state.resumedAt);
		state.outputBefore = 0;
		return [...replaced, ...gains, ...bills];
	}

	#totalsIn({modelMetrics}: JsonObject): Map<string, Tokens> {
		const totals = new Map<string, Tokens>();
		for (const [model, metrics] of Object.entries(fieldsOf(modelMetrics))) {
			const {usage} = fieldsOf(metrics);
			if (accept(validCounts, usage, this.#sink)) totals.set(model, tokensOf(usage));
		}
		return totals;
	}

	/**
	 * Totals run on across resumes, but older versions start again. That shows in a total that has
	 * fallen, or in one that holds nothing but the replies since the resume.
	 */
	#hasRestarted(totals: ReadonlyMap<string, Tokens>): boolean {
		const {totals: before, outputSinceResume} = this.#state;
		const inputOf = ([fresh, , written, read]: Tokens): number => fresh + written + read;
		const hasFallen = ([model, old]: [string, Tokens]): boolean => {
			const now = totals.get(model) ?? noTokens;
			return inputOf(now) < inputOf(old) || now[1] < old[1];
		};
		return (
			[...before].some(hasFallen) || (before.size > 0 && outputOf(totals) === outputSinceResume)
		);
	}

	#replaceReplies(since: number): UsageChange[] {
		const hasReplies = this.#state.outputSinceResume !== undefined || since < this.#state.resumedAt;
		this.#state.outputSinceResume = undefined;
		return hasReplies ? [{type: 'partial-usage-replaced', since}] : [];
	}
}

const outputOf = (totals: ReadonlyMap<string, Tokens>): number =>
	sum([...totals.values()].map(([, output]) => output));

function tokensOf({inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens}: Counts): Tokens {
	const [written, read] = [cacheWriteTokens ?? 0, cacheReadTokens ?? 0];
	return [Math.max(0, (inputTokens ?? 0) - written - read), outputTokens ?? 0, written, read];
}
