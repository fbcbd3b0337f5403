// Turns spawn rows into runs, with their stalls and tokens.
import type {AgentHistory} from '../../crew/agent-history.ts';
import {givenUpAfter} from '../../crew/alarms.ts';
import type {Subject, Tokens} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {type Rules, stallLimit} from '../../sentinel/rules.ts';
import {expectStall, type StallEnding} from '../../sentinel/stalls.ts';
import {clamp} from '../../store/collections.ts';
import {noDigest} from '../../store/digest.ts';
import type {Delegate, Host} from '../../tracking/delegations.ts';
import type {Row} from '../format.ts';
import type {Completion, SpawnRow} from './rows.ts';
import {Flag, type Spawn, Spawns} from './spawns.ts';
import {judge, outcomeOf} from './verdicts.ts';
import {type Item, WorkItems} from './work-items.ts';

export class Runs {
	readonly items: WorkItems;
	readonly #timeline: Timeline;
	readonly #rules: Rules;
	readonly #spawns: Spawns;

	constructor(timeline: Timeline, rules: Rules) {
		this.#timeline = timeline;
		this.#rules = rules;
		this.#spawns = new Spawns(timeline.tables.runs);
		this.items = new WorkItems(timeline, rules, this.#spawns);
	}

	start(row: SpawnRow): void {
		const spawns = this.#spawns;
		const twin = spawns.ofStart(row);
		const isOldHook = row.hook && row.call === noDigest && row.spawn === noDigest;
		const spawn = twin ?? this.#create(row, isOldHook);
		spawns.join(spawn, row);
		this.#sign(spawn, row.at);
		if (isOldHook && twin === undefined) return;

		const begins = twin === undefined || spawns.has(spawn, Flag.unbounded);
		const item = this.#itemOf(spawn, row);
		if (begins) {
			spawns.set(spawn, Flag.unbounded, false);
			const start = this.#timeline.tables.runs.start.get(spawns.run.get(spawn));
			this.#keepRunning(spawn, item, row.at, start + givenUpAfter);
			if (!spawns.has(spawn, Flag.followed)) this.#expectStall(spawn, row, start);
		}
		this.items.update(item, row);
	}

	complete(row: SpawnRow, completion: Completion): void {
		const spawns = this.#spawns;
		const spawn = spawns.ofCompletion(row) ?? this.#create(row, false);
		if (completion.doubtful && spawns.hasCall(spawn)) {
			this.#doubt(spawn, row);
			return;
		}
		const isRepeat = spawns.has(spawn, row.hook ? Flag.hookCompletion : Flag.conductorCompletion);
		spawns.join(spawn, row);
		this.#sign(spawn, row.at).useModel(row.at, completion.model);
		const other = spawns.mistakenFor(spawn, row);
		if (other !== undefined) this.#swapTasks(spawn, other, row);
		const item = this.#itemOf(spawn, row);
		this.#finish(spawn, item, row.at, outcomeOf(completion), isRepeat);
		if (completion.tokens) this.#spend(spawn, row, completion.tokens, completion.model);
		judge({rules: this.#rules, spawns, items: this.items}, spawn, item, row, completion);
		this.items.update(item, row);
	}

	/** Lets a transcript supply a spawn's signs of life and tokens. */
	host(delegate: Delegate, claimedAt: number): Host | undefined {
		const spawns = this.#spawns;
		const spawn = spawns.ofDelegate(delegate);
		if (spawn === undefined) return undefined;
		if (delegate.isFollowed) this.#follow(spawn, claimedAt);
		const {runs} = this.#timeline.tables;
		return {
			timeline: this.#timeline,
			subject: () => this.#subjectOf(spawn),
			isRunning: (at) => runs.isOpen(spawns.run.get(spawn), at),
			follow: (at) => this.#follow(spawn, at),
			setEnd: (at, end, outcome) => {
				const row = {...runs.read(spawns.run.get(spawn)).origin, at};
				const item = this.#itemOf(spawn, {...row, session: delegate.session});
				spawns.set(spawn, Flag.doubted | Flag.unbounded, false);
				if (end > at) this.#keepRunning(spawn, item, at, end, outcome);
				else if (runs.isOpen(spawns.run.get(spawn), at))
					this.#finish(spawn, item, at, outcome, false);
				// Like a doubted run, one that is expected to finish ends quietly and is not lost.
				spawns.set(spawn, Flag.doubted, end > at && outcome !== 'lost');
				this.items.update(item, row);
			},
		};
	}

	#follow(spawn: Spawn, at: number): void {
		const spawns = this.#spawns;
		const {stalls, usage} = this.#timeline.tables;
		spawns.set(spawn, Flag.followed);
		for (const [column, table] of [
			[spawns.stall, stalls],
			[spawns.usage, usage],
		] as const) {
			const row = column.get(spawn);
			if (row !== undefined) table.withdraw(row, at);
			column.set(spawn, undefined);
		}
	}

	#create(row: SpawnRow, unbounded: boolean): Spawn {
		const spawn = this.#spawns.create(row);
		const run = this.#timeline.tables.runs.add({
			subject: {agent: row.role, sprint: row.session},
			origin: row,
			start: row.at,
			end: unbounded ? row.at : row.at + givenUpAfter,
			outcome: unbounded ? 'end not recorded' : 'lost',
		});
		this.#spawns.run.set(spawn, run);
		if (unbounded) this.#spawns.set(spawn, Flag.unbounded);
		return spawn;
	}

	/** The spawn's work item, which changes if the row names a better one. */
	#itemOf(spawn: Spawn, row: Row & Partial<SpawnRow>): Item {
		const spawns = this.#spawns;
		const currentId = this.#timeline.tables.runs.work.get(spawns.run.get(spawn));
		// A hook may give the ticket where the conductor gives the task, so the conductor's word wins.
		const fromConductor = row.task !== undefined && !row.hook && !spawns.has(spawn, Flag.tasked);
		const mayChange = fromConductor || typeof currentId !== 'string';
		const id = (mayChange ? (row.task ?? row.completion?.unit) : undefined) ?? currentId;
		if (fromConductor) spawns.set(spawn, Flag.tasked);
		const item = this.items.get(id);
		if (currentId !== undefined && id === currentId) return item;

		this.items.assign(item, spawns.roleOf(spawn), spawns.session.get(spawn) ?? row.session);
		if (currentId !== undefined) {
			const former = this.items.get(currentId);
			if (former.running.includes(spawn)) item.running.push(spawn);
			this.items.unassign(former, spawn, item, row);
		}
		this.#move(spawn, row.at, {
			agent: spawns.roleOf(spawn),
			work: item.id,
			sprint: this.items.subjectOf(item).sprint,
		});
		return item;
	}

	#swapTasks(spawn: Spawn, running: Spawn, row: Row): void {
		const [subject, otherSubject] = [this.#subjectOf(spawn), this.#subjectOf(running)];
		const [item, otherItem] = [this.items.get(subject.work), this.items.get(otherSubject.work)];
		const wasRunning = item.running.includes(spawn);
		item.running = [...item.running.filter((each) => each !== spawn), running];
		otherItem.running = otherItem.running.filter((each) => each !== running);
		if (wasRunning) otherItem.running.push(spawn);
		this.#move(spawn, row.at, otherSubject);
		this.#move(running, row.at, subject);
		this.items.update(item, row);
	}

	#move(spawn: Spawn, at: number, subject: Subject): void {
		const spawns = this.#spawns;
		const {runs, stalls, usage} = this.#timeline.tables;
		spawns.run.set(spawn, runs.revise(spawns.run.get(spawn), at, {subject}));
		const stall = spawns.stall.get(spawn);
		if (stall !== undefined) spawns.stall.set(spawn, stalls.revise(stall, at, {subject}));
		const spent = spawns.usage.get(spawn);
		if (spent !== undefined) spawns.usage.set(spawn, usage.revise(spent, at, {subject}));
	}

	#keepRunning(spawn: Spawn, item: Item, at: number, until: number, outcome = 'lost'): void {
		this.#setEnd(spawn, at, until, outcome);
		if (item.running.lastIndexOf(spawn) < 0) item.running.push(spawn);
	}

	/** A resumed agent completes again, with no new start: its run then lasts until that time. */
	#finish(spawn: Spawn, item: Item, at: number, outcome: string, isResumed: boolean): void {
		const {runs} = this.#timeline.tables;
		const run = this.#spawns.run.get(spawn);
		const before = runs.labelOf(run).outcome;
		if (runs.isOpen(run, at) || before === 'lost' || this.#spawns.has(spawn, Flag.doubted)) {
			this.#setEnd(spawn, at, at, outcome);
		} else if (before !== outcome && (isResumed || outcome !== 'finished')) {
			this.#setEnd(spawn, at, runs.end.get(run), outcome);
		}
		this.#spawns.set(spawn, Flag.doubted, false);
		this.#endStall(spawn, at, 'resumed');
		const position = item.running.lastIndexOf(spawn);
		if (position >= 0) item.running.splice(position, 1);
	}

	/** The run may be over or not. It ends quietly, at the moment when it would otherwise stall. */
	#doubt(spawn: Spawn, row: SpawnRow): void {
		const {runs} = this.#timeline.tables;
		const run = this.#spawns.run.get(spawn);
		if (!runs.isOpen(run, row.at) || this.#spawns.has(spawn, Flag.followed)) return;
		const limit = stallLimit(this.#rules, 'runs', this.#spawns.roleOf(spawn));
		const end = clamp(runs.start.get(run) + limit, row.at, runs.end.get(run));
		const item = this.items.get(runs.work.get(run));
		this.#spawns.set(spawn, Flag.doubted);
		this.#setEnd(spawn, row.at, end, 'end not recorded');
		this.#endStall(spawn, row.at, 'ended');
		this.items.update(item, row);
	}

	#setEnd(spawn: Spawn, at: number, end: number, outcome: string): void {
		const {run} = this.#spawns;
		run.set(spawn, this.#timeline.tables.runs.setEnd(run.get(spawn), at, end, outcome));
	}

	#expectStall(spawn: Spawn, origin: Row, since: number): void {
		const subject = this.#subjectOf(spawn);
		const limit = stallLimit(this.#rules, 'runs', subject.agent);
		const silence = {subject, origin, since, limit, awaited: 'completion'};
		this.#spawns.stall.set(spawn, expectStall(this.#timeline, silence));
	}

	#endStall(spawn: Spawn, at: number, ending: StallEnding): void {
		const stall = this.#spawns.stall.get(spawn);
		if (stall !== undefined) this.#timeline.tables.stalls.cutShort(stall, at, ending);
		this.#spawns.stall.set(spawn, undefined);
	}

	/** Tokens are a running total for the spawn, so the latest replaces the one before. */
	#spend(spawn: Spawn, row: Row, tokens: Tokens, model: string | undefined): void {
		if (this.#spawns.has(spawn, Flag.followed)) return;
		const {usage} = this.#timeline.tables;
		const earlier = this.#spawns.usage.get(spawn);
		let kind = model;
		if (earlier !== undefined) {
			const before = usage.read(earlier);
			kind ??= before.kind;
			if (kind === before.kind && tokens.every((count, part) => count === before.tokens?.[part]))
				return;
			usage.withdraw(earlier, row.at);
		}
		const subject = this.#subjectOf(spawn);
		this.#spawns.usage.set(
			spawn,
			usage.add({subject, origin: row, start: row.at, end: row.at, kind, tokens}),
		);
		this.#timeline.startRecording(recordsTokens, row.at);
	}

	#subjectOf(spawn: Spawn): Subject {
		const {runs} = this.#timeline.tables;
		const run = this.#spawns.run.get(spawn);
		return {agent: runs.labelOf(run).agent, work: runs.work.get(run), sprint: runs.sprint.get(run)};
	}

	#sign(spawn: Spawn, at: number): AgentHistory {
		const agent = this.#timeline.agent(this.#spawns.roleOf(spawn), at);
		agent.signs.add(at);
		return agent;
	}
}

const recordsTokens = ['tokens'] as const;
