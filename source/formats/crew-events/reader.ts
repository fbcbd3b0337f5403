import {givenUpAfter} from '../../crew/alarms.ts';
import type {RowId} from '../../crew/episodes.ts';
import {always, commission, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {Reader, ReaderContext} from '../format.ts';
import {deliver} from '../shared/messages.ts';
import {closingEvents, Turns} from '../shared/turns.ts';
import {type EventRow, noteOf} from './events.ts';
import {RecordedFindings} from './findings.ts';

export class CrewEventsReader implements Reader<EventRow> {
	readonly #timeline: Timeline;
	readonly #context: ReaderContext;
	readonly #turns: Turns;
	readonly #operators = new Set(['operator']);
	readonly #findings: RecordedFindings;
	/** By work item: the wait of the agent that asked the operator to review it. */
	readonly #waits = new Map<string, RowId>();

	constructor(timeline: Timeline, context: ReaderContext) {
		this.#timeline = timeline;
		this.#context = context;
		this.#findings = new RecordedFindings(timeline, context.warn);
		this.#turns = new Turns(timeline, context.rules, {derivesStalls: true, losesWork: true});
		timeline.startRecording(['sprints', 'stalls', 'findings']);
	}

	read(row: EventRow): void {
		const {at, type, work} = row;
		if (type === 'agent' && row.agent && row.family === 'human') this.#addOperator(row.agent, at);
		for (const id of [row.from, row.to, row.reviewer, row.agent]) {
			if (this.#isOperator(id)) this.#timeline.startRecording(['nudges'], at);
			else if (id) this.#timeline.agent(id, at).logsSteps = true;
		}
		if (row.sprint) this.#timeline.sprint(row.sprint, at);
		const sender = this.#agent(row.from);
		if (sender && type !== 'delivery') this.#turns.progress(sender, row);
		else if (sender && (row.sprint || row.reviewer)) this.#turns.endSilence(sender, row);
		if (work) this.#mention(work, row);

		const outcome = closingEvents.get(type);
		if (outcome && work) this.#turns.close(work, at, outcome);
		else if (type === 'delivery') this.#deliver(row);
		else if (type === 'finding') this.#findings.raise(row, this.#subjectOf(row));
		else if (type === 'finding_cleared') this.#findings.clear(row);
		else if (type === 'agent') this.#describe(row);
		else if (!outcome && !['commissioned', 'reopened', 'progress'].includes(type)) {
			const note = {...noteOf(row), text: type};
			this.#timeline.tables.marks.addPoint(at, {
				subject: this.#subjectOf(row),
				origin: row,
				kind: 'event',
				note,
			});
		}
		if (work) this.#updateWait(work, row);
	}

	/** Work exists once it is mentioned. */
	#mention(work: string, row: EventRow): void {
		const {type, title, sprint} = row;
		const known = this.#turns.subjectOf(work);
		const commissions = type === 'commissioned' || (type === 'delivery' && row.kind === commission);
		if (!known && !commissions) {
			this.#context.warn(row, `work "${work}" is mentioned before it is commissioned`);
		}
		const worksOnIt = type === 'progress' || asksForReview(row);
		const assigned = type === 'commissioned' || (commissions && !known?.agent) ? row.to : undefined;
		const changes = {
			producer: this.#agent(assigned ?? (worksOnIt && !known?.agent ? row.from : undefined)),
			reviewer: this.#agent(row.reviewer),
			sprint,
			note: {...(title && {title}), ...noteOf(row)},
		};
		if (!known || type === 'commissioned' || type === 'reopened')
			this.#turns.open(work, row, changes);
		else if (changes.producer || changes.reviewer || title || (sprint && sprint !== known.sprint)) {
			this.#turns.change(work, row, changes);
		}
		if (this.#agent(row.from) || type === 'commissioned' || type === 'reopened')
			this.#turns.revive(work, row);
	}

	#deliver(row: EventRow): void {
		deliver(this.#timeline, this.#turns, row, {
			from: this.#agent(row.from),
			to: this.#agent(row.to),
			byOperator: this.#isOperator(row.from),
			toOperator: this.#isOperator(row.to),
			kind: row.kind,
			work: row.work,
			sprint: row.sprint,
			note: noteOf(row),
		});
	}

	#updateWait(work: string, row: EventRow): void {
		const {waits} = this.#timeline.tables;
		const wait = this.#waits.get(work);
		if (!this.#turns.isWithOperator(work)) {
			if (wait !== undefined) waits.cutShort(wait, row.at);
			this.#waits.delete(work);
			return;
		}
		if (!asksForReview(row)) return;
		const item = this.#turns.subjectOf(work);
		const agent = this.#agent(row.from) ?? item?.agent;
		const end = row.at + givenUpAfter;
		if (wait !== undefined && waits.isOpen(wait, row.at) && waits.labelOf(wait).agent === agent) {
			waits.setEnd(wait, row.at, end, undefined);
			return;
		}
		if (wait !== undefined) waits.cutShort(wait, row.at);
		const subject = {agent, work, sprint: item?.sprint};
		const note = {
			provenance: 'derived',
			reason: 'blocked',
			detail: 'review',
			evidence: 'asked the operator for a review',
		} as const;
		const draft = {subject, origin: row, kind: 'waiting', start: row.at, end, note};
		this.#waits.set(work, waits.add(draft));
	}

	#describe(row: EventRow): void {
		const {at, family, model} = row;
		const id = this.#agent(row.agent);
		if (!id) return;
		const agent = this.#timeline.agent(id, at);
		const before = agent.model.at(at)?.served;
		// Standing holds for all of an agent's time, so a later row must not grant it.
		agent.standing ||= agent.since === at;
		if (family) agent.describe(at, {family});
		agent.useModel(at, model);
		if (before && model && before !== model) {
			const note = {...noteOf(row), text: `changed model from ${before} to ${model}`};
			this.#timeline.tables.marks.addPoint(at, {
				subject: {agent: id},
				origin: row,
				kind: 'model',
				note,
			});
		}
	}

	/** What the person sent while still taken for an agent becomes nudges from now on. */
	#addOperator(id: string, at: number): void {
		if (this.#operators.has(id)) return;
		this.#operators.add(id);
		const history = this.#timeline.agents.get(id);
		if (!history) return;
		history.until = at;
		const {deliveries, nudges} = this.#timeline.tables;
		for (const row of this.#timeline.index('deliveries').started({at, since: always})) {
			const {subject, ...message} = deliveries.read(row);
			if (subject.agent !== id || !subject.peer || message.kind === commission) continue;
			deliveries.withdraw(row, at);
			nudges.add({
				...message,
				subject: {...subject, agent: subject.peer, peer: undefined},
				from: at,
			});
		}
	}

	#subjectOf(row: EventRow): Subject {
		const sprint = row.sprint ?? this.#turns.subjectOf(row.work)?.sprint;
		return {agent: this.#agent(row.agent ?? row.from), work: row.work, sprint};
	}

	#isOperator(id: string | undefined): boolean {
		return id !== undefined && this.#operators.has(id);
	}

	#agent(id: string | undefined): string | undefined {
		return this.#isOperator(id) ? undefined : id;
	}
}

function asksForReview({type, kind}: EventRow): boolean {
	return type === 'delivery' && kind === 'review request';
}
