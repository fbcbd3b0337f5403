import type {Reader} from '../../parsing/format.ts';
import {closingEvents, commission, type Subject, startOfTime} from '../../timeline/vocabulary.ts';
import {Commissions} from '../../tracking/commissions/commissions.ts';
import {Messages} from '../../tracking/commissions/messages.ts';
import {markOn} from '../../tracking/harness/events.ts';
import type {Harness, HarnessContext} from '../../tracking/harness/harness.ts';
import {type EventRow, noteOf} from './events.ts';
import {Watchdog} from './watchdog.ts';

/** These say nothing beyond their fields, which are read from every row. */
const plainTypes = new Set(['commissioned', 'reopened', 'progress']);

export class CrewEventsReader implements Reader<EventRow> {
	readonly #harness: Harness;
	readonly #commissions: Commissions;
	readonly #messages: Messages;
	readonly #watchdog: Watchdog;
	readonly #warn: HarnessContext['warn'];
	readonly #operators = new Set(['operator']);
	readonly #agents = new Map<string, {readonly since: number; model?: string}>();

	constructor(harness: Harness, {rules, warn}: HarnessContext) {
		this.#harness = harness;
		this.#commissions = new Commissions(harness, rules);
		this.#messages = new Messages(harness, this.#commissions);
		this.#watchdog = new Watchdog(harness.writer.tables.findings);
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
		if (sender) this.#commissions.progress(row, sender);
		if (sender && type !== 'delivery')
			harness.emit(row, {type: 'agent', id: sender, isActive: true});
		if (work) this.#mention(work, row);

		const outcome = closingEvents.get(type);
		if (outcome && work) this.#commissions.close(row, work, outcome);
		else if (type === 'delivery') this.#deliver(row);
		else if (type === 'agent') this.#describe(row);
		else if (type === 'finding_cleared') {
			if (!this.#watchdog.clear(row))
				this.#warn(row, 'no open finding has this agent, kind and work');
		} else if (type === 'finding') {
			const note = {...noteOf(row), severity: row.severity};
			this.#watchdog.report(row, this.#subjectOf(row), kind, note);
		} else if (!outcome && !plainTypes.has(type)) {
			harness.emit(row, markOn(this.#subjectOf(row), {...noteOf(row), text: type}));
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
		const {type, title, sprint} = row;
		const known = this.#harness.work.subjectOf(work);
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
			this.#commissions[opens ? 'open' : 'change'](row, work, {producer, reviewer, sprint, note});
		}
		if (opens || this.#agent(row.from)) this.#commissions.revive(row, work);
	}

	#deliver(row: EventRow): void {
		this.#messages.deliver(row, {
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
			this.#harness.emit(row, markOn({agent: id}, note, 'model'));
		}
		agent.model = model;
	}

	#addOperator(id: string, row: EventRow): void {
		if (!this.#isOperator(id)) this.#messages.identifyPerson(id, row.at);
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
