// Messages between agents and the operator: deliveries, nudges, and their effect on a review.

import {EpisodeIndex} from '../../timeline/episode-index.ts';
import {addTime} from '../../timeline/series.ts';
import type {TimelineWriter} from '../../timeline/timeline-writer.ts';
import {commission} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import type {WorkQueries} from '../work.ts';
import type {Commissions} from './commissions.ts';
import type {Message} from './events.ts';

export class Messages {
	readonly #timeline: TimelineWriter;
	readonly #commissions: Commissions;
	readonly #work: WorkQueries;

	constructor(timeline: TimelineWriter, commissions: Commissions, work: WorkQueries) {
		this.#timeline = timeline;
		this.#commissions = commissions;
		this.#work = work;
	}

	/** Files a message as a nudge or a delivery, and passes the turn if it is part of a review. */
	deliver(row: LogRow, message: Message): void {
		const {from, to, kind, work, note} = message;
		const {nudges, deliveries} = this.#timeline.tables;
		const sprint = message.sprint ?? this.#work.subjectOf(work)?.sprint;
		if (to) this.#timeline.agent(to, row.at);
		if (from) {
			addTime(this.#timeline.agent(from, row.at).signs, row.at);
			this.#commissions.progress(row, from);
		}
		if (message.byOperator && !message.toOperator && kind !== commission) {
			const outcome = message.manner ?? (this.#isBusy(to, row.at) ? 'intervention' : 'follow-up');
			nudges.addPoint(row.at, {
				subject: {agent: to, work, sprint},
				origin: row,
				kind,
				outcome,
				note,
			});
		} else {
			const subject = {agent: from, peer: to, work, sprint};
			deliveries.addPoint(row.at, {subject, origin: row, kind, note});
		}
		if (to && message.byOperator) this.#commissions.closeQuestion(row, to);
		if (from && message.toOperator && kind === 'question') {
			this.#commissions.openQuestion(row, {agent: from, work, sprint});
		}
		if (work) this.#passTurn(row, work, message);
	}

	/** What the person sent while still taken for an agent becomes nudges from now on. */
	identifyPerson(id: string, at: number): void {
		const history = this.#timeline.agents.get(id);
		if (!history) return;
		history.until = at;
		const {deliveries, nudges} = this.#timeline.tables;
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
		return new EpisodeIndex([this.#timeline.tables.stalls.list()]).open(selection).length > 0;
	}

	#passTurn(row: LogRow, work: string, {kind, from, to, toOperator}: Message): void {
		if (kind === 'review disposition')
			this.#commissions.change(row, work, {note: {turn: 'producer'}});
		if (kind !== 'review request') return;
		const {round = 0, turn} = this.#work.noteOf(work) ?? {};
		const note = {
			turn: toOperator ? 'operator' : 'reviewer',
			round: turn === 'producer' ? round + 1 : round,
		} as const;
		this.#commissions.change(row, work, {reviewer: to, note});
		if (toOperator) this.#commissions.awaitOperator(row, work, from);
	}
}
