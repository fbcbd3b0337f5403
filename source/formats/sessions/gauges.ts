// What an agent's steps say of its model, its tokens, its context and its failing calls.
import type {AgentHistory, ModelUse} from '../../crew/agent-history.ts';
import type {RowId} from '../../crew/episodes.ts';
import type {Tokens} from '../../crew/facts.ts';
import {contextPressure, repeatedFailure} from '../../sentinel/conduct-rules.ts';
import {type Concern, Findings} from '../../sentinel/findings.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {type Digest, noDigest} from '../../store/digest.ts';
import {phrase} from '../../text/words.ts';
import type {Row} from '../format.ts';
import type {Post} from './post.ts';
import type {Usage} from './steps.ts';

export class Gauges {
	readonly #rules: Rules;
	/** A sub-agent's uses of tokens, which follow it to a harness's run. */
	readonly #spent: RowId[] | undefined;
	#post: Post;
	#findings: Findings | undefined;
	#model: ModelUse = {};
	#context: number | undefined;
	#failure = noDigest;
	#failures = 0;

	constructor(post: Post, rules: Rules, mayMove: boolean) {
		this.#post = post;
		this.#rules = rules;
		this.#spent = mayMove ? [] : undefined;
	}

	spend(row: Row, model: string | undefined, tokens: Tokens): void {
		const {at} = row;
		const post = this.#post;
		const draft = {subject: post.subject(), origin: row, start: at, end: at, kind: model, tokens};
		const usage = post.timeline.tables.usage.add(draft);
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

	serve(row: Row, history: AgentHistory, served: string | undefined): void {
		if (served && served !== this.#model.served) this.useModel(row, history, {served});
	}

	useModel(row: Row, history: AgentHistory, model: ModelUse): void {
		const before = nameOf(this.#model);
		const name = nameOf(model);
		if (name === before && model.requested === this.#model.requested) return;
		this.#model = model;
		history.model.set(row.at, model);
		if (before && name !== before) {
			this.mark(row, 'model', `changed model from ${before} to ${name}`);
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

	mark(row: Row, kind: string, text: string): void {
		const {timeline} = this.#post;
		const subject = this.#post.subject();
		timeline.tables.marks.addPoint(row.at, {subject, origin: row, kind, note: {text}});
	}

	keepAlive(at: number): void {
		this.#findings?.keepOpen(at);
	}

	/** The agent will take no more steps, so there is nothing left to warn of. */
	clear(at: number): void {
		this.#findings?.clear('repeated_failure', at);
		this.#findings?.clear('context_pressure', at);
	}

	/** Moves the tokens spent so far to the post's subject as it now is. */
	move(at: number, post: Post, history: AgentHistory): void {
		const from = this.#post.timeline.tables.usage;
		const subject = post.subject();
		const spent = this.#spent?.splice(0) ?? [];
		for (const row of spent) {
			const usage = from.read(row);
			from.withdraw(row, at);
			this.#spent?.push(post.timeline.tables.usage.add({...usage, subject, from: at}));
		}
		if (post.timeline !== this.#post.timeline) this.#findings = undefined;
		history.useModel(at, this.#model.served);
		this.#post = post;
	}

	#raise(row: Row, concern: Concern | undefined): void {
		if (!concern) return;
		const subject = this.#post.subject();
		this.#findings ??= new Findings(this.#post.timeline, this.#rules);
		this.#findings.raise(concern, {at: row.at, subject, origin: row, clearable: true});
	}
}

const nameOf = ({served, requested, requestedEffort}: ModelUse): string =>
	phrase([served ?? requested, requestedEffort]);
