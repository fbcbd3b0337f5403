// A *turn* is one stretch of an agent's work, from a prompt to its answer. This file decides, after
// each step, what the silence that may follow would mean: a stall, a wait, or the turn's end.
import {givenUpAfter} from '../../crew/alarms.ts';
import type {Draft} from '../../crew/episodes.ts';
import {always, type StallNote, type WaitNote} from '../../crew/facts.ts';
import {type Digest, noDigest} from '../../store/digest.ts';
import {hour, minute} from '../../text/duration.ts';
import type {Row} from '../format.ts';
import {Expected} from './expected.ts';
import type {Post} from './post.ts';
import type {Call, Ending} from './steps.ts';

const permissionSuspectedAfter = minute;
const yourTurnLasts = hour;

/** What a turn needs to know of its agent. */
export type Circumstances = {
	readonly post: Post;
	/** Missing where silence tells nothing, because the agent's own steps are not being read. */
	readonly stallLimit: number | undefined;
	/** How long after a last text the turn is taken to be over. */
	readonly grace: number;
	readonly isDrivenByPerson: boolean;
	/** A permission prompt may be up with nothing to tell of it. */
	readonly mayHidePrompt: boolean;
	/** The session's process says that it waits for a person. */
	readonly block: Block | undefined;
	readonly isSubagent: boolean;
};

export type Block = {readonly row: Row; readonly reason: 'permission' | 'input'};

type Pending = {readonly call: Call; readonly row: Row};

export class Turn {
	/** The calls that have no result yet, oldest first. */
	calls: Pending[] = [];
	/** How the last turn ended; missing while one is on, or has merely run out. */
	ending: Ending | undefined = 'finished';
	/** The model has said something in this turn. */
	isAnswered = false;
	readonly #agent: Circumstances;
	readonly #stall = new Expected<StallNote>();
	readonly #wait = new Expected<WaitNote>();
	#start = always;
	#end = always;
	#isSettling = false;
	#lastProgress: Row | undefined;
	#wasExcused = false;
	#message = noDigest;
	#retrying: string | undefined;

	constructor(agent: Circumstances) {
		this.#agent = agent;
	}

	/** At work, and not merely within the grace after its last text. */
	isBusy(at: number): boolean {
		return this.isOn(at) && !this.#isSettling;
	}

	isOn(at: number): boolean {
		return at < this.#end;
	}

	isNew(message: Digest): boolean {
		return message !== noDigest && message !== this.#message;
	}

	get doing(): string | undefined {
		return this.#retrying ?? this.calls[0]?.call.tool;
	}

	begin(row: Row, mayEnd = false): void {
		this.finish(row, 'finished');
		this.ending = undefined;
		this.isAnswered = false;
		this.#start = row.at;
		this.#agent.post.begin(row);
		this.progress(row, mayEnd);
	}

	/** The model has written part of a message. */
	respond(row: Row, message: Digest, mayEnd: boolean): void {
		const continues = message !== noDigest && message === this.#message;
		if (continues && this.ending && mayEnd) return;
		if (!this.isOn(row.at)) {
			if (this.ending || (this.isAnswered && !continues)) this.begin(row);
			else if (this.#isSettling) this.#wait.retract(row.at);
		}
		this.#message = message;
		this.isAnswered = true;
		this.progress(row, mayEnd && this.calls.length === 0);
	}

	progress(row: Row, mayEnd = false): void {
		if (this.ending) return;
		this.#lastProgress = row;
		this.#retrying = undefined;
		this.#isSettling = mayEnd;
		this.#end = row.at + (mayEnd ? this.#agent.grace : givenUpAfter);
		this.#stall.set(row.at, this.#agent.post.timeline.tables.stalls, undefined, 'resumed');
		this.restate(row.at);
	}

	/** A new turn takes this one's place, which is no sign that the agent has got going again. */
	supersede({at}: Row): void {
		this.#stall.set(at, this.#agent.post.timeline.tables.stalls, undefined, 'interrupted');
	}

	/** Tells the post how the turn will end if no other step comes. */
	restate(at: number): void {
		this.#agent.post.setEnd(at, this.#end, this.#isSettling ? 'finished' : 'lost');
	}

	/** A retry is no progress, but it shows that the turn is not over. */
	retry(row: Row, word: string): void {
		if (!this.isOn(row.at)) this.begin(row);
		else if (this.#isSettling) this.progress(row);
		this.#retrying = word;
	}

	finish(row: Row, ending: Ending): void {
		if (this.isOn(row.at)) {
			this.#end = row.at;
			this.#lastProgress = row;
			this.#agent.post.setEnd(row.at, row.at, ending);
		} else if (this.ending && ending !== 'interrupted') return;
		else if (!this.ending && !this.#isSettling) this.#end = row.at;
		this.ending = ending;
		this.calls = [];
		this.#retrying = undefined;
	}

	/** To be called after every change to the turn or its circumstances. */
	forecast(row: Row): void {
		const {stalls, waits} = this.#agent.post.timeline.tables;
		const wait = this.#expectedWait();
		const isExcused = this.#isExcused(wait);
		// A silence that had a reason does not count toward the next stall.
		if (this.#wasExcused && !isExcused && this.isOn(row.at)) this.#lastProgress = row;
		this.#wasExcused = isExcused;
		this.#wait.set(row.at, waits, wait);
		const outcome = this.ending === 'interrupted' ? this.ending : 'ended';
		this.#stall.set(row.at, stalls, isExcused ? undefined : this.#expectedStall(), outcome);
	}

	/** Takes back what is expected, before the agent moves to another post. */
	retract(at: number): void {
		this.#stall.retract(at);
		this.#wait.retract(at);
	}

	flush(): void {
		this.#stall.flush();
		this.#wait.flush();
	}

	#isExcused(wait: Draft<WaitNote> | undefined): boolean {
		if (wait?.kind === 'waiting' || (this.#agent.block && this.calls.length > 0)) return true;
		return this.calls.some(awaitsAgents);
	}

	#expectedStall(): Draft<StallNote> | undefined {
		const {stallLimit: limit, post, mayHidePrompt} = this.#agent;
		const origin = this.#lastProgress;
		if (this.ending || this.#isSettling || !origin) return undefined;
		if (limit === undefined || origin.at + limit >= this.#end) return undefined;
		const tool = this.calls[0]?.call.tool;
		const doubt = mayHidePrompt ? ', and may be waiting for permission' : '';
		const evidence = this.#retrying ?? (tool && `${tool} has not returned${doubt}`);
		return {
			subject: post.subject(),
			origin,
			start: origin.at + limit,
			end: this.#end,
			outcome: 'lost',
			note: {provenance: 'derived', quietSince: origin.at, limit, evidence},
		};
	}

	#expectedWait(): Draft<WaitNote> | undefined {
		const {block, isSubagent, mayHidePrompt} = this.#agent;
		const question = this.calls.find(asks);
		if (question) {
			const evidence = `${question.call.tool} has no answer`;
			return this.#waiting(question.row, 0, {provenance: 'derived', reason: 'question', evidence});
		}
		if (block && !isSubagent) {
			const reason = block.reason === 'input' ? 'question' : block.reason;
			return this.#waiting(block.row, 0, {reason, evidence: 'its process says that it waits'});
		}
		const oldest = this.calls[0]?.call;
		const last = this.#lastProgress;
		if (last && mayHidePrompt && oldest?.pace === 'instant' && !this.calls.some(awaitsAgents)) {
			const evidence = `${oldest.tool} is normally instant, and has not returned`;
			const note = {
				provenance: 'derived',
				reason: 'permission',
				isInferred: true,
				evidence,
			} as const;
			return this.#waiting(last, permissionSuspectedAfter, note);
		}
		return this.ending || this.#isSettling ? this.#yourTurn() : undefined;
	}

	#waiting(origin: Row, delay: number, note: WaitNote): Draft<WaitNote> {
		const subject = this.#agent.post.subject();
		const end = origin.at + givenUpAfter;
		return {subject, origin, kind: 'waiting', start: origin.at + delay, end, note};
	}

	#yourTurn(): Draft<WaitNote> | undefined {
		const origin = this.#lastProgress;
		if (!origin || !this.#agent.isDrivenByPerson) return undefined;
		const {agent, sprint} = this.#agent.post.subject();
		const start = this.#end;
		// A person who interrupts is there already, and needs no alert about a long turn.
		const turnLength = this.ending === 'interrupted' ? undefined : origin.at - this.#start;
		const detail = this.ending === 'finished' ? undefined : this.ending;
		return {
			subject: {agent, sprint},
			origin,
			kind: 'your_turn',
			start,
			end: start + yourTurnLasts,
			note: {provenance: 'derived', turnLength, detail},
		};
	}
}

const asks = ({call}: Pending): boolean => call.pace === 'asks';
const awaitsAgents = ({call}: Pending): boolean => call.pace === 'awaits-agents';
