// Work is open while a spawn runs on it, its latest review withheld sign-off, or the task file
// lists it as unfinished.
import {givenUpAfter} from '../../crew/alarms.ts';
import type {RowId} from '../../crew/episodes.ts';
import {
	always,
	type Detail,
	never,
	type Subject,
	type WorkId,
	type WorkNote,
	type WorkOutcome,
} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {Findings} from '../../sentinel/findings.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/collections.ts';
import {IntegerColumn} from '../../store/column.ts';
import type {Row} from '../format.ts';
import type {TaskRow} from './rows.ts';
import {Flag, type Spawn, type Spawns} from './spawns.ts';

export type Item = {
	readonly id: WorkId;
	row: RowId | undefined;
	producer: string | undefined;
	reviewer: string | undefined;
	session: string | undefined;
	running: Spawn[];
	/** How many spawns it has had. */
	spawns: number;
	/** Reviews finished. */
	rounds: number;
	withheld: boolean;
	listing: TaskRow | undefined;
	findings: Findings | undefined;
};

export const isReviewer = (role: string): boolean => role === 'skeptic' || role === 'skeptic-meta';

/** Of more running spawns than this, only the newest can decide when the work is lost. */
const newestConsidered = 64;

export class WorkItems {
	readonly #timeline: Timeline;
	readonly #rules: Rules;
	readonly #spawns: Spawns;
	/** A closed item with nothing pending is dropped from here, and restored from its row. */
	readonly #active = new Map<WorkId, Item>();
	readonly #unnamedRows = new IntegerColumn();
	readonly #plainNotes = new Map<number, WorkNote>();

	constructor(timeline: Timeline, rules: Rules, spawns: Spawns) {
		this.#timeline = timeline;
		this.#rules = rules;
		this.#spawns = spawns;
	}

	/** The item with this id. Without an id, a new one for a spawn that has no task. */
	get(id: WorkId | undefined): Item {
		if (id === undefined) return this.#restore(++this.#timeline.unnamedWork, undefined);
		const active = this.#active.get(id);
		if (active) return active;
		const row = typeof id === 'number' ? this.#unnamedRows.get(id) : this.#timeline.workIds.get(id);
		return this.#restore(id, row);
	}

	findingsOf(item: Item): Findings {
		item.findings ??= new Findings(this.#timeline, this.#rules);
		this.#active.set(item.id, item);
		return item.findings;
	}

	subjectOf(item: Item): Subject {
		const sprint = item.listing?.ticket ?? item.session;
		return {agent: item.producer, peer: item.reviewer, work: item.id, sprint};
	}

	assign(item: Item, role: string, session: string | undefined): void {
		item.spawns++;
		item.session = session ?? item.session;
		if (isReviewer(role)) item.reviewer = role;
		else if (role !== 'qa-engineer' || !item.producer) item.producer = role;
	}

	/** Takes a spawn off an item. One that had no other spawn turns out never to have existed. */
	unassign(item: Item, spawn: Spawn, heir: Item, row: Row): void {
		item.running = item.running.filter((other) => other !== spawn);
		item.spawns--;
		if (item.listing || (item.spawns > 0 && typeof item.id === 'string')) {
			this.update(item, row);
			return;
		}
		if (item.row !== undefined) this.#timeline.tables.work.withdraw(item.row, row.at);
		if (item.findings)
			this.findingsOf(heir).adopt(item.findings, row.at, findingSubject(this.subjectOf(heir)));
		if (item.rounds > 0) {
			heir.rounds = Math.max(heir.rounds + 1, item.rounds);
			heir.withheld = item.withheld;
		}
		this.#active.delete(item.id);
		if (typeof item.id === 'string') this.#timeline.workIds.delete(item.id);
	}

	/** Writes the item's state as of the row. */
	update(item: Item, row: Row): void {
		const {at} = row;
		const {work} = this.#timeline.tables;
		const subject = this.subjectOf(item);
		const [end, outcome] = this.#fate(item, at);
		const current = item.row;
		if (current === undefined) {
			item.row = work.add({
				subject,
				origin: row,
				start: at,
				end,
				outcome,
				note: this.#noteOf(item),
			});
		} else {
			const before = work.labelOf(current);
			const staysClosed = end <= at && !work.isOpen(current, at) && before.outcome === outcome;
			const note =
				end <= at && !item.listing ? this.#closingNote(item, current) : this.#noteOf(item);
			const unchanged =
				before.agent === subject.agent &&
				before.peer === subject.peer &&
				work.sprint.get(current) === subject.sprint &&
				work.note.get(current) === note;
			const newEnd = staysClosed ? work.end.get(current) : end;
			if (!unchanged) item.row = work.revise(current, at, {subject, note, end: newEnd, outcome});
			else if (!staysClosed) item.row = work.setEnd(current, at, end, outcome);
		}
		item.findings?.keepOpen(at, item.listing?.status === 'abandoned' ? 0 : givenUpAfter);
		if (item.row !== current) this.#index(item);
		const pending = end > at || item.withheld || item.listing || item.findings?.isEmpty === false;
		if (pending) this.#active.set(item.id, item);
		else this.#active.delete(item.id);
	}

	/** When and how the item ends if no other row comes. */
	#fate(item: Item, at: number): [end: number, outcome: WorkOutcome] {
		const status = item.listing?.status;
		if (status && status !== 'done' && status !== 'abandoned') return [never, 'lost'];
		const closedAs = status === 'abandoned' ? 'cancelled' : 'completed';
		// A review with no task leaves nothing open: no later row could be tied to it.
		if (item.withheld && typeof item.id === 'string' && status !== 'abandoned') {
			return [at + givenUpAfter, status === 'done' ? 'completed' : 'lost'];
		}
		let end = always;
		let doubted = false;
		const {running} = item;
		for (
			let index = Math.max(0, running.length - newestConsidered);
			index < running.length;
			index++
		) {
			const spawn = running[index] as Spawn;
			const runEnd = this.#timeline.tables.runs.end.get(this.#spawns.run.get(spawn));
			if (runEnd <= end) continue;
			end = runEnd;
			doubted = this.#spawns.has(spawn, Flag.doubted);
		}
		return end <= at ? [at, closedAs] : [end, doubted ? closedAs : 'lost'];
	}

	#noteOf(item: Item): WorkNote | undefined {
		const last = item.running.at(-1);
		const inReview = last !== undefined && isReviewer(this.#spawns.roleOf(last));
		const round = item.rounds + (inReview && !this.#spawns.has(last, Flag.counted) ? 1 : 0);
		const turn = inReview ? 'reviewer' : 'producer';
		const {listing, withheld} = item;
		const phase = withheld && !inReview ? 'sign-off withheld' : listing?.status;
		if (listing) {
			const details: Detail[] =
				listing.dependsOn.length > 0 ? [['Depends on', listing.dependsOn.join(', ')]] : [];
			return {title: listing.title, phase, round: round || undefined, turn, details};
		}
		if (round === 0) return undefined;
		// Shared, so that a million items need few notes and a change shows as a different note.
		const key = round * 4 + (inReview ? 2 : 0) + (phase ? 1 : 0);
		return getOrCreate(this.#plainNotes, key, () => ({round, turn, phase}));
	}

	/** Whose turn it is means nothing once work closes, and is not worth a version. */
	#closingNote(item: Item, row: RowId): WorkNote | undefined {
		const note = this.#timeline.tables.work.note.get(row);
		return (note?.round ?? 0) === item.rounds ? note : this.#noteOf(item);
	}

	#index(item: Item): void {
		const row = item.row as RowId;
		if (typeof item.id === 'number') this.#unnamedRows.set(item.id, row);
		else this.#timeline.workIds.set(item.id, row);
	}

	#restore(id: WorkId, row: RowId | undefined): Item {
		const {work} = this.#timeline.tables;
		const label = row === undefined ? undefined : work.labelOf(row);
		return {
			id,
			row,
			producer: label?.agent,
			reviewer: label?.peer,
			session: row === undefined ? undefined : work.sprint.get(row),
			running: [],
			// Its earlier spawns are not counted again; 2 keeps it in being if one is taken off it.
			spawns: row === undefined ? 0 : 2,
			rounds: row === undefined ? 0 : (work.note.get(row)?.round ?? 0),
			withheld: false,
			listing: undefined,
			findings: undefined,
		};
	}
}

/** A finding on work names its producer where that is known. */
export function findingSubject({agent, peer, work, sprint}: Subject): Subject {
	return {agent: agent ?? peer, work, sprint};
}
