// A harness records tokens as totals over many calls, and may later replace a total.

import type {Pricer} from '../../pricing/pricer.ts';
import type {RowId} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Subject, Tokens} from '../../timeline/vocabulary.ts';
import type {Budget} from '../budget.ts';
import type {Row} from '../events.ts';

export class SummedUsage {
	readonly #timeline: Timeline;
	readonly #pricer: Pricer;
	readonly #budget: Budget;

	constructor(timeline: Timeline, pricer: Pricer, budget: Budget) {
		this.#timeline = timeline;
		this.#pricer = pricer;
		this.#budget = budget;
	}

	add(origin: Row, subject: Subject, model: string | undefined, tokens: Tokens): RowId {
		const timeline = this.#timeline;
		const cost = this.#pricer.priceSum(origin.at, model, tokens);
		timeline.startRecording(['tokens'], origin.at);
		this.#budget.spend(origin, cost, {timeline, subject});
		return timeline.tables.usage.addPoint(origin.at, {subject, origin, kind: model, tokens, cost});
	}

	withdraw(row: RowId, at: number): void {
		const {usage} = this.#timeline.tables;
		this.#budget.refund(usage, row);
		usage.withdraw(row, at);
	}
}
