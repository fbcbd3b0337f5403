// The Sentinel rules that watch one agent: a call that keeps failing, and a context that fills up.
import {contextPressure, repeatedFailure} from '../../sentinel/conduct-rules.ts';
import {type Concern, Findings} from '../../sentinel/findings.ts';
import type {FindingKind, Rules} from '../../sentinel/rules.ts';
import {type Digest, noDigest} from '../../store/digest.ts';
import type {Row, Usage} from '../events.ts';
import type {Recorder} from '../machine/recorder.ts';

export class AgentFindings {
	readonly #recorder: Recorder;
	readonly #rules: Rules;
	readonly #open = new Map<FindingKind, [Row, Concern]>();
	#findings: Findings | undefined;
	#failure = noDigest;
	#failures = 0;

	constructor(recorder: Recorder, rules: Rules) {
		this.#recorder = recorder;
		this.#rules = rules;
	}

	/** `failure` is `noDigest` for a call that succeeded. */
	countFailure(row: Row, failure: Digest, tool: string | undefined): void {
		if (failure !== this.#failure) {
			this.#clear('repeated_failure', row.at);
			this.#failure = failure;
			this.#failures = 0;
		}
		if (failure === noDigest) return;
		const what = `failures running of one ${tool ?? 'tool'} call`;
		this.#raise(row, repeatedFailure(this.#rules, ++this.#failures, what));
	}

	checkContext(row: Row, {context, window}: Usage): void {
		if (context === undefined || !window) return;
		const concern = contextPressure(this.#rules, context, window);
		if (concern) this.#raise(row, concern);
		else this.#clear('context_pressure', row.at);
	}

	keepAlive(at: number): void {
		this.#findings?.keepOpen(at);
	}

	/** The agent will take no more steps, so there is nothing left to warn of. */
	clear(at: number): void {
		this.#clear('repeated_failure', at);
		this.#clear('context_pressure', at);
	}

	/** Raises the open findings anew in the timeline that `move` takes the agent to. */
	follow(at: number, move: () => void): void {
		this.#findings?.withdrawOpen(at);
		this.#findings = undefined;
		move();
		for (const [row, concern] of this.#open.values()) this.#raise({...row, at}, concern);
	}

	#clear(kind: FindingKind, at: number): void {
		this.#findings?.clear(kind, at);
		this.#open.delete(kind);
	}

	#raise(row: Row, concern: Concern | undefined): void {
		if (!concern) return;
		this.#open.set(concern.kind, [row, concern]);
		this.#findings ??= new Findings(this.#recorder.timeline, this.#rules);
		this.#findings.raise(concern, {
			at: row.at,
			subject: this.#recorder.subject(),
			origin: row,
			clearable: true,
		});
	}
}
