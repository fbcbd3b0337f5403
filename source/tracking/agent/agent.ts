import path from 'node:path';
import {digest, noDigest} from '../../store/digest.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {addTime, setValue} from '../../timeline/series.ts';
import {handOverTakes} from '../../timeline/session-timeline.ts';
import {shortId} from '../../timeline/short-id.ts';
import {type RunOutcome, type Subject, startOfTime} from '../../timeline/vocabulary.ts';
import type {Call, Ending, LogRow, Progress, Result, TrackingEvent, Wait} from '../events.ts';
import type {Forecast} from '../machine/forecast.ts';
import type {DueList} from '../machine/recorder.ts';
import {Recorder} from '../machine/recorder.ts';
import {isAlive, type ProcessState, type RunContext} from '../machine/run-state.ts';
import {StateMachine} from '../machine/state-machine.ts';
import type {Effect, Trigger} from '../machine/transitions.ts';
import {lag, type Outcome, type Turn} from '../machine/turn.ts';
import {AgentFindings} from './agent-findings.ts';
import {CallLog} from './call-log.ts';
import {Checklist} from './checklist.ts';
import {ModelTracker} from './model-tracker.ts';
import {Prompts} from './prompts.ts';
import type {SessionWriter} from './session-writer.ts';

const troubles = new Set<RunOutcome>(['failed', 'rate-limited', 'held', 'process gone']);

/** A session or a sub-agent. It turns its events into triggers for its state machine. */
export abstract class Agent {
	readonly id: string;
	readonly writer: SessionWriter;
	readonly machine: StateMachine;
	readonly turn: Turn;
	readonly recorder: Recorder;
	readonly model: ModelTracker;
	readonly findings: AgentFindings;
	readonly checklist: Checklist;
	readonly prompts: Prompts;
	parent: Agent | undefined;
	/** Missing until it has done something that makes it an agent worth listing. */
	history: AgentHistory | undefined;
	/** What its own process says. */
	process: ProcessState | undefined;
	/** The time of the latest line from its process, its sub-agents' included. */
	lastLineAt = startOfTime;
	/** The session whose reported prompt is in fact this sub-agent's. */
	waitSharedWith: string | undefined;
	/** Its own steps are being read, so its silence tells something. */
	protected canStall = false;
	protected hidesTurnEnds = false;
	private readonly callLog: CallLog;
	private isBypassed = false;

	constructor(writer: SessionWriter, subject: Subject & {readonly agent: string}, parent?: Agent) {
		this.id = subject.agent;
		this.writer = writer;
		this.parent = parent;
		this.recorder = new Recorder(writer.tables, subject, {
			hasErrand: subject.work !== undefined,
		});
		this.machine = new StateMachine(this.recorder);
		this.turn = this.machine.turn;
		this.callLog = new CallLog(this.recorder, this.turn);
		this.model = new ModelTracker(this.recorder);
		this.findings = new AgentFindings(this.recorder, writer.rules);
		this.checklist = new Checklist(writer.work, shortId(this.id));
		this.prompts = new Prompts(this.recorder, this.turn, parent !== undefined);
	}

	abstract get isDrivenByPerson(): boolean;

	/** The agent whose process it runs in: itself, or one above it. */
	abstract get processOwner(): Agent;

	/** The session at the top. */
	get root(): Agent {
		return this.parent?.root ?? this;
	}

	get bypassesPermissions(): boolean {
		return this.isBypassed || this.processOwner.isBypassed;
	}

	/** Whom a finding about it names. That is nobody until it is listed. */
	get listedSubject(): Subject {
		return this.history ? this.recorder.subject : {};
	}

	/** Acts on the events that mean the same for every agent. */
	read(event: TrackingEvent): void {
		const {action} = event;
		const {turn, prompts} = this;
		switch (action.type) {
			case 'prompt':
				prompts.deliver(event, action);
				turn.request = undefined;
				if (!action.joinsTurn) turn.calls = [];
				this.apply(event, action.joinsTurn ? 'wake' : this.triggerOfPrompt(event));
				break;
			case 'begin':
				prompts.expect();
				this.apply(event, 'begin');
				break;
			case 'wake':
				if (action.isPlanHandOver) this.takeOverPlan(event);
				prompts.dropCommand();
				// After a failure or a limit, only an answer shows that the agent can go on.
				if (!turn.isStopped) this.apply(event, 'wake');
				break;
			case 'output':
			case 'call':
				this.answerCommand(event);
				this.noteEffect(
					event,
					turn.respond(event, action.response, 'mayEnd' in action && action.mayEnd),
				);
				if (action.type === 'call') this.readCall(event, action);
				break;
			case 'settling':
				if (turn.phase === 'maybeOver') turn.settling = action;
				break;
			case 'result':
				this.readResult(event, action);
				break;
			case 'progress':
				this.readProgress(event, action);
				break;
			case 'retry':
				this.answerCommand(event);
				this.apply(event, 'retry');
				if (turn.isOn) turn.retrying = action.isRateLimit ? 'rate-limited' : 'retrying';
				break;
			case 'end':
				prompts.dropCommand();
				this.end({...action, row: event, mayAlert: action.ending !== 'interrupted'});
				break;
			case 'wait':
				this.readWait(event, action);
				break;
			case 'todos':
				this.checklist.restate(event, action.todos, this.recorder.subject);
				break;
			case 'agent':
				this.isBypassed = action.bypassesPermissions ?? this.isBypassed;
				if (action.model) this.model.useModel(event, this.list(event), action.model);
				break;
			default:
				prompts.read(event);
		}
	}

	/** Something outside its own log has ended its turn. */
	stop(row: LogRow, ending: Ending): void {
		if (!this.turn.isOn) return;
		// A turn that was at its last text has finished, whatever stopped the agent afterwards.
		const outcome =
			this.turn.phase === 'maybeOver' && ending === 'process gone' ? 'finished' : ending;
		this.apply(row, 'abort', {ending: outcome, row, mayAlert: false});
	}

	/** Its session or its process has ended. `ending` is for a turn that this cuts off. */
	close(row: LogRow, ending: Ending): void {
		const {turn} = this;
		const isCutOff = turn.phase === 'running';
		if (isCutOff && ending === 'process gone') {
			this.recorder.mark(row, 'event', 'lost its process in mid-turn');
		}
		// If the session is opened again, what its last turn left is old news and no alarm.
		const outcome = {ending: isCutOff ? ending : 'finished', mayAlert: false} as const;
		this.apply(row, 'close', {...outcome, row: turn.outcome?.row ?? row});
		turn.request = undefined;
		this.prompts.dropCommand();
		this.findings.clear(row.at);
	}

	/** Its process was not gone after all, so a turn that was cut off goes on. */
	reopen(row: LogRow): void {
		this.process = undefined;
		if (this.turn.outcome?.ending === 'process gone') this.apply(row, 'moreOutput');
	}

	/** Records its state anew. Its parent is to be updated next. */
	update(row: LogRow, isEvidence: boolean): void {
		const {history, machine} = this;
		const forecast = history && machine.update(row, this.circumstances(), isEvidence);
		if (!forecast) return;
		const {sprint} = this.recorder.subject;
		if (sprint && forecast.run.end >= row.at) this.writer.sprint(sprint, row.at);
		this.callLog.update(row.at, forecast.run.end);
		setValue(history.doing, row.at, this.doing(forecast, row.at));
		if (machine.runsUntil.at >= row.at) this.parent?.machine.children.all.add(machine);
	}

	/** Lists the episodes that it has not written yet. */
	listDue(add: DueList): void {
		this.checklist.flush();
		this.recorder.listDue(add);
		this.callLog.listDue(add);
	}

	/** Makes it a listed agent, if it is not one yet. */
	protected abstract list(row: LogRow): AgentHistory;

	protected apply(row: LogRow, trigger: Trigger, outcome?: Outcome): Effect | undefined {
		const effect = this.turn.apply(row, trigger, outcome);
		this.noteEffect(row, effect, trigger === 'prompt' || trigger === 'begin');
		return effect;
	}

	protected end(outcome: Outcome): void {
		const {row, ending, agentsRunning} = outcome;
		const {turn} = this;
		// A line that confirms or repeats how the turn ended does not move its end.
		const known = turn.outcome?.ending === ending ? turn.outcome.row : undefined;
		const trigger = ending === 'finished' ? 'finish' : 'abort';
		const hasEnded = this.apply(row, trigger, {...outcome, row: known ?? row}) && !known;
		// The line that counts the agents still running follows the one that ends the turn.
		if (turn.outcome && agentsRunning !== undefined)
			turn.outcome = {...turn.outcome, agentsRunning};
		if (!hasEnded || ending === 'finished') return;
		this.list(row);
		if (ending === 'interrupted') {
			this.prompts.markInterrupt(row);
			if (turn.lastCall?.waitsFor === 'plan') this.writer.plansLeft.push(row.at);
		} else if (ending !== 'held') {
			this.recorder.mark(row, 'event', ending === 'failed' ? 'turn failed' : `was ${ending}`);
		}
	}

	/** Notes a sign of life. */
	protected recordActivity(row: LogRow): void {
		addTime(this.list(row).signs, row.at);
		this.checklist.keepAlive(row);
		this.findings.keepAlive(row.at);
	}

	private noteEffect(row: LogRow, effect: Effect | undefined, isNewWork = false): void {
		if (effect !== 'start' && effect !== 'advance') return;
		this.recordActivity(row);
		this.machine.noteProgress(row, effect, isNewWork);
	}

	/** A turn that is cancelled before its first answer leaves no line, only the next prompt. */
	private triggerOfPrompt({at}: LogRow): Trigger {
		const {phase, isAnswered, startedAt} = this.turn;
		return phase === 'running' && !isAnswered && at - startedAt > lag ? 'begin' : 'prompt';
	}

	/** With no interrupt of its own just before, the plan was made by another session. */
	private takeOverPlan({at}: LogRow): void {
		if (at - this.prompts.interruptedAt > handOverTakes) this.writer.plansTakenOver.push(at);
		else this.prompts.withdrawInterrupt();
	}

	private answerCommand(row: LogRow): void {
		if (this.prompts.answer(row)) this.apply(row, 'prompt');
	}

	private readProgress(
		row: LogRow,
		{call, hasReturned, command, commandNames, dialog}: Progress,
	): void {
		if (dialog !== undefined && !this.turn.dialogs.close(row.at, dialog)) return;
		if (call) this.turn.startCall(row.at, call, hasReturned);
		if (commandNames) this.callLog.addCommands(commandNames);
		if (command) {
			this.findings.countFailure(row, command.failure, 'shell');
			if (command.failure !== noDigest) this.callLog.noteFailedCommand();
		}
		this.apply(row, 'progress');
	}

	private readWait(row: LogRow, wait: Wait): void {
		const {turn} = this;
		if (wait.dialog === undefined) turn.request ??= {reason: wait.reason, row};
		else {
			// Only an agent at work can ask, whatever its earlier lines implied.
			if (turn.phase !== 'running') this.apply(row, 'moreOutput');
			turn.openDialog(row, wait);
		}
	}

	private readCall(row: LogRow, call: Call): void {
		this.turn.addCall(row, call);
		this.callLog.begin(row, call);
	}

	private readResult(row: TrackingEvent, result: Result): void {
		const {call: id, failure} = result;
		this.callLog.finish(row.at, result);
		const pending = this.turn.findCall(id);
		if (pending && result.decidedBy === 'person') {
			this.prompts.markAnswer(row, pending, result);
			pending.wasAnswered = true;
		}
		const call = this.turn.removeCall(row.at, id);
		// A call that failed or was refused has changed nothing.
		if (call?.changesFiles && !failure) this.noteEdits(row, call);
		if (this.turn.phase === 'running') this.prompts.dropCommand();
		if (!this.apply(row, 'result') || failure === undefined) return;
		this.findings.countFailure(row, call ? failure : noDigest, call?.tool);
	}

	private noteEdits({at, file, line, thread: {folder}}: TrackingEvent, {paths = []}: Call): void {
		const {subject} = this.root.recorder;
		for (const each of paths.filter((one) => folder !== undefined || path.isAbsolute(one))) {
			const changed = path.resolve(folder ?? '/', each);
			this.writer.edits.push({at, file, line, subject, pathId: digest(changed), path: changed});
		}
	}

	private get isClosed(): boolean {
		const {process, turn} = this.processOwner;
		// A living process outranks the log: it has opened the session again.
		return process?.status === 'gone' || (turn.phase === 'closed' && !isAlive(process));
	}

	private circumstances(): RunContext {
		const {process, processOwner: owner} = this;
		return {
			process: isAlive(process) ? process : undefined,
			enclosingProcess: isAlive(process) ? process : owner.process,
			isClosed: this.isClosed,
			waitSharedWith: this.waitSharedWith,
			isSubagent: this.parent !== undefined,
			isDrivenByPerson: this.isDrivenByPerson,
			bypassesPermissions: this.bypassesPermissions,
			hidesTurnEnds: this.hidesTurnEnds,
			stalls: this.canStall ? {limit: this.writer.rules.shortestSilence} : undefined,
			stated: undefined,
		};
	}

	/** A word for the DOING column: the tool in use, or how the last turn went wrong. */
	private doing({run, wait}: Forecast, at: number): string | undefined {
		const {outcome, settling, retrying, calls} = this.turn;
		const ending = (outcome ?? settling)?.ending;
		if (this.isClosed && ending !== 'process gone') return this.parent ? undefined : 'exited';
		const goesOn = run.end > at + lag;
		if (goesOn && !ending) return retrying ?? calls[0]?.call.tool;
		if (goesOn && !wait) return this.machine.children.all.size > 0 ? 'sub-agents' : undefined;
		return ending && troubles.has(ending) ? ending : undefined;
	}
}
