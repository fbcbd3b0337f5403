// A session with its sub-agents, teammates and workflows: how their events affect each other.

import {noDigest} from '../../store/digest.ts';
import {getOrCreate} from '../../store/maps.ts';
import {givenUpAfter} from '../../timeline/vocabulary.ts';
import type {Agent} from '../agent/agent.ts';
import type {
	Action,
	Ending,
	LogRow,
	Result,
	SubagentFacts,
	Thread,
	TrackingEvent,
} from '../events.ts';
import {awaitsAnswer} from '../machine/run-state.ts';
import type {RunsUntil} from '../machine/running-children.ts';
import {Hindsight} from './hindsight.ts';
import type {Session} from './session.ts';
import {shareSessionWait} from './shared-wait.ts';
import {type OpenSpawn, Spawns} from './spawns.ts';
import {Subagent} from './subagent.ts';

type Workflow = {
	readonly run: string | undefined;
	readonly launchedAt: number;
	runsUntil: RunsUntil;
};

const showsCallsReturned = new Set<Action['type']>(['result', 'output', 'end', 'prompt']);

export class SessionTree {
	readonly session: Session;
	private readonly subagents = new Map<string, Subagent>();
	private readonly byName = new Map<string, Subagent>();
	private readonly spawns = new Spawns();
	/** The running sub-agents that end with a call of their parent's, and are tied to none. */
	private readonly inUnknownCall = new Set<Subagent>();
	private readonly hindsight = new Hindsight();
	/** By the id of the task that stands for each. */
	private readonly workflows = new Map<string, Workflow>();
	/** The agents that the current event has changed. */
	private changed: Agent[] = [];

	constructor(session: Session) {
		this.session = session;
	}

	/** A teammate that has written several files is listed once. */
	get allSubagents(): Subagent[] {
		return [...new Set(this.subagents.values())];
	}

	subagent(facts: SubagentFacts, parent: Agent, thread: Thread): Subagent {
		const name = facts.kind === 'teammate' ? facts.name : undefined;
		return getOrCreate(this.subagents, facts.id, () => {
			const known = name === undefined ? undefined : this.byName.get(name);
			const subagent = known ?? new Subagent(parent, facts, thread);
			if (name !== undefined) this.byName.set(name, subagent);
			return subagent;
		});
	}

	read(agent: Agent, given: TrackingEvent): void {
		const event = this.beginChange(agent, given);
		if (agent instanceof Subagent && !agent.spawnedBy) this.findSpawn(agent, event);
		this.hindsight.read(agent, event);
		agent.read(event);
		const {action, at} = event;
		if (action.type === 'call' && action.spawn) {
			const {call: id, spawn} = action;
			const call = {id, spawn, caller: agent, child: undefined, isLaunched: false};
			const child = this.spawns.add(call);
			if (child) this.link(event, child, call);
		} else if (action.type === 'result') this.readResult(agent, event, action);
		else if (action.type === 'background-ended') this.endTask(event, action.task, action.ending);
		else if (action.type === 'end' && action.agentsRunning === 0) {
			const own = this.runningIn(agent).filter(({facts}) => facts.kind !== 'teammate');
			for (const each of own) each.stop(this.beginChange(each, event), 'finished');
			if (agent === this.session) this.endWorkflows(at);
		} else if (action.type === 'close') this.close(agent, event, 'process gone');
		else if (action.type === 'task') {
			const owner = action.owner && this.resolve(action.owner, action.isForLead)?.id;
			this.session.checklist.change(event, action, agent.recorder.subject, owner);
			this.refocus(event);
		} else if (action.type === 'message') {
			const peer = this.resolve(action.to, action.isForLead)?.id ?? action.to;
			const subject = {...agent.recorder.subject, peer};
			const {deliveries} = agent.writer.tables;
			deliveries.addPoint(at, {subject, origin: event, kind: 'message'});
		}
		this.dropAbandonedSpawns(event);
		this.endWithUnknownCall(agent, event);
	}

	/**
	 * To be called before any change to an agent. It moves the agent's clock to the row, which may
	 * end its turn, and marks it for `update`. Returns the row at the agent's own time.
	 */
	beginChange<R extends LogRow>(agent: Agent, row: R): R {
		if (!this.changed.includes(agent)) this.changed.push(agent);
		return agent.machine.advanceTo(row);
	}

	/** The sub-agents that are in a turn, and run in the agent's process. */
	runningIn(owner: Agent): Subagent[] {
		return this.allSubagents.filter(
			(each) => each.turn.isOn && each !== owner && each.processOwner === owner,
		);
	}

	/** The agent's session or process has ended, and with it all that ran there. */
	close(agent: Agent, row: LogRow, ending: Ending): void {
		agent.close(this.beginChange(agent, row), ending);
		for (const each of this.runningIn(agent)) each.stop(this.beginChange(each, row), ending);
		if (agent === this.session) this.endWorkflows(row.at);
	}

	/** Ends the sub-agents and workflows that have been silent since before that time. */
	stopOlderThan(row: LogRow, time: number): void {
		this.stopAll(row, 'process gone', ({turn}) => (turn.lastProgress?.at ?? time) < time);
		this.endWorkflows(row.at, ({launchedAt}) => launchedAt < time);
	}

	/** Forecasts anew for each agent that has changed, and for those that depend on it. */
	update(row: LogRow, isEvidence = true): void {
		let shared: Agent | undefined;
		for (const {processOwner: owner} of this.changed) {
			if (owner === shared || !awaitsAnswer(owner.process)) continue;
			const running = this.runningIn(owner);
			for (const each of running) this.beginChange(each, row);
			shareSessionWait(owner, running);
			shared = owner;
		}
		for (const agent of this.changed) {
			for (let each: Agent | undefined = agent; each; each = each.parent) {
				each.update(each.machine.advanceTo(row), isEvidence);
			}
		}
		this.changed = [];
		this.hindsight.write();
	}

	/** The agent that others mean by a name or an id. */
	private resolve(name: string, isLead = false): Agent | undefined {
		if (isLead) return this.session;
		return this.byName.get(name) ?? this.subagents.get(name);
	}

	private findSpawn(child: Subagent, event: TrackingEvent): void {
		const {action} = event;
		if (child.facts.workflow !== undefined) return;
		let call: OpenSpawn | undefined;
		if (action.type === 'brief') call = this.spawns.matchBrief(child, action.text, action.call);
		else if (action.type === 'output' || action.type === 'call') {
			call = this.spawns.matchOldest(child);
		} else if (child.processOwner === child) {
			call = this.spawns.matchBrief(child, noDigest, undefined);
		}
		if (call) this.link(event, child, call);
		else if (action.type === 'brief' && child.facts.kind === 'agent' && !child.history) {
			const [first] = child.parent?.turn.calls ?? [];
			if (!first) return;
			first.startedAt ??= event.at;
			first.hasSubagent = true;
		}
	}

	private link(row: LogRow, child: Subagent, call: OpenSpawn): void {
		if (child.parent) this.beginChange(child.parent, row);
		call.child = child;
		if (call.isLaunched) this.spawns.open.delete(call.id);
		child.link(this.beginChange(child, row), call);
		const {name} = call.spawn;
		if (!name) return;
		this.byName.set(name, child);
		this.session.checklist.assign(row, name, child.id);
		this.refocus(row);
	}

	private refocus(row: LogRow): void {
		this.beginChange(this.session, row);
		this.session.refocus();
	}

	private readResult(caller: Agent, event: TrackingEvent, result: Result): void {
		const {launch} = result;
		const call = this.spawns.open.get(result.call);
		if (launch?.kind === 'workflow') {
			const runsUntil = {at: event.at + givenUpAfter, isLost: true};
			const workflow = {run: launch.run, launchedAt: event.at, runsUntil};
			this.workflows.set(launch.task, workflow);
			caller.machine.children.all.add(workflow);
		}
		if (call && !call.child && launch?.kind === 'teammate') {
			call.isLaunched = true;
			return;
		}
		this.spawns.open.delete(result.call);
		const child =
			result.child && (call || this.subagents.has(result.child))
				? this.subagent({id: result.child, kind: 'agent'}, caller, event.thread)
				: call?.child;
		if (!child) return;
		const row = this.beginChange(child, event);
		if (call && !child.spawnedBy) this.link(row, child, call);
		if (!child.history) child.start(row);
		if (!launch) child.stop(row, result.failure ? 'interrupted' : 'finished');
	}

	/** A sub-agent in the foreground ends with the call that waits for it. */
	private dropAbandonedSpawns(row: LogRow): void {
		for (const {id, caller, child, isLaunched} of this.spawns.open.values()) {
			if (isLaunched || caller.turn.findCall(id)) continue;
			this.spawns.open.delete(id);
			child?.stop(this.beginChange(child, row), 'interrupted');
		}
	}

	/** Whichever call it was, it has returned once the parent goes on with no call pending. */
	private endWithUnknownCall(agent: Agent, event: TrackingEvent): void {
		const {type} = event.action;
		if (agent instanceof Subagent && agent.facts.endsWithCall) this.inUnknownCall.add(agent);
		if (!showsCallsReturned.has(type) || agent.turn.calls.length > 0) return;
		for (const child of this.inUnknownCall) {
			if (child.parent !== agent) continue;
			this.inUnknownCall.delete(child);
			if (child.spawnedBy) continue;
			const hasReturned = type === 'result' || type === 'output';
			child.stop(this.beginChange(child, event), hasReturned ? 'finished' : 'interrupted');
		}
	}

	private endTask(row: LogRow, task: string, ending: Ending): void {
		const workflow = this.workflows.get(task);
		const subagent = this.subagents.get(task);
		if (subagent) subagent.stop(this.beginChange(subagent, row), ending);
		if (!workflow) return;
		this.endWorkflows(row.at, (each) => each === workflow);
		if (workflow.run) this.stopAll(row, ending, ({facts}) => facts.workflow === workflow.run);
	}

	private stopAll(row: LogRow, ending: Ending, test: (subagent: Subagent) => boolean): void {
		for (const each of this.runningIn(this.session).filter(test)) {
			each.stop(this.beginChange(each, row), ending);
		}
	}

	private endWorkflows(at: number, test: (workflow: Workflow) => boolean = () => true): void {
		for (const [task, workflow] of this.workflows) {
			if (!test(workflow)) continue;
			workflow.runsUntil = {at, isLost: false};
			this.workflows.delete(task);
		}
	}
}
