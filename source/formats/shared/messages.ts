import {commission, type DeliveryNote, type NudgeManner} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {Row} from '../format.ts';
import type {Turns} from './turns.ts';

/** A delivery. The operator is not an agent, so `from` or `to` is missing where it is a party. */
export type Message = {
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

/** Files a message as a nudge or a delivery, and passes the turn if it is part of a review. */
export function deliver(timeline: Timeline, turns: Turns, row: Row, message: Message): void {
	const {from, to, kind, work, note} = message;
	const item = turns.subjectOf(work);
	const sprint = message.sprint ?? item?.sprint;
	if (to) timeline.agent(to, row.at);
	if (from) turns.progress(from, row);

	if (message.byOperator && !message.toOperator && kind !== commission) {
		const interrupts = to !== undefined && turns.isInTurn(to, row.at);
		const outcome = message.manner ?? (interrupts ? 'intervention' : 'follow-up');
		const subject = {agent: to, work, sprint};
		timeline.tables.nudges.addPoint(row.at, {subject, origin: row, kind, outcome, note});
	} else {
		const subject = {agent: from, peer: to, work, sprint};
		timeline.tables.deliveries.addPoint(row.at, {subject, origin: row, kind, note});
	}

	if (!work || !item) return;
	const {round = 0, turn} = turns.noteOf(work) ?? {};
	if (kind === 'review request') {
		const next = turn === 'producer' ? round + 1 : round;
		turns.change(work, row, {
			reviewer: to,
			note: {turn: message.toOperator ? 'operator' : 'reviewer', round: next},
		});
	} else if (kind === 'review disposition') {
		turns.change(work, row, {note: {turn: 'producer'}});
	}
}
