import {stallLimit} from '../../sentinel/rules.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {detailsOf, type SourceFile, startOfTime, type WorkId} from '../../timeline/vocabulary.ts';
import {Agent} from '../agent/agent.ts';
import type {Delegations, Host} from '../delegations.ts';
import type {Ending, Row, Spawn, SubagentFacts, Thread, TrackingEvent} from '../events.ts';
import {shortId} from '../names.ts';
import {familyOf} from './session.ts';

export type SpawnCall = {readonly id: Digest; readonly spawn: Spawn; readonly caller: Agent};

export class Subagent extends Agent {
	readonly isDrivenByPerson = false;
	facts: SubagentFacts;
	/** The call that spawned it, once that is known. */
	spawnedBy: SpawnCall | undefined;
	#thread: Thread;
	/** The file that has its events. Missing while it is known only from its parent's call. */
	#file: SourceFile | undefined;
	#start: number | undefined;
	#stoppedAt = startOfTime;
	#hostedWork: WorkId | undefined;
	readonly #delegations: Delegations;

	constructor(parent: Agent, facts: SubagentFacts, thread: Thread, delegations: Delegations) {
		const {sprint} = parent.root.recorder.ownSubject;
		super(parent.project, {agent: facts.id, work: shortId(facts.id), sprint}, parent);
		this.facts = facts;
		this.#thread = thread;
		this.#delegations = delegations;
	}

	/** A teammate may have a session, and so a process, of its own. */
	get processOwner(): Agent {
		const hasOwn = this.#thread.teammate && this.#thread.session === this.id;
		return hasOwn || !this.parent ? this : this.parent.processOwner;
	}

	/** Whether it is an agent, and not the program's own housekeeping. */
	get isAgent(): boolean {
		const {kind} = this.facts;
		return kind === 'agent' || kind === 'teammate' || this.spawnedBy !== undefined;
	}

	get name(): string | undefined {
		return this.spawnedBy?.spawn.name ?? this.facts.name;
	}

	override read(event: TrackingEvent): void {
		const {action, thread} = event;
		const {type} = action;
		// Its own file says more of it than the copies of its lines in its parent's.
		const saysMore = this.facts.kind === 'unconfirmed' && thread.subagent?.kind !== 'unconfirmed';
		const namesRole = this.#role === undefined && thread.subagent?.role !== undefined;
		const showsOwnLog = this.facts.hasNoLog && !thread.subagent?.hasNoLog;
		if (!this.#file || saysMore || namesRole || showsOwnLog) this.#adoptFile(event);
		// Its last line may be dated a moment after its parent's word that it has ended.
		const isTrailing = !this.turn.isOn && event.at - this.#stoppedAt < second;
		if (!this.isAgent || (isTrailing && (type === 'output' || type === 'call'))) return;
		if (type !== 'brief') super.read(event);
		// A brief that names its call is the parent's copy, which may come after the run is over.
		else if (action.call === undefined || this.turn.phase === 'new') this.start(event);
	}

	start(row: Row): void {
		this.apply(row, 'prompt');
	}

	link(row: Row, call: SpawnCall): void {
		const wasAgent = this.isAgent;
		this.spawnedBy = call;
		this.parent?.machine.children.delete(this.machine);
		if (!isWithin(call.caller, this)) this.parent = call.caller;
		this.#describe(row.at);
		if (!wasAgent && this.#file) this.start(row);
		this.seekHost(row);
	}

	override stop(row: Row, ending: Ending): void {
		if (!this.turn.isOn) return;
		this.#stoppedAt = row.at;
		this.findings.clear(row.at);
		super.stop(row, ending);
	}

	/** Looks whether a harness logs this run too, or has learned more of it. */
	seekHost(row: Row): void {
		if (this.#start === undefined) return;
		const {at} = row;
		const {recorder} = this;
		const {timeline} = recorder;
		const host = recorder.host ?? this.#claim(this.#start, at);
		if (!host) return;
		if (!recorder.host) this.#moveTo(at, host);
		if (!host.isRunning(at)) this.stop(row, 'finished');
		const {work} = host.subject();
		if (work === this.#hostedWork || !this.history) return;
		this.#hostedWork = work;
		this.usage.move(at, timeline, this.history);
	}

	protected list(row: Row): AgentHistory {
		if (this.history) return this.history;
		const {at} = row;
		this.#start = at;
		this.seekHost(row);
		this.history ??= this.project.timeline.agent(this.id, at);
		this.history.logsSteps = !this.facts.hasNoLog;
		this.#describe(at);
		return this.history;
	}

	protected override recordActivity(row: Row): void {
		super.recordActivity(row);
		this.root.checklist.keepAlive(row);
	}

	get #role(): string | undefined {
		return this.spawnedBy?.spawn.role ?? this.facts.role;
	}

	#adoptFile({at, thread, file}: TrackingEvent): void {
		this.#file = file;
		this.#thread = thread;
		this.facts = thread.subagent ?? this.facts;
		if (this.history) this.history.logsSteps ||= !this.facts.hasNoLog;
		this.recorder.host?.follow(at);
		this.#describe(at);
	}

	#claim(start: number, at: number): Host | undefined {
		const delegate = {
			session: this.root.id,
			call: this.spawnedBy?.id ?? noDigest,
			agent: digest(this.id),
			role: this.#role,
			start,
			isFollowed: this.#file !== undefined,
		};
		return this.#delegations.claim(delegate, at);
	}

	#moveTo(at: number, host: Host): void {
		const role = host.subject().agent as string;
		this.findings.follow(at, () => this.recorder.moveTo(at, host));
		this.history = host.timeline.agent(role, at);
		this.history.logsSteps = true;
		host.timeline.aliases.set(this.id, role);
	}

	#describe(at: number): void {
		const {history, id, name, project, recorder, parent} = this;
		const role = this.#role;
		if (this.#file) {
			const hostRole = recorder.host?.subject().agent;
			const detail = this.facts.hasNoLog ? 'runs' : 'steps';
			this.stallLimit = stallLimit(project.rules, detail, id, name, hostRole, role);
		}
		if (!project.rules.withoutTitles)
			recorder.title = this.spawnedBy?.spawn.title ?? this.facts.title;
		if (!history || recorder.host) return;
		const {program, folder, telemetry, isHeadless = false} = this.#thread;
		// An unconfirmed one may have no file but its parent's.
		const hasOwnFile = this.facts.kind !== 'unconfirmed' && !this.facts.hasNoLog;
		const file = hasOwnFile ? this.#file?.path : undefined;
		history.describe(at, {
			title: recorder.title,
			family: familyOf(program),
			program,
			parent: parent?.recorder.host ? this.root.id : parent?.id,
			transient: true,
			session: file === undefined || telemetry ? undefined : {id, folder, file, isHeadless},
			details: detailsOf({'Sub-agent': id, Type: role}),
		});
		for (const names of [project.names, project.untitledNames]) {
			names.give(at, name ?? role ?? shortId(id), id, history);
		}
	}
}

/** A damaged log may say that an agent spawned itself, or one of those above it. */
const isWithin = (agent: Agent | undefined, top: Agent): boolean =>
	agent !== undefined && (agent === top || isWithin(agent.parent, top));
