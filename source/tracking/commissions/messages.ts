// Messages between agents and the operator: deliveries, nudges, and their effect on a review.

import {EpisodeIndex} from '../../timeline/episode-index.ts';
import {commission, type DeliveryNote, type NudgeManner} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import type {Harness} from '../harness/harness.ts';
import type {Commissions} from './commissions.ts';

/** The operator is not an agent, so `from` or `to` is missing where it is a party. */
type Message = {
	readonly from: string | undefined;
	readonly to: string | undefined;
	readonly byOperator: boolean;
	readonly toOperator: boolean;
	readonly kind: string | undefined;
	readonly work: string | undefined;
	readonly sprint?: string | undefined;
	readonly manner?: NudgeManner | undefined;
	readonly note?: DeliveryNote | undefined;
};

export class Messages {
	readonly #harness: Harness;
	readonly #commissions: Commissions;

	constructor(harness: Harness, commissions: Commissions) {
		this.#harness = harness;
		this.#commissions = commissions;
	}

	/** Files a message as a nudge or a delivery, and passes the turn if it is part of a review. */
	deliver(row: LogRow, message: Message): void {
		const {from, to, kind, work, note} = message;
		const harness = this.#harness;
		const sprint = message.sprint ?? harness.work.subjectOf(work)?.sprint;
		if (to) harness.emit(row, {type: 'agent', id: to});
		if (from) {
			harness.emit(row, {type: 'agent', id: from, isActive: true});
			this.#commissions.progress(row, from);
		}
		if (message.byOperator && !message.toOperator && kind !== commission) {
			const outcome = message.manner ?? (this.#isBusy(to, row.at) ? 'intervention' : 'follow-up');
			const subject = {agent: to, work, sprint};
			harness.emit(row, {type: 'episode', table: 'nudges', subject, kind, outcome, note});
		} else {
			const subject = {agent: from, peer: to, work, sprint};
			harness.emit(row, {type: 'episode', table: 'deliveries', subject, kind, note});
		}
		if (to && message.byOperator) this.#commissions.closeQuestion(row, to);
		if (from && message.toOperator && kind === 'question') {
			this.#commissions.openQuestion(row, {agent: from, work, sprint});
		}
		if (work) this.#passTurn(row, work, message);
	}

	/** What the person sent while still taken for an agent becomes nudges from now on. */
	identifyPerson(id: string, at: number): void {
		const history = this.#harness.writer.agents.get(id);
		if (!history) return;
		history.until = at;
		const {deliveries, nudges} = this.#harness.writer.tables;
		for (let row = 0; row < deliveries.length; row++) {
			const {subject, ...message} = deliveries.read(row);
			if (subject.agent !== id || !subject.peer || message.kind === commission) continue;
			deliveries.withdraw(row, at);
			nudges.push({
				...message,
				subject: {...subject, agent: subject.peer, peer: undefined},
				from: at,
			});
		}
	}

	/** A record may list a stall of an agent that holds no work. */
	#isBusy(agent: string | undefined, at: number): boolean {
		if (agent === undefined) return false;
		if (this.#commissions.isInTurn(agent, at)) return true;
		const selection = {at, since: at, agents: new Set([agent])};
		if (!this.#commissions.isRecord) return false;
		return new EpisodeIndex([this.#harness.writer.tables.stalls.list()]).open(selection).length > 0;
	}

	#passTurn(row: LogRow, work: string, {kind, from, to, toOperator}: Message): void {
		if (kind === 'review disposition')
			this.#commissions.change(row, work, {note: {turn: 'producer'}});
		if (kind !== 'review request') return;
		const {round = 0, turn} = this.#harness.work.noteOf(work) ?? {};
		const note = {
			turn: toOperator ? 'operator' : 'reviewer',
			round: turn === 'producer' ? round + 1 : round,
		} as const;
		this.#commissions.change(row, work, {reviewer: to, note});
		if (toOperator) this.#commissions.awaitOperator(row, work, from);
	}
}
