// Work that passes between a producer and a reviewer, as in a Crew Record. Whoever's turn it is
// has a run going, and can stall.
import {givenUpAfter} from '../../crew/alarms.ts';
import type {RowId} from '../../crew/episodes.ts';
import {whoseTurn} from '../../crew/fact.ts';
import {never, type Subject, type WorkNote, type WorkOutcome} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {type Rules, stallLimit} from '../../sentinel/rules.ts';
import {StallWatch} from '../../sentinel/stalls.ts';
import {getOrCreate} from '../../store/collections.ts';
import type {Row} from '../format.ts';

/** The types of event that close work. `lost` is crew-top's own. */
export const closingEvents: ReadonlyMap<string, WorkOutcome> = new Map([
	['converged', 'completed'],
	['completed', 'completed'],
	['terminated', 'cancelled'],
	['cancelled', 'cancelled'],
	['lost', 'lost'],
]);

export type WorkChanges = {
	readonly producer?: string | undefined;
	readonly reviewer?: string | undefined;
	readonly sprint?: string | undefined;
	readonly note?: WorkNote | undefined;
};

export type TurnPolicy = {
	readonly derivesStalls: boolean;
	/** Work is lost after a silent day. A record says itself what became of its work. */
	readonly losesWork: boolean;
};

type Item = {
	row: RowId;
	subject: Subject;
	note: WorkNote;
	closed: boolean;
	turn: {readonly agent: string; run: RowId} | undefined;
	readonly watch: StallWatch;
};

export class Turns {
	readonly #timeline: Timeline;
	readonly #rules: Rules;
	readonly #policy: TurnPolicy;
	readonly #items = new Map<string, Item>();
	readonly #held = new Map<string, Set<Item>>();

	constructor(timeline: Timeline, rules: Rules, policy: TurnPolicy) {
		this.#timeline = timeline;
		this.#rules = rules;
		this.#policy = policy;
	}

	/** The item's producer, reviewer and sprint, if there is such an item. */
	subjectOf(work: string | undefined): Subject | undefined {
		return work === undefined ? undefined : this.#items.get(work)?.subject;
	}

	noteOf(work: string): WorkNote | undefined {
		return this.#items.get(work)?.note;
	}

	isWithOperator(work: string): boolean {
		const item = this.#items.get(work);
		return item?.closed === false && item.note.turn === 'operator';
	}

	isInTurn(agent: string, at: number): boolean {
		for (const {row} of this.#held.get(agent) ?? []) {
			if (this.#timeline.tables.work.isOpen(row, at)) return true;
		}
		return false;
	}

	/** Opens an item, for the first time or again. */
	open(work: string, row: Row, {producer, reviewer, sprint, note}: WorkChanges): void {
		const item = getOrCreate(this.#items, work, () => ({
			row: this.#timeline.addWork({subject: {work}, origin: row, start: row.at}),
			subject: {work},
			note: {},
			closed: false,
			turn: undefined,
			watch: new StallWatch(this.#timeline),
		}));
		item.closed = false;
		this.change(work, row, {producer, reviewer, sprint, note: {turn: 'producer', ...note}});
	}

	/** Records what is learned of an item. A change of turn starts the next agent's run. */
	change(work: string, row: Row, {producer, reviewer, sprint, note}: WorkChanges): void {
		const item = this.#items.get(work);
		if (!item) return;
		const {subject} = item;
		item.subject = {
			work,
			agent: producer ?? subject.agent,
			peer: reviewer ?? subject.peer,
			sprint: sprint ?? subject.sprint,
		};
		// A spread would give each note a hidden class of its own, which takes more room than the note.
		item.note = Object.assign({}, item.note, note);
		const changes = {subject: item.subject, note: item.note};
		item.row = this.#timeline.tables.work.revise(item.row, row.at, changes);
		if (item.closed) return;

		const agent = whoseTurn(item.subject, item.note);
		if (agent === item.turn?.agent && item.subject.sprint === subject.sprint) {
			if (!agent) this.#keepAlive(item, row);
			return;
		}
		this.#endTurn(item, row.at, 'handed over');
		if (agent) this.#beginTurn(item, agent, row);
		this.#keepAlive(item, row);
	}

	close(work: string, at: number, outcome: WorkOutcome): void {
		const item = this.#items.get(work);
		if (!item || item.closed) return;
		item.closed = true;
		item.row = this.#timeline.tables.work.setEnd(item.row, at, at, outcome);
		this.#endTurn(item, at, 'finished');
	}

	/** The agent has sent something, which counts as progress on all that it holds. */
	progress(agent: string, row: Row): void {
		this.#timeline.agent(agent, row.at).signs.add(row.at);
		this.endSilence(agent, row);
	}

	/** To come before a change of turn that the agent itself makes, or its stall merely ends. */
	endSilence(agent: string, row: Row): void {
		if (!this.#policy.derivesStalls) return;
		for (const item of this.#held.get(agent) ?? []) {
			if (this.#timeline.tables.work.isOpen(item.row, row.at)) this.#keepAlive(item, row);
		}
	}

	/** The agent has named the item, which brings it back if it was lost. */
	revive(work: string, row: Row): void {
		const item = this.#items.get(work);
		if (item && !item.closed && !this.#timeline.tables.work.isOpen(item.row, row.at)) {
			this.#keepAlive(item, row);
		}
	}

	#beginTurn(item: Item, agent: string, row: Row): void {
		const {work, sprint} = item.subject;
		const {provenance, pointer, original} = item.note;
		const run = this.#timeline.tables.runs.add({
			subject: {agent, work, sprint},
			origin: row,
			start: row.at,
			note: {provenance, pointer, original},
		});
		item.turn = {agent, run};
		getOrCreate(this.#held, agent, () => new Set()).add(item);
	}

	#endTurn(item: Item, at: number, outcome: string): void {
		if (!item.turn) return;
		const {runs} = this.#timeline.tables;
		if (runs.isOpen(item.turn.run, at)) runs.cutShort(item.turn.run, at, outcome);
		item.watch.stop(at, 'ended');
		this.#held.get(item.turn.agent)?.delete(item);
		item.turn = undefined;
	}

	#keepAlive(item: Item, row: Row): void {
		const {work, runs} = this.#timeline.tables;
		const end = this.#policy.losesWork ? row.at + givenUpAfter : never;
		item.row = work.setEnd(item.row, row.at, end, 'lost');
		if (!item.turn) return;
		item.turn.run = runs.setEnd(item.turn.run, row.at, end, 'lost');
		if (!this.#policy.derivesStalls) return;
		const {agent} = item.turn;
		item.watch.restart({
			subject: {agent, work: item.subject.work, sprint: item.subject.sprint},
			origin: row,
			since: row.at,
			limit: stallLimit(this.#rules, 'steps', agent),
		});
	}
}
