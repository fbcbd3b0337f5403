// What an agent's events say of its model, its tokens, its context and its failing calls.
import type {AgentHistory, ModelUse} from '../crew/agent-history.ts';
import type {RowId} from '../crew/episodes.ts';
import type {Tokens} from '../crew/facts.ts';
import type {Timeline} from '../crew/timeline.ts';
import {contextPressure, repeatedFailure} from '../sentinel/conduct-rules.ts';
import {type Concern, Findings} from '../sentinel/findings.ts';
import type {Rules} from '../sentinel/rules.ts';
import {type Digest, noDigest} from '../store/digest.ts';
import {phrase} from '../text/words.ts';
import type {Row, Usage} from './events.ts';
import type {Recorder} from './recorder.ts';

export class UsageTracker {
	readonly #rules: Rules;
	/** A sub-agent's uses of tokens, which follow it to a harness's run. */
	readonly #spent: RowId[] | undefined;
	readonly #recorder: Recorder;
	#findings: Findings | undefined;
	#model: ModelUse = {};
	#context: number | undefined;
	#failure = noDigest;
	#failures = 0;

	constructor(recorder: Recorder, rules: Rules, mayMove: boolean) {
		this.#recorder = recorder;
		this.#rules = rules;
		this.#spent = mayMove ? [] : undefined;
	}

	spend(row: Row, model: string | undefined, tokens: Tokens): void {
		const {at} = row;
		const subject = this.#recorder.subject();
		const draft = {subject, origin: row, start: at, end: at, kind: model, tokens};
		const usage = this.#recorder.timeline.tables.usage.add(draft);
		this.#spent?.push(usage);
	}

	measure(row: Row, history: AgentHistory, {context: tokens, window}: Usage): void {
		if (tokens === undefined || tokens === this.#context) return;
		this.#context = tokens;
		const percent = window ? Math.min(100, Math.round((tokens * 100) / window)) : undefined;
		history.context.set(row.at, {tokens, percent});
		if (!window) return;
		const concern = contextPressure(this.#rules, tokens, window);
		if (concern) this.#raise(row, concern);
		else this.#findings?.clear('context_pressure', row.at);
	}

	/** A source that names only the model asked for repeats that name with each use of tokens. */
	serve(row: Row, history: AgentHistory, model: string | undefined): void {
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

	countFailure(row: Row, failure: Digest, tool: string | undefined): void {
		if (failure !== this.#failure) {
			this.#findings?.clear('repeated_failure', row.at);
			this.#failure = failure;
			this.#failures = 0;
		}
		if (failure === noDigest) return;
		const what = `failures running of one ${tool ?? 'tool'} call`;
		this.#raise(row, repeatedFailure(this.#rules, ++this.#failures, what));
	}

	keepAlive(at: number): void {
		this.#findings?.keepOpen(at);
	}

	/** The agent will take no more steps, so there is nothing left to warn of. */
	clear(at: number): void {
		this.#findings?.clear('repeated_failure', at);
		this.#findings?.clear('context_pressure', at);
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
		if (timeline !== from) this.#findings = undefined;
		history.useModel(at, this.#model.served);
	}

	#raise(row: Row, concern: Concern | undefined): void {
		if (!concern) return;
		const subject = this.#recorder.subject();
		this.#findings ??= new Findings(this.#recorder.timeline, this.#rules);
		this.#findings.raise(concern, {at: row.at, subject, origin: row, clearable: true});
	}
}

const nameOf = ({served, requested, requestedEffort}: ModelUse): string =>
	phrase([served ?? requested, requestedEffort]);
