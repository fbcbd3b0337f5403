// Work that passes between a producer and a reviewer, as in a Crew Record. Whoever's turn it is
// has a run going, and whoever has asked the operator a question, or for a review, waits.
// Crew events and Crew Records tell of such work, and this class makes tracking events of it.

import {type Rules, stallLimit} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/maps.ts';
import type {RunId} from '../../timeline/vocabulary.ts';
import {
	endOfTime,
	givenUpAfter,
	type RunOutcome,
	type Subject,
	type WorkNote,
	type WorkOutcome,
	whoseTurn,
} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import type {Harness} from '../harness/harness.ts';
import type {WorkStated} from '../work.ts';
import {Backlog} from './backlog.ts';

type Commission = {
	readonly producer?: string | undefined;
	readonly reviewer?: string | undefined;
	readonly sprint?: string | undefined;
	readonly note?: WorkNote | undefined;
};

type Item = {
	subject: Subject & {readonly work: string};
	note: WorkNote;
	isClosed: boolean;
	turn: {readonly agent: string; readonly run: RunId} | undefined;
	wait: {readonly run: RunId; readonly since: LogRow} | undefined;
};

const reviewWait = {
	provenance: 'derived',
	reason: 'blocked',
	detail: 'review',
	evidence: 'asked the operator for a review',
} as const;

const questionWait = {
	provenance: 'recorded',
	reason: 'question',
	evidence: 'asked the operator a question',
} as const;

/** `heldUp` is the work whose turn is the asker's, and which has no run until the answer. */
type Question = {readonly run: RunId; readonly heldUp: Set<string>};

export class Commissions {
	/** A record says itself what stalled, who waited and what became of its work. */
	readonly isRecord: boolean;
	readonly #derivesStalls: boolean;
	readonly #harness: Harness;
	readonly #rules: Rules;
	readonly #items = new Map<string, Item>();
	/** By the agent that waits for the answer. */
	readonly #questions = new Map<string, Question>();
	readonly #backlogs = new Map<string, Backlog<Item>>();

	constructor(harness: Harness, rules: Rules, {isRecord = false, derivesStalls = true} = {}) {
		this.isRecord = isRecord;
		this.#derivesStalls = derivesStalls;
		this.#harness = harness;
		this.#rules = rules;
		harness.flush = () => {
			for (const backlog of this.#backlogs.values()) backlog.flush();
		};
	}

	/** Opens an item, for the first time or again. */
	open(row: LogRow, work: string, {producer, reviewer, sprint, note}: Commission = {}): void {
		const create = (): Item => ({
			subject: {work},
			note: {},
			isClosed: false,
			turn: undefined,
			wait: undefined,
		});
		getOrCreate(this.#items, work, create).isClosed = false;
		this.change(row, work, {producer, reviewer, sprint, note: {turn: 'producer', ...note}});
	}

	/** Records what is learned of an item. A change of turn starts the next agent's run. */
	change(row: LogRow, work: string, {producer, reviewer, sprint, note}: Commission): void {
		const item = this.#upToDate(work);
		if (!item) return;
		const before = item.subject;
		item.subject = {
			work,
			agent: producer ?? before.agent,
			peer: reviewer ?? before.peer,
			sprint: sprint ?? before.sprint,
		};
		// A spread would give each note a hidden class of its own, which takes more room than the note.
		item.note = Object.assign({}, item.note, note);
		const holder = item.isClosed ? undefined : whoseTurn(item.subject, item.note);
		const question = holder === undefined ? undefined : this.#questions.get(holder);
		question?.heldUp.add(work);
		const agent = question ? undefined : holder;
		const isSameTurn = agent === item.turn?.agent;
		// News of an item is no progress by the agent that holds it.
		const keepsDeadline = item.isClosed || (isSameTurn && agent !== undefined);
		this.#write(item, row, keepsDeadline ? undefined : this.#openStatus);
		if (item.note.turn !== 'operator') this.#endWait(item, row);
		if (isSameTurn && item.turn && item.subject.sprint !== before.sprint) {
			const subject = {agent, work, sprint: item.subject.sprint};
			this.#harness.emit(row, {type: 'reassign', run: item.turn.run, subject});
		}
		if (isSameTurn) return;
		this.#endTurn(item, row, 'handed over');
		if (agent) this.#beginTurn(item, agent, row);
	}

	close(row: LogRow, work: string, outcome: WorkOutcome): void {
		const item = this.#upToDate(work);
		if (!item || item.isClosed) return;
		item.isClosed = true;
		this.#write(item, row, outcome);
		this.#endTurn(item, row, 'finished');
		this.#endWait(item, row);
	}

	/** Brings the item back if it was lost. */
	revive(row: LogRow, work: string): void {
		const item = this.#upToDate(work);
		if (!item || item.isClosed || this.#harness.work.isOpen(work, row.at)) return;
		this.#renew(item, row, false);
		if (item.turn) this.#backlogOf(item.turn.agent).add(item, row.at);
		else this.change(row, work, {});
		if (item.wait) this.awaitOperator(row, work, this.#harness.runs.subjectOf(item.wait.run).agent);
	}

	progress(row: LogRow, agent: string): void {
		this.closeQuestion(row, agent);
		if (this.#derivesStalls) this.#backlogs.get(agent)?.progress(row);
	}

	/** `subject.agent` has asked the operator a question, and does nothing until that is closed. */
	openQuestion(row: LogRow, subject: Subject & {readonly agent: string}): void {
		if (this.isRecord) return;
		const run = this.#harness.runs.newRun();
		this.#questions.set(subject.agent, {run, heldUp: new Set()});
		for (const item of this.#backlogOf(subject.agent).items)
			this.#changeIfOpen(row, item.subject.work);
		this.#harness.emit(row, {type: 'begin', run, subject, isUnlisted: true});
		this.#harness.emit(row, {type: 'wait', run, since: row, ...questionWait});
	}

	/** The operator has written to the agent, or it has gone on by itself. */
	closeQuestion(row: LogRow, agent: string): void {
		const question = this.#questions.get(agent);
		if (!question) return;
		this.#questions.delete(agent);
		this.#harness.emit(row, {type: 'end', run: question.run, ending: 'finished'});
		for (const work of question.heldUp) this.#changeIfOpen(row, work);
	}

	isInTurn(agent: string, at: number): boolean {
		return this.#backlogs.get(agent)?.hasOpenItem(at) ?? false;
	}

	/** `asker` has asked the operator for a review. Asking again keeps the wait from lapsing. */
	awaitOperator(row: LogRow, work: string, asker: string | undefined): void {
		const item = this.#items.get(work);
		if (!item || item.isClosed || this.isRecord) return;
		const subject = {agent: asker ?? item.subject.agent, work, sprint: item.subject.sprint};
		const run = item.wait?.run;
		const isOver =
			run !== undefined &&
			(this.#harness.runs.endOf(run) <= row.at ||
				this.#harness.runs.subjectOf(run).agent !== subject.agent);
		if (isOver) this.#endWait(item, row);
		if (!item.wait) {
			item.wait = {run: this.#harness.runs.newRun(), since: row};
			this.#harness.emit(row, {type: 'begin', run: item.wait.run, subject, isUnlisted: true});
		}
		this.#harness.emit(row, {type: 'wait', ...item.wait, ...reviewWait});
	}

	get #openStatus(): 'open' | 'listed' {
		return this.isRecord ? 'listed' : 'open';
	}

	/** Lost work comes back only when a row names it. */
	#changeIfOpen(row: LogRow, work: string): void {
		if (this.#upToDate(work) && this.#harness.work.isOpen(work, row.at)) this.change(row, work, {});
	}

	#upToDate(work: string): Item | undefined {
		const item = this.#items.get(work);
		if (item?.turn) this.#backlogs.get(item.turn.agent)?.bringUpToDate(item);
		return item;
	}

	#write({subject, note}: Item, row: LogRow, status: WorkStated['status'], hadNoGap = false): void {
		this.#harness.emit(row, {type: 'work', subject, note, status, hadNoGap});
	}

	#renew(item: Item, row: LogRow, hadNoGap: boolean): void {
		this.#write(item, row, this.#openStatus, hadNoGap);
		if (item.turn) this.#harness.emit(row, {type: 'progress', run: item.turn.run, hadNoGap});
	}

	#beginTurn(item: Item, agent: string, row: LogRow): void {
		const {work, sprint} = item.subject;
		const {provenance, original} = item.note;
		item.turn = {agent, run: this.#harness.runs.newRun()};
		this.#harness.emit(row, {
			type: 'begin',
			run: item.turn.run,
			subject: {agent, work, sprint},
			kind: 'assigned',
			note: {provenance, original},
			stalls: this.#derivesStalls ? {limit: stallLimit(this.#rules, 'steps', agent)} : undefined,
			aliveAt: this.isRecord ? endOfTime : undefined,
		});
		this.#backlogOf(agent).add(item, row.at);
	}

	#endTurn(item: Item, row: LogRow, outcome: RunOutcome): void {
		if (!item.turn) return;
		const {agent, run} = item.turn;
		// A turn that passes on in the instant in which it began was never the agent's.
		if (this.#harness.runs.startOf(run) >= row.at) this.#harness.runs.withdraw(run);
		else this.#harness.emit(row, {type: 'end', run, ending: outcome});
		this.#backlogs.get(agent)?.delete(item);
		item.turn = undefined;
	}

	#endWait(item: Item, row: LogRow): void {
		if (item.wait) this.#harness.emit(row, {type: 'end', run: item.wait.run, ending: 'finished'});
		item.wait = undefined;
	}

	#backlogOf(agent: string): Backlog<Item> {
		return getOrCreate(
			this.#backlogs,
			agent,
			() =>
				new Backlog<Item>(Math.min(givenUpAfter, stallLimit(this.#rules, 'steps', agent)), {
					isOpen: ({subject}, at) => this.#harness.work.isOpen(subject.work, at),
					renew: (item, row, hadNoGap) => this.#renew(item, row, hadNoGap),
				}),
		);
	}
}
