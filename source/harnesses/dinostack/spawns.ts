// One spawn leaves up to four rows: a start and a completion from each of the conductor and the
// hooks. This file knows which spawn a row belongs to.

import {IntegerColumn, NumberColumn, StringColumn} from '../../store/column.ts';
import {DigestMap, digest, noDigest} from '../../store/digest.ts';
import {getOrCreate} from '../../store/maps.ts';
import {partitionPoint} from '../../store/order.ts';
import {minute} from '../../text/duration.ts';
import type {SubagentTraces} from '../../timeline/timeline.ts';
import type {RunId} from '../../timeline/vocabulary.ts';
import type {Runs} from '../../tracking/harness/runs.ts';
import type {SpawnRow} from './rows.ts';

/** A spawn is a run. There can be a million, so their fields are kept in columns. */
export type Spawn = RunId;

export const Flag = {
	hookStart: 1,
	conductorStart: 2,
	hookCompletion: 4,
	conductorCompletion: 8,
	/** Begun by an old hook, which logs no completion. */
	unbounded: 16,
	/** A completion that may have been a phantom's has come. */
	doubted: 32,
	/** Its task is known, not merely its ticket or unit. */
	tasked: 64,
	/** Its review has been counted as a round. */
	counted: 128,
	/** Its `agent_id` is known. */
	named: 256,
	/** The conductor has said that it failed. A hook's completion does not say. */
	failed: 512,
} as const;

const twinsWithin = minute;
/** A row with no id to go by is compared with this many of the oldest spawns, and of the newest. */
const mostCandidates = 128;

/** A session's spawns that no completion has joined, oldest first. */
class Unfinished {
	readonly all = new Set<Spawn>();
	/** The last ones to be added. */
	readonly newest: Spawn[] = [];

	add(spawn: Spawn): void {
		this.all.add(spawn);
		if (this.newest.push(spawn) > mostCandidates) this.newest.shift();
	}

	delete(spawn: Spawn): void {
		this.all.delete(spawn);
		const position = this.newest.lastIndexOf(spawn);
		if (position >= 0) this.newest.splice(position, 1);
	}

	candidates(): Spawn[] {
		const oldest: Spawn[] = [];
		for (const spawn of this.all) {
			if (spawn === this.newest[0] || oldest.length === mostCandidates) break;
			oldest.push(spawn);
		}
		return [...oldest, ...this.newest];
	}
}

export class Spawns {
	readonly session = new StringColumn();
	readonly #runs: Runs;
	readonly #flags = new IntegerColumn();
	readonly #call = new NumberColumn();
	readonly #byCall = new DigestMap();
	readonly #byAgent = new DigestMap();
	readonly #bySpawnId = new DigestMap();
	readonly #unfinished = new Map<string | undefined, Unfinished>();
	readonly #runningOn: (task: string) => readonly Spawn[];
	readonly #lastFinished: Spawn[] = [];

	constructor(runs: Runs, runningOn: (task: string) => readonly Spawn[]) {
		this.#runningOn = runningOn;
		this.#runs = runs;
	}

	add(spawn: Spawn, row: SpawnRow): void {
		this.session.set(spawn, row.session);
		getOrCreate(this.#unfinished, row.session, () => new Unfinished()).add(spawn);
	}

	has(spawn: Spawn, flags: number): boolean {
		return (this.#flags.get(spawn) & flags) !== 0;
	}

	set(spawn: Spawn, flag: number, on = true): void {
		const flags = this.#flags.get(spawn);
		this.#flags.set(spawn, on ? flags | flag : flags & ~flag);
	}

	hasCall(spawn: Spawn): boolean {
		return this.#call.get(spawn) !== noDigest;
	}

	roleOf(spawn: Spawn): string {
		return this.#runs.subjectOf(spawn).agent as string;
	}

	/** Notes the row's ids, by which later rows will find the spawn. */
	join(spawn: Spawn, row: SpawnRow): void {
		if (row.call !== noDigest && !this.hasCall(spawn)) {
			this.#call.set(spawn, row.call);
			this.#byCall.set(row.call, spawn);
		}
		if (!row.completion) {
			this.#bySpawnId.set(row.spawn, spawn);
			this.set(spawn, startFlag(row));
			return;
		}
		this.#byAgent.set(row.completion.agent, spawn);
		if (row.completion.agent !== noDigest) this.set(spawn, Flag.named);
		if (!this.has(spawn, Flag.hookCompletion | Flag.conductorCompletion)) this.#finish(spawn);
		this.set(spawn, completionFlag(row));
	}

	ofStart(row: SpawnRow): Spawn | undefined {
		const known = this.#byCall.get(row.call) ?? this.#fitting(this.#bySpawnId.get(row.spawn), row);
		if (known !== undefined) return known;
		let oldest: Spawn | undefined;
		for (const spawn of this.#startedNear(row.session, row.at)) {
			if (this.has(spawn, startFlag(row)) || !this.#fits(spawn, row)) continue;
			if (this.roleOf(spawn) !== row.role) continue;
			if (oldest === undefined || !this.#sharesTask(oldest, row) || this.#sharesTask(spawn, row)) {
				oldest = spawn;
			}
		}
		return oldest;
	}

	ofCompletion(row: SpawnRow): Spawn | undefined {
		return (
			this.#byCall.get(row.call) ??
			this.#fitting(this.#byAgent.get(row.completion?.agent ?? noDigest), row) ??
			this.#fitting(this.#bySpawnId.get(row.spawn), row) ??
			this.#guess(row)
		);
	}

	/**
	 * Starts that were paired by their times alone may have been crossed. The task on the conductor's
	 * completion shows it: this is the spawn, still running, that was given that task.
	 */
	mistakenFor(spawn: Spawn, row: SpawnRow): Spawn | undefined {
		if (row.hook || !row.task || !this.has(spawn, Flag.tasked) || this.#sharesTask(spawn, row))
			return undefined;
		const start = this.#runs.startOf(spawn);
		return this.#startedNear(row.session, start).find(
			(other) =>
				this.has(other, Flag.hookStart) &&
				this.roleOf(other) === row.role &&
				this.#sharesTask(other, row) &&
				row.at < this.#runs.endOf(other),
		);
	}

	/** The spawn that has the sub-agent's ids, or else those with none that began beside it. */
	ofSubagent({id, session, call, role, start}: SubagentTraces): Spawn[] {
		const known = this.#byCall.get(call) ?? this.#byAgent.get(digest(id));
		if (known !== undefined) return [known];
		const runs = this.#runs;
		const countBefore = (time: number): number =>
			partitionPoint(runs.count, (index) => runs.startOf(index + 1) < time);
		const [first, last] = [countBefore(start - twinsWithin) + 1, countBefore(start + twinsWithin)];
		const near = Array.from(
			{length: Math.min(mostCandidates, last - first + 1)},
			(_, index) => first + index,
		);
		return near.filter(
			(spawn) =>
				!this.has(spawn, Flag.named) &&
				!this.hasCall(spawn) &&
				this.session.get(spawn) === session &&
				this.roleOf(spawn) === role,
		);
	}

	/** With no id to go by: the oldest running spawn of the row's session, role and task. */
	#guess(row: SpawnRow): Spawn | undefined {
		const fits = (spawn: Spawn): boolean =>
			this.roleOf(spawn) === row.role &&
			this.#fits(spawn, row) &&
			(!row.task || !this.has(spawn, Flag.tasked) || this.#sharesTask(spawn, row));
		const endOf = (spawn: Spawn): number => this.#runs.endOf(spawn);
		const isRunning = (spawn: Spawn): boolean => endOf(spawn) > row.at;
		const isExact = (spawn: Spawn): boolean =>
			this.#sharesTask(spawn, row) && isRunning(spawn) && fits(spawn);
		// The row's `agent_id` has found no spawn, so one that has an `agent_id` has another.
		const notTwin = completionFlag(row) | (row.completion?.agent ? Flag.named : 0);
		const unfinished = this.#unfinished.get(row.session)?.candidates() ?? [];
		const onTask = row.task === undefined ? [] : this.#runningOn(row.task);
		const isOpenIn = (spawn: Spawn, session: string | undefined): boolean =>
			this.#unfinished.get(session)?.all.has(spawn) === true && isExact(spawn);
		return (
			onTask.find((spawn) => isOpenIn(spawn, row.session)) ??
			unfinished.find(isExact) ??
			// The other writer may have logged this same completion a moment ago.
			this.#lastFinished.find(
				(spawn) =>
					this.session.get(spawn) === row.session &&
					!this.has(spawn, notTwin) &&
					row.at - endOf(spawn) <= twinsWithin &&
					fits(spawn),
			) ??
			unfinished.find((spawn) => isRunning(spawn) && fits(spawn)) ??
			// A spawn given up as lost may still come back.
			unfinished.findLast((spawn) => !this.has(spawn, Flag.unbounded) && fits(spawn)) ??
			// A row whose `data` was lost names no session. Its role and task may still tell.
			onTask.find((spawn) => isOpenIn(spawn, row.session ? undefined : this.session.get(spawn)))
		);
	}

	/** The session's unfinished spawns that began within a minute of `time`, newest first. */
	#startedNear(session: string | undefined, time: number): Spawn[] {
		const isNear = (spawn: Spawn): boolean =>
			Math.abs(this.#runs.startOf(spawn) - time) <= twinsWithin;
		return this.#unfinished.get(session)?.newest.filter(isNear).reverse() ?? [];
	}

	#finish(spawn: Spawn): void {
		const session = this.session.get(spawn);
		const unfinished = this.#unfinished.get(session);
		unfinished?.delete(spawn);
		if (unfinished?.all.size === 0) this.#unfinished.delete(session);
		if (this.#lastFinished.push(spawn) > 32) this.#lastFinished.shift();
	}

	/** A row never belongs to a spawn with a different `tool_use_id`. */
	#fits(spawn: Spawn, row: SpawnRow): boolean {
		return row.call === noDigest || !this.hasCall(spawn) || this.#call.get(spawn) === row.call;
	}

	#fitting(spawn: Spawn | undefined, row: SpawnRow): Spawn | undefined {
		return spawn !== undefined && this.#fits(spawn, row) ? spawn : undefined;
	}

	#sharesTask(spawn: Spawn, row: SpawnRow): boolean {
		const {work} = this.#runs.subjectOf(spawn);
		return row.task === undefined ? typeof work === 'number' : work === row.task;
	}
}

const startFlag = (row: SpawnRow): number => (row.hook ? Flag.hookStart : Flag.conductorStart);

const completionFlag = (row: SpawnRow): number =>
	row.hook ? Flag.hookCompletion : Flag.conductorCompletion;
