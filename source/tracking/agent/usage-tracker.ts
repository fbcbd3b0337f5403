// What an agent's events say of its model, its tokens and its context.

import type {Cost} from '../../pricing/cost.ts';
import {phrase} from '../../text/words.ts';
import type {AgentHistory, ModelUse} from '../../timeline/agent-history.ts';
import type {RowId} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Tokens} from '../../timeline/vocabulary.ts';
import type {Row, Usage} from '../events.ts';
import type {Recorder} from '../machine/recorder.ts';

/** The tokens that have not been counted yet, and what they add to their response's cost. */
export type Spending = {readonly tokens: Tokens; readonly cost: Cost};

export class UsageTracker {
	/** A sub-agent's uses of tokens, which follow it to a harness's run. */
	readonly #spent: RowId[] | undefined;
	readonly #recorder: Recorder;
	#model: ModelUse = {};
	#context: number | undefined;

	constructor(recorder: Recorder, mayMove: boolean) {
		this.#recorder = recorder;
		this.#spent = mayMove ? [] : undefined;
	}

	spend(row: Row, model: string | undefined, {tokens, cost}: Spending): RowId {
		const {at} = row;
		const subject = this.#recorder.subject();
		const draft = {subject, origin: row, start: at, end: at, kind: model, tokens, cost};
		const usage = this.#recorder.timeline.tables.usage.add(draft);
		this.#spent?.push(usage);
		return usage;
	}

	setContext(row: Row, history: AgentHistory, {context: tokens, window}: Usage): void {
		if (tokens === undefined || tokens === this.#context) return;
		this.#context = tokens;
		const percent = window ? Math.min(100, Math.round((tokens * 100) / window)) : undefined;
		history.context.set(row.at, {tokens, percent});
	}

	/** A source that names only the model asked for repeats that name with each use of tokens. */
	setServedModel(row: Row, history: AgentHistory, model: string | undefined): void {
		const {served, requested} = this.#model;
		if (model && model !== (served ?? requested)) this.useModel(row, history, {served: model});
	}

	useModel(row: Row, history: AgentHistory, model: ModelUse): void {
		const before = nameOf(this.#model);
		const name = nameOf(model);
		if (name === before && model.requested === this.#model.requested) return;
		this.#model = model;
		history.model.set(row.at, model);
		if (before && name !== before) {
			this.#recorder.mark(row, 'model', `changed model from ${before} to ${name}`);
		}
	}

	/** Moves the tokens spent so far out of `from`, to the agent's subject as it now is. */
	move(at: number, from: Timeline, history: AgentHistory): void {
		const {timeline} = this.#recorder;
		const subject = this.#recorder.subject();
		for (const row of this.#spent?.splice(0) ?? []) {
			const usage = from.tables.usage.read(row);
			from.tables.usage.withdraw(row, at);
			this.#spent?.push(timeline.tables.usage.add({...usage, subject, from: at}));
		}
		history.useModel(at, this.#model.served);
	}
}

const nameOf = ({served, requested, requestedEffort}: ModelUse): string =>
	phrase([served ?? requested, requestedEffort]);
