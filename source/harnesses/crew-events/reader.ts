import type {Reader} from '../../parsing/format.ts';
import {closingEvents, commission, type Subject, startOfTime} from '../../timeline/vocabulary.ts';
import type {Harness, HarnessContext} from '../../tracking/harness/harness.ts';
import {type EventRow, noteOf} from './events.ts';

/** These say nothing beyond their fields, which are read from every row. */
const plainTypes = new Set(['commissioned', 'reopened', 'progress']);

export class CrewEventsReader implements Reader<EventRow> {
	readonly #harness: Harness;
	readonly #warn: HarnessContext['warn'];
	readonly #operators = new Set(['operator']);
	readonly #agents = new Map<string, {readonly since: number; model?: string}>();

	constructor(harness: Harness, {warn}: HarnessContext) {
		this.#harness = harness;
		this.#warn = warn;
		harness.declare(['sprints', 'stalls', 'findings'], startOfTime);
	}

	read(row: EventRow): void {
		const harness = this.#harness;
		const {type, work, kind} = row;
		if (type === 'agent' && row.agent && row.family === 'human') this.#addOperator(row.agent, row);
		for (const id of [row.from, row.to, row.reviewer, row.agent]) if (id) this.#meet(id, row);
		if (row.sprint) harness.emit(row, {type: 'sprint', id: row.sprint});
		const sender = this.#agent(row.from);
		// Before any change of turn that the row makes, or its sender's stall would not count as resumed.
		if (sender) harness.emit(row, {type: 'agent-progressed', agent: sender});
		if (sender && type !== 'delivery')
			harness.emit(row, {type: 'agent', id: sender, isActive: true});
		if (work) this.#mention(work, row);

		const outcome = closingEvents.get(type);
		if (outcome && work) harness.emit(row, {type: 'commission-closed', work, outcome});
		else if (type === 'delivery') this.#deliver(row);
		else if (type === 'agent') this.#describe(row);
		else if (type === 'finding_cleared') {
			harness.emit(row, {type: 'finding-cleared', agent: row.agent, kind, work});
		} else if (type === 'finding') {
			const note = {...noteOf(row), severity: row.severity};
			harness.emit(row, {type: 'finding', subject: this.#subjectOf(row), kind, note});
		} else if (!outcome && !plainTypes.has(type)) {
			const note = {...noteOf(row), text: type};
			harness.emit(row, {type: 'mark', subject: this.#subjectOf(row), kind: 'event', note});
		}
	}

	#meet(id: string, row: EventRow): void {
		if (this.#isOperator(id)) this.#harness.declare(['nudges'], row.at);
		else if (row.at < (this.#agents.get(id)?.since ?? Infinity)) {
			this.#agents.set(id, {...this.#agents.get(id), since: row.at});
			this.#harness.emit(row, {type: 'agent', id, constants: {logsSteps: true}});
		}
	}

	/** Work exists once it is mentioned. */
	#mention(work: string, row: EventRow): void {
		const harness = this.#harness;
		const {type, title, sprint} = row;
		const known = harness.work.subjectOf(work);
		const commissions = type === 'commissioned' || (type === 'delivery' && row.kind === commission);
		if (!known && !commissions)
			this.#warn(row, `work "${work}" is mentioned before it is commissioned`);
		const worksOnIt = type === 'progress' || (type === 'delivery' && row.kind === 'review request');
		const assigned = type === 'commissioned' || (commissions && !known?.agent) ? row.to : undefined;
		const producer = this.#agent(assigned ?? (worksOnIt && !known?.agent ? row.from : undefined));
		const reviewer = this.#agent(row.reviewer);
		const opens = !known || type === 'commissioned' || type === 'reopened';
		if (opens || producer || reviewer || title || (sprint && sprint !== known.sprint)) {
			const note = {...(title && {title}), ...noteOf(row)};
			const change = opens ? 'commissioned' : 'commission-changed';
			harness.emit(row, {type: change, work, producer, reviewer, sprint, note});
		}
		if (opens || this.#agent(row.from)) harness.emit(row, {type: 'commission-named', work});
	}

	#deliver(row: EventRow): void {
		this.#harness.emit(row, {
			type: 'message',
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

	#describe(row: EventRow): void {
		const {family, model} = row;
		const id = this.#agent(row.agent);
		const agent = this.#agents.get(id ?? '');
		if (!id || !agent) return;
		this.#harness.emit(row, {
			type: 'agent',
			id,
			profile: family ? {family} : undefined,
			servedModel: model,
			// Being on the roster holds for all of an agent's time, so a later row must not grant it.
			constants: agent.since === row.at ? {isOnRoster: true} : undefined,
		});
		if (!model) return;
		if (agent.model && agent.model !== model) {
			const note = {...noteOf(row), text: `changed model from ${agent.model} to ${model}`};
			this.#harness.emit(row, {type: 'mark', subject: {agent: id}, kind: 'model', note});
		}
		agent.model = model;
	}

	#addOperator(id: string, row: EventRow): void {
		if (!this.#isOperator(id)) this.#harness.emit(row, {type: 'person-identified', id});
		this.#operators.add(id);
	}

	#subjectOf(row: EventRow): Subject {
		const sprint = row.sprint ?? this.#harness.work.subjectOf(row.work)?.sprint;
		return {agent: this.#agent(row.agent ?? row.from), work: row.work, sprint};
	}

	#isOperator(id: string | undefined): boolean {
		return id !== undefined && this.#operators.has(id);
	}

	#agent(id: string | undefined): string | undefined {
		return this.#isOperator(id) ? undefined : id;
	}
}
