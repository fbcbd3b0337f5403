import path from 'node:path';
import type {AgentHistory} from '../../crew/agent-history.ts';
import {detailsOf, type NudgeManner} from '../../crew/facts.ts';
import {stallLimit} from '../../sentinel/rules.ts';
import type {Digest} from '../../store/digest.ts';
import {minute, second} from '../../text/duration.ts';
import type {Row} from '../format.ts';
import type {Delegations} from '../shared/delegations.ts';
import {commission} from '../shared/messages.ts';
import type {ProcessState, Step, Thread} from './steps.ts';
import {Team} from './team.ts';
import type {Block} from './turn.ts';
import {type Project, Worker} from './worker.ts';

/** A session: the agent that a person talks to. */
export class Session extends Worker {
	readonly isSubagent = false;
	readonly team: Team;
	block: Block | undefined;
	/** Its process reports a status, so a permission prompt need not be guessed at. */
	#hasStatus = false;
	#isBusy = false;
	#hasExited = false;
	#isCommissioned = false;
	/** How a prompt would come now, if the turn began without one. */
	#manner: NudgeManner | undefined;
	/** A command that the agent has not answered. */
	#command: Row | undefined;
	/** That command has begun a turn, because the process is busy with it. */
	#isCommandRunning = false;
	#thread: Thread;
	#title: string | undefined;
	readonly #pids = new Set<number>();
	readonly #folder: string | undefined;
	/** The name of its folder, if that is a linked git worktree. */
	readonly #worktree: string | undefined;

	constructor(
		project: Project,
		thread: Thread,
		worktree: string | undefined,
		delegations: Delegations,
	) {
		super(project, {agent: thread.session, sprint: sprintOf(thread, thread.folder)});
		this.#thread = thread;
		this.#folder = thread.folder;
		this.#worktree = worktree;
		this.team = new Team(this, delegations);
	}

	/** A process that says it is busy will say when it is not, so a text need not end its turn. */
	get grace(): number {
		return this.#isBusy ? 15 * minute : 30 * second;
	}

	get isDrivenByPerson(): boolean {
		return !this.#thread.isHeadless && !this.#hasExited;
	}

	get mayHidePrompt(): boolean {
		return !this.#thread.isHeadless && !this.#hasStatus;
	}

	get family(): string {
		return this.#thread.family;
	}

	override read(step: Step): void {
		const {action, thread} = step;
		if (thread !== this.#thread) {
			this.#thread = thread;
			this.refocus(step);
			this.#describe(step.at);
		}
		switch (action.type) {
			case 'prompt':
				this.#prompt(step, action.isQueued);
				break;
			case 'command':
				if (action.exits) this.#exit(step);
				else this.#command = step;
				this.#runCommand(step);
				break;
			case 'command-output':
			case 'result':
				// What the agent says next belongs to the turn that was already on.
				if (this.turn.isBusy(step.at)) this.#command = undefined;
				break;
			case 'title':
				this.#title = action.title;
				this.#describe(step.at);
				break;
			case 'begin':
				this.#manner = this.#mannerAt(step.at);
				break;
			case 'wake':
				this.#command = undefined;
				break;
			case 'retry':
				this.#answerCommand(step);
				break;
			case 'end':
				this.#command = undefined;
				this.#moveOn(step);
				break;
		}
		super.read(step);
		if (action.type === 'todos') this.refocus(step);
		if (action.type === 'result' && this.turn.calls.length === 0) this.#moveOn(step);
	}

	/** Takes what a pid file says. A session that was resumed may have had several processes. */
	observe(row: Row, {pid, status}: ProcessState): void {
		if (status === 'gone') {
			this.#pids.delete(pid);
			if (this.#pids.size === 0) this.#exit(row);
			return;
		}
		const isBlocked = status === 'permission' || status === 'input';
		this.#pids.add(pid);
		this.#hasStatus = status !== 'unknown';
		this.#isBusy = status === 'busy';
		this.#runCommand(row);
		this.#setBlock(row, isBlocked ? (this.block ?? {row, reason: status}) : undefined);
		// A turn that is cancelled before its first answer leaves no line.
		if (status === 'idle' && this.turn.calls.length === 0) this.stop(row, 'finished');
		this.team.update(row);
	}

	/** Puts the current run on the branch and the item that the session is now on. */
	refocus({at}: Row): void {
		this.ownPost.move(at, sprintOf(this.#thread, this.#folder), this.checklist.currentOf(this.id));
	}

	protected override get doing(): string | undefined {
		return super.doing ?? (this.#hasExited ? 'exited' : undefined);
	}

	protected list({at}: Row): AgentHistory {
		this.#hasExited = false;
		if (this.history) return this.history;
		this.history = this.project.timeline.agent(this.id, at);
		this.history.logsSteps = true;
		this.#describe(at);
		return this.history;
	}

	protected override respond(row: Row, message: Digest, mayEnd: boolean): void {
		this.#answerCommand(row);
		this.#manner = undefined;
		if (this.turn.isNew(message)) this.#moveOn(row);
		super.respond(row, message, mayEnd);
	}

	#prompt(row: Row, isQueued: boolean): void {
		const manner = this.#manner ?? this.#mannerAt(row.at);
		this.#manner = undefined;
		this.#command = undefined;
		if (!isQueued) {
			this.dropCalls(row);
			this.#moveOn(row);
		}
		// A prompt is no progress: in mid-turn it leaves the silence as it is.
		if (!this.turn.isBusy(row.at)) this.begin(row, isQueued);
		this.#deliver(row, row.at, 'prompt', manner);
	}

	#runCommand(row: Row): void {
		if (!this.#isBusy || !this.#command || this.turn.isOn(row.at)) return;
		this.begin(row, true);
		this.#isCommandRunning = true;
	}

	#answerCommand(row: Row): void {
		const command = this.#command;
		if (!command) return;
		const manner = this.#mannerAt(row.at);
		this.#command = undefined;
		if (!this.#isCommandRunning || !this.turn.isOn(row.at)) this.begin(row);
		this.#isCommandRunning = false;
		this.#deliver(command, row.at, 'command', manner);
	}

	#mannerAt(at: number): NudgeManner {
		const intervenes = this.turn.isBusy(at) || this.turn.ending === 'interrupted';
		return intervenes ? 'intervention' : 'follow-up';
	}

	/** The first prompt commissions the session, and each later one is a nudge. */
	#deliver(origin: Row, from: number, kind: string, outcome: NudgeManner): void {
		const {nudges, deliveries} = this.project.timeline.tables;
		const subject = this.post.subject();
		if (this.#isCommissioned) nudges.addPoint(origin.at, {subject, origin, from, kind, outcome});
		else {
			const to = {peer: this.id, sprint: subject.sprint};
			deliveries.addPoint(origin.at, {subject: to, origin, from, kind: commission});
		}
		this.#isCommissioned = true;
	}

	#exit(row: Row): void {
		if (this.turn.isBusy(row.at)) this.gauges.mark(row, 'event', 'lost its process in mid-turn');
		this.team.stop(row, 'process gone');
		this.stop(row, this.turn.isBusy(row.at) ? 'process gone' : 'finished');
		this.gauges.clear(row.at);
		this.block = undefined;
		this.#command = undefined;
		this.#hasStatus = false;
		this.#isBusy = false;
		this.#hasExited = true;
	}

	/** The session has got past what it waited for, unless that was on behalf of a sub-agent. */
	#moveOn(row: Row): void {
		if (this.block && !this.team.hasPendingCall) this.#setBlock(row, undefined);
	}

	#setBlock(row: Row, block: Block | undefined): void {
		if (block === this.block) return;
		this.block = block;
		if (block) this.list(row);
		this.team.update(row);
	}

	#describe(at: number): void {
		const {history, id, project} = this;
		if (!history) return;
		const {family, branch} = this.#thread;
		const name = this.#worktree ?? this.post.subject().sprint ?? family;
		const details = detailsOf({Session: id, Folder: this.#folder, Branch: branch});
		history.describe(at, {family, title: this.#title, transient: true, details});
		project.names.give(at, name, {id, history});
		this.stallLimit = stallLimit(project.rules, 'steps', id, name);
	}
}

function sprintOf({branch}: Thread, folder: string | undefined): string | undefined {
	// With no branch checked out, git gives the name HEAD.
	return branch && branch !== 'HEAD' ? branch : folder && (path.basename(folder) || folder);
}
