// A *post* is where an agent's turns are recorded: under its own id, or under a harness's role.
import type {RowId} from '../../crew/episodes.ts';
import {always, type Subject, type TableName, type WorkOutcome} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {hour} from '../../text/duration.ts';
import type {Row} from '../format.ts';

export type Post = {
	readonly timeline: Timeline;
	subject(): Subject;
	begin(row: Row): void;
	/** Decides at `at` when and how the current run ends. */
	setEnd(at: number, end: number, outcome: string): void;
};

/** Each turn is a run. A sub-agent's errand is also a work item, open while it runs. */
export class OwnPost implements Post {
	readonly timeline: Timeline;
	readonly #isErrand: boolean;
	#subject: Subject;
	#title: string | undefined;
	#run: RowId | undefined;
	#errand: RowId | undefined;
	#lossWrittenAt = always;
	#laterLoss: number | undefined;

	constructor(timeline: Timeline, subject: Subject) {
		this.timeline = timeline;
		this.#subject = subject;
		this.#isErrand = subject.work !== undefined;
	}

	subject(): Subject {
		return this.#subject;
	}

	begin(row: Row): void {
		this.flush();
		this.#lossWrittenAt = always;
		const draft = {subject: this.#subject, origin: row, start: row.at};
		if (draft.subject.sprint) this.timeline.sprint(draft.subject.sprint, row.at);
		this.#run = this.timeline.tables.runs.add(draft);
		if (!this.#isErrand) return;
		this.#errand ??= this.timeline.addWork({...draft, note: {title: this.#title}});
	}

	/** Nearly every step only puts off the day on which the run is lost, and that can wait. */
	setEnd(at: number, end: number, outcome: string): void {
		if (outcome === 'lost' && at - this.#lossWrittenAt < hour) {
			this.#laterLoss = end;
			return;
		}
		if (at - this.#lossWrittenAt >= hour) this.flush();
		this.#laterLoss = undefined;
		this.#lossWrittenAt = outcome === 'lost' ? at : always;
		this.#writeEnd(at, end, outcome);
	}

	flush(): void {
		if (this.#laterLoss !== undefined) this.#writeEnd(this.#lossWrittenAt, this.#laterLoss, 'lost');
		this.#laterLoss = undefined;
	}

	#writeEnd(at: number, end: number, outcome: string): void {
		const {runs, work} = this.timeline.tables;
		if (this.#run !== undefined) this.#run = runs.setEnd(this.#run, at, end, outcome);
		if (this.#errand === undefined) return;
		this.#errand = work.setEnd(this.#errand, at, end, workOutcomes[outcome] ?? 'cancelled');
	}

	/** The agent has moved to another branch or another item of its list. */
	move(at: number, sprint: string | undefined, item: string | undefined): void {
		const work = this.#isErrand ? this.#subject.work : item;
		if (sprint === this.#subject.sprint && work === this.#subject.work) return;
		const subject = {agent: this.#subject.agent, work, sprint};
		const {runs} = this.timeline.tables;
		this.#subject = subject;
		this.flush();
		if (this.#run === undefined || !runs.isOpen(this.#run, at)) return;
		if (sprint) this.timeline.sprint(sprint, at);
		this.#run = runs.revise(this.#run, at, {subject});
	}

	entitle(at: number, title: string | undefined): void {
		if (title === this.#title) return;
		this.#title = title;
		if (this.#errand === undefined) return;
		this.flush();
		this.#errand = this.timeline.tables.work.revise(this.#errand, at, {note: {title}});
	}

	/** From `at` on, the agent was never here. What a harness does not log itself goes to `heir`. */
	vacate(at: number, heir: Post): void {
		this.flush();
		const agent = this.#subject.agent as string;
		const history = this.timeline.agents.get(agent);
		if (history) history.until = at;
		const selection = {at, since: history?.since ?? always, agents: new Set([agent])};
		const rowsOf = (name: TableName): RowId[] => this.timeline.index(name).started(selection);
		for (const row of rowsOf('runs')) this.timeline.tables.runs.withdraw(row, at);
		if (this.#errand !== undefined) this.timeline.tables.work.withdraw(this.#errand, at);
		for (const name of ['stalls', 'waits', 'findings', 'marks'] as const) {
			const table = this.timeline.tables[name];
			for (const row of rowsOf(name)) {
				const episode = table.read(row);
				heir.timeline.tables[name].add({...episode, subject: heir.subject(), from: at});
				table.withdraw(row, at);
			}
		}
	}
}

const workOutcomes: Readonly<Record<string, WorkOutcome>> = {
	finished: 'completed',
	lost: 'lost',
	'process gone': 'lost',
};
