import type {LogRow} from '../../parsing/format.ts';
import {timeOf} from '../../text/timestamp.ts';
import {fileOf} from '../../timeline/document-place.ts';
import {
	closingEvents,
	endOfTime,
	type Note,
	type Notes,
	type Subject,
	type WorkId,
} from '../../timeline/vocabulary.ts';
import type {Commissions} from '../../tracking/commissions/commissions.ts';
import {Messages} from '../../tracking/commissions/messages.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {operatorsOf} from './meanings.ts';
import {provenanceOf} from './notes.ts';
import type {RecordRow} from './parse.ts';
import {type CrewRecord, type Provenanced, unassigned} from './record.ts';

/** What every part of reading one record needs. */
export class Reading {
	readonly harness: Harness;
	readonly commissions: Commissions;
	readonly messages: Messages;
	readonly record: CrewRecord;
	readonly present: number;
	readonly operators: ReadonlySet<string>;
	readonly #whole: RecordRow;
	readonly #people: ReadonlySet<string>;
	readonly #sprintOfWork = new Map<string, string>();
	readonly #dropped = new Map<WorkId | undefined, number>();

	constructor(harness: Harness, whole: RecordRow, commissions: Commissions) {
		const {record} = whole;
		this.harness = harness;
		this.commissions = commissions;
		this.messages = new Messages(harness, commissions);
		this.record = record;
		this.present = whole.at;
		this.operators = operatorsOf(record);
		this.#whole = whole;
		const humans = record.agents.filter(({family}) => family === 'human').map(({id}) => id);
		this.#people = new Set([...this.operators, ...humans]);
		for (const {id, members = []} of record.sprints ?? []) {
			for (const member of members) this.#sprintOfWork.set(member, id);
		}
		for (const {id, work_state: state, updated_at: updated} of record.work) {
			if (state === 'cancelled' || state === 'lost')
				this.#dropped.set(id, timeOf(updated) ?? whole.at);
		}
		for (const {at, type, work} of record.events) {
			if (closingEvents.has(type) && this.#dropped.has(work)) this.#dropped.set(work, timeOf(at));
		}
	}

	/** When the work was cancelled or lost, if it was. */
	droppedAt(work: WorkId | undefined): number {
		return this.#dropped.get(work) ?? endOfTime;
	}

	/** The id, unless it names a person or nobody. */
	agentId(id: string | undefined): string | undefined {
		return !id || id === unassigned || this.#people.has(id) ? undefined : id;
	}

	/** The same, for an id that is used at `at`: an agent that is not listed still shows. */
	useAgent(id: string | undefined, at: number): string | undefined {
		const agent = this.agentId(id);
		if (agent) this.harness.emit(this.rowAt(at), {type: 'agent', id: agent});
		return agent;
	}

	sprintOf(work: string | undefined): string | undefined {
		return work === undefined ? undefined : this.#sprintOfWork.get(work);
	}

	subject(agent: string | undefined, work: string | undefined, at: number): Subject {
		return {
			agent: this.useAgent(agent, at),
			work: work || undefined,
			sprint: this.sprintOf(work),
		};
	}

	/** For what is said of the record as a whole, and of no item in it. */
	rowAt(at: number): LogRow {
		return {at, file: this.#whole.file, line: 0};
	}

	row(item: object, at: number): LogRow {
		return {at, file: fileOf(item) ?? this.#whole.file, line: 0};
	}

	note(item: Provenanced): Note {
		return {provenance: provenanceOf(item), original: item};
	}

	/** Spelled out, since an object that is spread and then added to takes several times the room. */
	markNote(item: Provenanced, text: string): Notes['marks'] {
		return {provenance: provenanceOf(item), original: item, text};
	}
}
