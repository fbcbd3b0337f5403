// Claude Code's transcripts and Codex's rollouts are both parsed into *steps*. These types are the
// allow-list: a step has no field that could hold a prompt, a command or a tool's output.
import type {Tokens} from '../../crew/facts.ts';
import {type Digest, noDigest} from '../../store/digest.ts';
import {minute} from '../../text/duration.ts';
import type {Row, Sink} from '../format.ts';

/** Whose steps these are. Many steps share one. */
export type Thread = {
	readonly family: 'claude' | 'codex';
	/** The session, or for a sub-agent the session above it. */
	readonly session: string;
	readonly subagent?: Subagent | undefined;
	readonly folder: string | undefined;
	readonly branch?: string | undefined;
	/** Run by a script, so that no person is there to take a turn. */
	readonly isHeadless?: boolean | undefined;
};

export type Subagent = {
	readonly id: string;
	/** `helper` is the tool's own housekeeping; so is a `doubtful` one, unless a call spawned it. */
	readonly standing: 'agent' | 'doubtful' | 'helper';
	readonly name?: string | undefined;
	readonly role?: string | undefined;
	readonly title?: string | undefined;
};

/** What it means when a call takes long. */
export type Pace = 'instant' | 'slow' | 'asks' | 'awaits-agents';

export type Call = {
	readonly type: 'call';
	readonly message: Digest;
	readonly call: Digest;
	readonly tool: string;
	readonly pace: Pace;
	readonly spawn?: Spawn | undefined;
};

export type Spawn = {
	/** The prompt, by which the sub-agent's own file is matched to the call. */
	readonly brief: Digest;
	readonly name: string | undefined;
	readonly role: string | undefined;
	readonly title: string | undefined;
};

export type Result = {
	readonly type: 'result';
	readonly call: Digest;
	/** If the call failed: its tool and input, to tell whether the next failure is the same. */
	readonly failure: Digest;
	/** The sub-agent that it names, and whether that one goes on in the background. */
	readonly child?: string | undefined;
	readonly isLaunch?: boolean | undefined;
};

export type Usage = {
	readonly type: 'usage';
	/** Counts under one message id are readings of one response. With none they add up. */
	readonly message: Digest;
	readonly model: string | undefined;
	readonly tokens: Tokens | undefined;
	readonly context: number | undefined;
	readonly window?: number | undefined;
};

export type ItemStatus = 'pending' | 'in_progress' | 'completed' | 'deleted';

export type Todo = {readonly title: string; readonly status: ItemStatus};

export type TaskChange = {
	readonly type: 'task';
	readonly task: string;
	readonly title?: string | undefined;
	readonly status?: ItemStatus | undefined;
	readonly owner?: string | undefined;
};

export type Ending = 'finished' | 'interrupted' | 'failed' | 'rate-limited' | 'process gone';

export type ProcessState = {
	readonly type: 'process';
	readonly pid: number;
	readonly status: 'unknown' | 'busy' | 'idle' | 'permission' | 'input' | 'gone';
};

export type Action =
	| Call
	| Result
	| Usage
	| TaskChange
	| ProcessState
	/** From a person. A queued one joins a turn that is on, and leaves its calls running. */
	| {readonly type: 'prompt'; readonly isQueued: boolean}
	/** A person's slash or shell command. It counts as a prompt once the agent replies. */
	| {readonly type: 'command'; readonly exits: boolean}
	/** The tool has answered the command by itself. */
	| {readonly type: 'command-output'}
	| {readonly type: 'brief'; readonly brief: Digest}
	| {readonly type: 'begin'}
	/** Something other than a person has spoken, and the agent may answer. */
	| {readonly type: 'wake'}
	/** The model has written something. `mayEnd`: the turn is over unless more follows. */
	| {readonly type: 'output'; readonly message: Digest; readonly mayEnd: boolean}
	/** Work has been done, which neither begins a turn nor holds off its end. */
	| {readonly type: 'progress'}
	| {readonly type: 'end'; readonly ending: Ending}
	| {readonly type: 'retry'; readonly isRateLimit: boolean}
	/** A background sub-agent has ended. */
	| {readonly type: 'report'; readonly child: string; readonly ending: Ending}
	| {readonly type: 'todos'; readonly todos: readonly Todo[]}
	| {readonly type: 'message'; readonly to: string}
	| {readonly type: 'title'; readonly title: string}
	| {
			readonly type: 'model';
			readonly requested: string | undefined;
			readonly effort?: string | undefined;
			readonly served?: string | undefined;
	  };

export type Step = Row & {
	readonly thread: Thread;
	/** The same in every file that has a copy of the step. */
	readonly id: Digest;
	readonly action: Action;
};

/** Adds the steps of one file, a line at a time. */
export class StepWriter {
	readonly #sink: Sink<Step>;
	#thread: Thread | undefined;
	#at = 0;
	#id = noDigest;

	constructor(sink: Sink<Step>) {
		this.#sink = sink;
	}

	/** A line dated just before the one above it takes that one's time: file order is the truth. */
	startLine(thread: Thread, time: number, id: Digest): void {
		if (time > this.#at || this.#at - time > minute) this.#at = time;
		this.#thread = thread;
		this.#id = id;
	}

	add(action: Action): void {
		this.#write(action, this.#id === noDigest ? noDigest : this.#id--);
	}

	/** For what does no harm when read twice, and so need not come in every copy of a line. */
	addRepeatable(action: Action): void {
		this.#write(action, noDigest);
	}

	#write(action: Action, id: Digest): void {
		const {file, line} = this.#sink;
		if (this.#thread) this.#sink.add({at: this.#at, file, line, thread: this.#thread, id, action});
	}
}
