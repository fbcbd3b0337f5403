import type {AgentHistory} from '../crew/agent-history.ts';
import {always, type Subject} from '../crew/facts.ts';
import {noDigest} from '../store/digest.ts';
import {Checklist} from './checklist.ts';
import type {Ending, Result, Row, TrackingEvent} from './events.ts';
import type {Change} from './expected-episode.ts';
import type {Forecast} from './forecast.ts';
import {shortId} from './names.ts';
import type {Project} from './project.ts';
import {Prompts} from './prompts.ts';
import {Recorder} from './recorder.ts';
import {
	expectedEnd,
	isAlive,
	type ProcessState,
	type Situation,
	type SubagentsEnd,
} from './situation.ts';
import {ruleFor} from './states.ts';
import type {Transition, Trigger} from './transitions.ts';
import {lag, type Outcome, Turn} from './turn.ts';
import {UsageTracker} from './usage-tracker.ts';

/** Something that keeps its parent at work: a sub-agent, or a workflow. */
export type Dependent = {readonly runsUntil: SubagentsEnd};

/**
 * A session or a sub-agent. It feeds its events to the state machine, and the machine's forecast
 * to its recorder. Each event takes three calls: `catchUp`, `read`, then `update`.
 */
export abstract class Agent implements Dependent {
	readonly id: string;
	readonly project: Project;
	readonly turn = new Turn();
	readonly recorder: Recorder;
	readonly usage: UsageTracker;
	readonly checklist: Checklist;
	readonly prompts: Prompts;
	parent: Agent | undefined;
	/** Missing until it has done something that makes it an agent worth listing. */
	history: AgentHistory | undefined;
	/** What its own process says. */
	process: ProcessState | undefined;
	/** The time of its latest event. */
	clock = always;
	/** The time of the latest line from its process, its sub-agents' included. */
	lastLineAt = always;
	bypassesPermissions = false;
	/** The session whose reported prompt is in fact this sub-agent's. */
	promptSharedWith: string | undefined;
	runsUntil: SubagentsEnd = {at: always, isLost: false};
	/** The sub-agents and workflows that were running when it last looked. */
	readonly dependents = new Set<Dependent>();
	protected stallLimit: number | undefined;
	#lastDependentEnd: SubagentsEnd = this.runsUntil;
	#forecast: Forecast | undefined;
	#change: Change = {};
	#excusedUntil = always;
	#runStart = always;
	/** The current run was opened by its process or its sub-agents, and has had no turn yet. */
	#isRunEmpty = false;

	constructor(project: Project, subject: Subject & {readonly agent: string}, parent?: Agent) {
		this.id = subject.agent;
		this.project = project;
		this.parent = parent;
		this.recorder = new Recorder(project.timeline, subject);
		this.usage = new UsageTracker(this.recorder, project.rules, parent !== undefined);
		this.checklist = new Checklist(project.timeline, shortId(this.id));
		this.prompts = new Prompts(this.recorder, this.turn, parent !== undefined);
	}

	abstract get isDrivenByPerson(): boolean;

	/** The agent whose process it runs in: itself, or one above it. */
	abstract get processOwner(): Agent;

	/** The session at the top. */
	get root(): Agent {
		return this.parent?.root ?? this;
	}

	/** Applies what silence has implied by the row's time. Returns the row at the agent's own time. */
	catchUp<R extends Row>(given: R): R {
		// A live row may be read out of order, but an agent's own time never runs backward.
		const row = given.at < this.clock ? {...given, at: this.clock} : given;
		this.clock = row.at;
		const {turn} = this;
		const situation = turn.isOn && this.process?.status !== 'busy' ? this.#situation() : undefined;
		const expected = situation && expectedEnd(situation);
		if (expected && expected.knownAt <= row.at) turn.apply(row, 'silence', expected.outcome);
		return row;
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
				this.apply(event, action.joinsTurn ? 'wake' : 'prompt');
				break;
			case 'begin':
				prompts.expect();
				this.apply(event, 'begin');
				break;
			case 'wake':
			case 'plan-handed-over':
				prompts.dropCommand();
				this.apply(event, 'wake');
				break;
			case 'output':
			case 'call':
				this.#answerCommand(event);
				this.#note(
					event,
					turn.respond(event, action.response, 'mayEnd' in action && action.mayEnd),
				);
				if (action.type === 'call') turn.addCall(event, action);
				break;
			case 'result':
				this.#readResult(event, action);
				break;
			case 'progress':
				if (action.call) turn.startCall(event.at, action.call, action.hasReturned);
				this.apply(event, 'progress');
				break;
			case 'retry':
				this.#answerCommand(event);
				this.apply(event, 'retry');
				turn.retrying = action.isRateLimit ? 'rate-limited' : 'retrying';
				break;
			case 'end':
				prompts.dropCommand();
				this.end({...action, row: event, isNews: action.ending !== 'interrupted'});
				break;
			case 'request':
				turn.request ??= {reason: action.reason, row: event};
				break;
			case 'command-ended':
				this.usage.countFailure(event, action.failure, 'shell');
				break;
			case 'permission-mode':
				this.bypassesPermissions = action.isBypassed;
				break;
			case 'todos':
				this.checklist.restate(event, action.todos, this.recorder.ownSubject);
				break;
			case 'model': {
				const {requested, served, effort: requestedEffort} = action;
				this.usage.useModel(event, this.list(event), {requested, served, requestedEffort});
				break;
			}
			default:
				prompts.read(event);
		}
	}

	/** Something outside its own log has ended its turn. */
	stop(row: Row, ending: Ending): void {
		if (!this.turn.isOn) return;
		// A turn that was at its last text has finished, whatever stopped the agent afterwards.
		const outcome =
			this.turn.phase === 'maybeOver' && ending === 'process gone' ? 'finished' : ending;
		this.apply(row, 'abort', {ending: outcome, row, isNews: false});
	}

	/** Its session or its process has ended. `ending` is for a turn that this cuts off. */
	close(row: Row, ending: Ending): void {
		const {turn} = this;
		const isCutOff = turn.phase === 'running';
		if (isCutOff && ending === 'process gone') {
			this.recorder.mark(row, 'event', 'lost its process in mid-turn');
		}
		// If the session is opened again, what its last turn left is old news and no alarm.
		const outcome = {ending: isCutOff ? ending : 'finished', isNews: false} as const;
		this.apply(row, 'close', {...outcome, row: turn.outcome?.row ?? row});
		turn.request = undefined;
		this.prompts.dropCommand();
		this.usage.clear(row.at);
	}

	/** What the next forecast says has held since this time, whatever was guessed meanwhile. */
	correctFrom(since: number): void {
		this.#change = {since};
	}

	/** Forecasts anew, after any change to the agent, its process or its sub-agents. */
	update(row: Row): void {
		const {at} = row;
		const {history, turn} = this;
		if (this.#forecast?.isExcused) this.#excusedUntil = at;
		const situation = this.#situation();
		if (!history || !situation) return;
		const forecast = ruleFor(situation).forecast(situation, at);
		if (forecast.run.end > at && this.runsUntil.at <= at && !turn.isOn) {
			const since = this.process?.status === 'busy' ? this.process.since : at;
			this.#beginRun(at, {...row, at: Math.max(since, this.runsUntil.at)}, true);
		}
		const outcome = this.#change.outcome ?? stallOutcomeOf(turn.outcome?.ending);
		this.recorder.record(at, forecast, {since: this.#change.since, outcome});
		history.doing.set(at, this.#doing(situation, forecast, at));
		this.runsUntil = runsUntil(forecast, this.runsUntil, at);
		if (this.runsUntil.at >= at) this.parent?.dependents.add(this);
		this.#forecast = forecast;
		this.#change = {};
	}

	flush(): void {
		this.recorder.flush();
		this.checklist.flush();
	}

	/** Makes it a listed agent, if it is not one yet. */
	protected abstract list(row: Row): AgentHistory;

	protected apply(row: Row, trigger: Trigger, outcome?: Outcome): Transition['effect'] | undefined {
		const effect = this.turn.apply(row, trigger, outcome);
		this.#note(row, effect, trigger === 'prompt' || trigger === 'begin');
		return effect;
	}

	protected end(outcome: Outcome): void {
		const {row, ending, agentsRunning} = outcome;
		const {turn} = this;
		const hasEnded = this.apply(row, ending === 'finished' ? 'finish' : 'abort', outcome);
		// The line that counts the agents still running follows the one that ends the turn.
		if (turn.outcome && agentsRunning !== undefined)
			turn.outcome = {...turn.outcome, agentsRunning};
		if (!hasEnded || ending === 'finished') return;
		this.list(row);
		if (ending === 'interrupted') this.prompts.markInterrupt(row);
		else if (ending !== 'held') {
			this.recorder.mark(row, 'event', ending === 'failed' ? 'turn failed' : `was ${ending}`);
		}
	}

	/** Notes a sign of life. */
	protected sign(row: Row): void {
		this.list(row).signs.add(row.at);
		this.checklist.keepAlive(row.at);
		this.usage.keepAlive(row.at);
	}

	/** Follows up a transition's effect. `isCommissioned` means that a new piece of work began it. */
	#note(row: Row, effect: Transition['effect'] | undefined, isCommissioned = false): void {
		if (effect !== 'start' && effect !== 'advance') return;
		const {at} = row;
		const isRunOpen = at < this.runsUntil.at;
		this.sign(row);
		if (effect === 'advance') {
			// If the turn had seemed to be over, it was never the person's.
			this.#change = {outcome: 'resumed', since: this.#forecast?.yourTurn?.start};
			return;
		}
		// A new turn that replaces a hung one is no sign that the agent has got going again.
		this.#change = {outcome: 'interrupted'};
		// A run that only waited for its sub-agents goes on when their result wakes it.
		if (!isRunOpen || (isCommissioned && !this.#isRunEmpty)) this.#beginRun(at, row, false);
		this.#isRunEmpty = false;
	}

	#beginRun(at: number, start: Row, isEmpty: boolean): void {
		this.recorder.beginRun(at, start);
		this.#runStart = start.at;
		this.#isRunEmpty = isEmpty;
	}

	#answerCommand(row: Row): void {
		if (this.prompts.answer(row)) this.apply(row, 'prompt');
	}

	#readResult(row: Row, {call: id, failure}: Result): void {
		const call = this.turn.removeCall(row.at, id);
		if (this.turn.phase === 'running') this.prompts.dropCommand();
		if (!this.apply(row, 'result') || failure === undefined) return;
		this.usage.countFailure(row, call ? failure : noDigest, call?.tool);
	}

	#situation(): Situation | undefined {
		const {turn, process, processOwner: owner} = this;
		const last = turn.lastProgress ?? turn.outcome?.row;
		if (!last) return undefined;
		const isGone = owner.process?.status === 'gone' || process?.status === 'gone';
		return {
			turn,
			last,
			process: process?.status === 'unknown' ? undefined : process,
			host: isAlive(process) ? process : owner.process,
			isClosed: isGone || (owner.turn.phase === 'closed' && !isAlive(owner.process)),
			promptSharedWith: this.promptSharedWith,
			subagentsEnd: this.#dependentsEnd(),
			isSubagent: this.parent !== undefined,
			isDrivenByPerson: this.isDrivenByPerson,
			bypassesPermissions: this.bypassesPermissions || owner.bypassesPermissions,
			stallLimit: this.stallLimit,
			excusedUntil: this.#excusedUntil,
			runStart: this.#runStart,
		};
	}

	#dependentsEnd(): SubagentsEnd {
		let latest = this.#lastDependentEnd;
		for (const dependent of this.dependents) {
			const {runsUntil} = dependent;
			if (runsUntil.at > latest.at) latest = runsUntil;
			if (runsUntil.at > this.clock) continue;
			this.dependents.delete(dependent);
			if (runsUntil.at > this.#lastDependentEnd.at) this.#lastDependentEnd = runsUntil;
		}
		return latest;
	}

	#doing({turn, isClosed}: Situation, {run, wait}: Forecast, at: number): string | undefined {
		const ending = turn.outcome?.ending;
		if (isClosed && ending !== 'process gone') return this.parent ? undefined : 'exited';
		if (run.end > at + lag && !ending) return turn.retrying ?? turn.calls[0]?.call.tool;
		if (run.end > at + lag && !wait) return this.dependents.size > 0 ? 'sub-agents' : undefined;
		return ending === 'finished' || ending === 'interrupted' ? undefined : ending;
	}
}

const stallOutcomeOf = (ending: Ending | undefined): string =>
	ending === 'interrupted' ? ending : 'ended';

/** A run that has ended stays ended at that time, whatever later forecasts say of the past. */
function runsUntil({run}: Forecast, before: SubagentsEnd, at: number): SubagentsEnd {
	if (run.end <= at && before.at <= at) return before;
	return {at: Math.max(at, run.end), isLost: run.outcome === 'lost'};
}
