// Turns spawn rows into the events of runs.

import type {LogRow} from '../../parsing/format.ts';
import {type Rules, stallLimit} from '../../sentinel/rules.ts';
import {noDigest} from '../../store/digest.ts';
import type {RunOutcome, Subject} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import type {Completion, SpawnRow} from './rows.ts';
import {Flag, type Spawn, Spawns} from './spawns.ts';
import {judge, outcomeOf} from './verdicts.ts';
import {type Item, sprintOf, WorkItems} from './work-items.ts';

export class SpawnRuns {
	readonly items: WorkItems;
	readonly #harness: Harness;
	readonly #rules: Rules;
	readonly #spawns: Spawns;

	constructor(harness: Harness, rules: Rules) {
		this.#harness = harness;
		this.#rules = rules;
		this.#spawns = new Spawns(harness.runs, (task) => this.items.runningOn(task));
		this.items = new WorkItems(harness, this.#spawns);
		harness.runsOf = (subagent) => this.#spawns.ofSubagent(subagent);
	}

	start(row: SpawnRow): void {
		const spawns = this.#spawns;
		const twin = spawns.ofStart(row);
		// An old hook logs no completion, so its start alone is no evidence of a run that goes on.
		if (twin === undefined && row.hook && row.call === noDigest && row.spawn === noDigest) {
			const spawn = this.#create(row);
			this.#begin(spawn, row, {agent: row.role, sprint: row.session});
			this.#harness.emit(row, {type: 'end', run: spawn, ending: 'end not recorded'});
			spawns.set(spawn, Flag.unbounded);
			this.#join(spawn, row);
			return;
		}
		const [spawn, item] = twin === undefined ? this.#open(row) : [twin, this.#itemOf(twin, row)];
		if (spawns.has(spawn, Flag.unbounded)) {
			spawns.set(spawn, Flag.unbounded, false);
			this.#begin(spawn, row, this.#harness.runs.subjectOf(spawn));
			this.items.setRunning(item, spawn, true);
		}
		this.#join(spawn, row);
		this.items.update(item, row);
	}

	complete(row: SpawnRow, completion: Completion): void {
		const spawns = this.#spawns;
		const spawn = spawns.ofCompletion(row) ?? this.#open(row)[0];
		if (completion.doubtful && spawns.hasCall(spawn)) {
			this.#doubt(spawn, row);
			return;
		}
		const isRepeat = spawns.has(spawn, row.hook ? Flag.hookCompletion : Flag.conductorCompletion);
		this.#join(spawn, row);
		const other = spawns.mistakenFor(spawn, row);
		if (other !== undefined) this.#swapTasks(spawn, other, row);
		const item = this.#itemOf(spawn, row);
		if (!row.hook) spawns.set(spawn, Flag.failed, completion.hasFailed);
		const hasFailed = completion.hasFailed || spawns.has(spawn, Flag.failed);
		this.#finish(spawn, row, hasFailed ? 'failed' : outcomeOf(completion), isRepeat);
		this.items.setRunning(item, spawn, false);
		// A review or a check of another's work neither completes that work nor undoes it.
		if ((item.producer ?? item.reviewer) === spawns.roleOf(spawn)) item.hasFailed = hasFailed;
		else if (completion.signedOff) item.hasFailed = false;
		const {tokens, model} = completion;
		if (tokens) this.#harness.emit(row, {type: 'usage', run: spawn, tokens, model});
		if (!hasFailed)
			judge({rules: this.#rules, items: this.items, spawns}, spawn, item, row, completion);
		this.items.update(item, row);
	}

	#create(row: SpawnRow): Spawn {
		const spawn = this.#harness.runs.newRun();
		this.#spawns.add(spawn, row);
		return spawn;
	}

	/** Begins a new spawn, on the row's work item. */
	#open(row: SpawnRow): [Spawn, Item] {
		const spawn = this.#create(row);
		const item = this.items.get(row.task ?? row.completion?.unit);
		if (row.task !== undefined && !row.hook) this.#spawns.set(spawn, Flag.tasked);
		this.items.assign(item, row.role, row.session);
		this.items.setRunning(item, spawn, true);
		this.#begin(spawn, row, subjectOn(item, row.role));
		return [spawn, item];
	}

	#begin(run: Spawn, row: LogRow, subject: Subject): void {
		const stalls = {limit: stallLimit(this.#rules, 'runs', subject.agent), awaited: 'completion'};
		this.#harness.emit(row, {type: 'begin', run, subject, stalls});
	}

	#join(spawn: Spawn, row: SpawnRow): void {
		this.#spawns.join(spawn, row);
		const id = this.#spawns.roleOf(spawn);
		this.#harness.emit(row, {
			type: 'agent',
			id,
			isActive: true,
			servedModel: row.completion?.model,
		});
	}

	/** The spawn's work item, which changes if the row names a better one. */
	#itemOf(spawn: Spawn, row: LogRow & Partial<SpawnRow>): Item {
		const spawns = this.#spawns;
		const currentId = this.#harness.runs.subjectOf(spawn).work;
		// A hook may give the ticket where the conductor gives the task, so the conductor's word wins.
		const fromConductor = row.task !== undefined && !row.hook && !spawns.has(spawn, Flag.tasked);
		const mayChange = fromConductor || typeof currentId !== 'string';
		const id = (mayChange ? (row.task ?? row.completion?.unit) : undefined) ?? currentId;
		if (fromConductor) spawns.set(spawn, Flag.tasked);
		const item = this.items.get(id);
		if (currentId !== undefined && id === currentId) return item;

		const role = spawns.roleOf(spawn);
		this.items.assign(item, role, spawns.session.get(spawn) ?? row.session);
		if (currentId !== undefined) this.items.reassign(spawn, this.items.get(currentId), item, row);
		this.#harness.emit(row, {type: 'reassign', run: spawn, subject: subjectOn(item, role)});
		return item;
	}

	#swapTasks(spawn: Spawn, running: Spawn, row: LogRow): void {
		const {items} = this;
		const harness = this.#harness;
		const [subject, otherSubject] = [
			harness.runs.subjectOf(spawn),
			harness.runs.subjectOf(running),
		];
		const [item, otherItem] = [items.get(subject.work), items.get(otherSubject.work)];
		items.setRunning(otherItem, running, false);
		items.setRunning(otherItem, spawn, item.running.includes(spawn));
		items.setRunning(item, spawn, false);
		items.setRunning(item, running, true);
		harness.emit(row, {type: 'reassign', run: spawn, subject: otherSubject});
		harness.emit(row, {type: 'reassign', run: running, subject});
		items.update(item, row);
	}

	/** A resumed agent completes again, with no new start: its run then keeps its end. */
	#finish(run: Spawn, row: LogRow, ending: RunOutcome, isResumed: boolean): void {
		const harness = this.#harness;
		const [end, before] = [harness.runs.endOf(run), harness.runs.outcomeOf(run)];
		if (row.at < end) harness.emit(row, {type: 'end', run, ending, isProgress: true});
		else if (before === 'lost' || this.#spawns.has(run, Flag.doubted)) {
			harness.emit(row, {type: 'end', run, ending, correction: {end: row.at}});
		} else if (before !== ending && (isResumed || ending !== 'finished')) {
			harness.emit(row, {type: 'end', run, ending, correction: {end}});
		}
		this.#spawns.set(run, Flag.doubted, false);
	}

	/** The completion may be a phantom's, so the run may be over or not. */
	#doubt(run: Spawn, row: SpawnRow): void {
		const {runs} = this.#harness;
		if (runs.endOf(run) <= row.at) return;
		this.#spawns.set(run, Flag.doubted);
		const {agent, work} = runs.subjectOf(run);
		// It ends quietly at the moment when it would stall.
		const within = runs.startOf(run) + stallLimit(this.#rules, 'runs', agent) - row.at;
		this.#harness.emit(row, {type: 'settling', run, within, ending: 'end not recorded'});
		this.items.update(this.items.get(work), row);
	}
}

const subjectOn = (item: Item, agent: string): Subject => ({
	agent,
	work: item.id,
	sprint: sprintOf(item),
});
