// Work is open while a spawn runs on it, its latest review withheld sign-off, or the task file
// lists it as unfinished.

import type {LogRow} from '../../parsing/format.ts';
import type {Findings} from '../../sentinel/findings.ts';
import {getOrCreate} from '../../store/maps.ts';
import {detailsOf, type Subject, type WorkId, type WorkNote} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import type {WorkStated} from '../../tracking/work.ts';
import type {TaskRow} from './rows.ts';
import {Flag, type Spawn, type Spawns} from './spawns.ts';

export type Item = {
	readonly id: WorkId;
	producer: string | undefined;
	reviewer: string | undefined;
	session: string | undefined;
	readonly running: Spawn[];
	/** How many spawns it has had since it was last closed, and whether it had any before. */
	spawns: number;
	readonly hadEarlierSpawns: boolean;
	/** Reviews finished. */
	rounds: number;
	withheld: boolean;
	/** The latest spawn that was to do the work has failed. */
	hasFailed: boolean;
	listing: TaskRow | undefined;
	/** Most items have none, so the set is made when it is first needed. */
	findings: Findings | undefined;
};

export const isReviewer = (role: string): boolean => role === 'skeptic' || role === 'skeptic-meta';

export const sprintOf = (item: Item): string | undefined => item.listing?.ticket ?? item.session;

/** A finding on work names its producer where that is known. */
export function findingSubject(item: Item): Subject {
	return {agent: item.producer ?? item.reviewer, work: item.id, sprint: sprintOf(item)};
}

export class WorkItems {
	readonly #harness: Harness;
	readonly #spawns: Spawns;
	/** There can be a million, so a closed item is dropped from here, and asked of the harness. */
	readonly #active = new Map<WorkId, Item>();
	readonly #plainNotes = new Map<number, WorkNote>();

	constructor(harness: Harness, spawns: Spawns) {
		this.#harness = harness;
		this.#spawns = spawns;
	}

	/** The item with this id. Without an id, a new one for a spawn that has no task. */
	get(id: WorkId = this.#harness.work.newUnnamed()): Item {
		const active = this.#active.get(id);
		if (active) return active;
		const known = this.#harness.work.subjectOf(id);
		return {
			id,
			producer: known?.agent,
			reviewer: known?.peer,
			session: known?.sprint,
			running: [],
			spawns: 0,
			hadEarlierSpawns: known !== undefined,
			rounds: this.#harness.work.noteOf(id)?.round ?? 0,
			withheld: false,
			hasFailed: false,
			listing: undefined,
			findings: undefined,
		};
	}

	findingsOf(item: Item): Findings {
		item.findings ??= this.#harness.newFindings();
		return item.findings;
	}

	runningOn(task: string): readonly Spawn[] {
		return this.#active.get(task)?.running ?? [];
	}

	assign(item: Item, role: string, session: string | undefined): void {
		this.#active.set(item.id, item);
		item.spawns++;
		item.session = session ?? item.session;
		if (isReviewer(role)) item.reviewer = role;
		else if (role !== 'qa-engineer' || !item.producer) item.producer = role;
	}

	setRunning({running}: Item, spawn: Spawn, isRunning: boolean): void {
		const position = running.lastIndexOf(spawn);
		if (isRunning && position < 0) running.push(spawn);
		if (!isRunning && position >= 0) running.splice(position, 1);
	}

	/** Moves a spawn to `heir`. An item that had no other spawn turns out never to have existed. */
	reassign(spawn: Spawn, item: Item, heir: Item, row: LogRow): void {
		this.setRunning(heir, spawn, item.running.includes(spawn));
		this.setRunning(item, spawn, false);
		item.spawns--;
		if (
			item.listing ||
			((item.spawns > 0 || item.hadEarlierSpawns) && typeof item.id === 'string')
		) {
			this.update(item, row);
			return;
		}
		if (item.findings) this.findingsOf(heir).adopt(item.findings, row.at, findingSubject(heir));
		this.#harness.emit(row, {type: 'work', subject: {work: item.id}, status: 'withdrawn'});
		if (item.rounds > 0) {
			heir.rounds = Math.max(heir.rounds + 1, item.rounds);
			heir.withheld = item.withheld;
		}
		this.#active.delete(item.id);
	}

	/** Tells the item's state as of the row. */
	update(item: Item, row: LogRow): void {
		const harness = this.#harness;
		const {id: work, listing, running: runs} = item;
		const status = statusOf(item);
		const isRunning = runs.findLast((run) => row.at < harness.runs.endOf(run)) !== undefined;
		const isClosed = status !== 'open' && !isRunning && !listing;
		const before = isClosed ? harness.work.noteOf(work) : undefined;
		// Whose turn it is means nothing once work closes, and is not worth a new note.
		const note = isClosed && (before?.round ?? 0) === item.rounds ? before : this.#noteOf(item);
		const subject = {agent: item.producer, peer: item.reviewer, work, sprint: sprintOf(item)};
		const afterSilence = listing?.status === 'done' ? 'completed' : undefined;
		harness.emit(row, {type: 'work', subject, note, status, afterSilence, runs});
		item.findings?.keepOpen(row.at, listing?.status === 'abandoned' ? 0 : undefined);
		const isSettled = !item.withheld && !item.hasFailed && (item.findings?.isEmpty ?? true);
		if (isClosed && isSettled) this.#active.delete(work);
		else this.#active.set(work, item);
	}

	#noteOf(item: Item): WorkNote | undefined {
		const last = item.running.at(-1);
		const inReview = last !== undefined && isReviewer(this.#spawns.roleOf(last));
		const round = item.rounds + (inReview && !this.#spawns.has(last, Flag.counted) ? 1 : 0);
		const turn = inReview ? 'reviewer' : 'producer';
		const {listing, withheld} = item;
		const phase = withheld && !inReview ? 'sign-off withheld' : listing?.status;
		if (listing) {
			const details = detailsOf({'Depends on': listing.dependsOn.join(', ')});
			return {title: listing.title, phase, round: round || undefined, turn, details};
		}
		if (round === 0) return undefined;
		// Shared, so that a million items need few notes and a change shows as a different note.
		const key = round * 4 + (inReview ? 2 : 0) + (phase ? 1 : 0);
		return getOrCreate(this.#plainNotes, key, () => ({round, turn, phase}));
	}
}

function statusOf({id, listing, withheld, hasFailed}: Item): WorkStated['status'] {
	if (listing?.status === 'abandoned') return 'cancelled';
	if (listing && listing.status !== 'done') return 'listed';
	// A review with no task leaves nothing open: no later row could be tied to it.
	if (withheld && typeof id === 'string') return 'open';
	return hasFailed && !listing ? 'cancelled' : 'completed';
}
