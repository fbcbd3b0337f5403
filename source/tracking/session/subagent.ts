import {type Digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {describeAgent, programWord} from '../../timeline/agent-history.ts';
import type {Spawned} from '../../timeline/session-timeline.ts';
import {shortId} from '../../timeline/short-id.ts';
import {detailsOf, type SourceFile, startOfTime} from '../../timeline/vocabulary.ts';
import {Agent} from '../agent/agent.ts';
import type {Ending, LogRow, Spawn, SubagentFacts, Thread, TrackingEvent} from '../events.ts';

export type SpawnCall = {readonly id: Digest; readonly spawn: Spawn; readonly caller: Agent};

export class Subagent extends Agent {
	readonly isDrivenByPerson = false;
	facts: SubagentFacts;
	/** The call that spawned it, once that is known. */
	spawnedBy: SpawnCall | undefined;
	private thread: Thread;
	/** The file that has its events. Missing while it is known only from its parent's call. */
	private file: SourceFile | undefined;
	private stoppedAt = startOfTime;

	constructor(parent: Agent, facts: SubagentFacts, thread: Thread) {
		const {sprint} = parent.root.recorder.subject;
		super(parent.writer, {agent: facts.id, work: shortId(facts.id), sprint}, parent);
		this.facts = facts;
		this.thread = thread;
	}

	/** A teammate may have a session, and so a process, of its own. */
	get processOwner(): Agent {
		const hasOwn = this.thread.teammate && this.thread.session === this.id;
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

	get spawned(): Spawned {
		const call = this.spawnedBy?.id ?? noDigest;
		return {id: this.id, call, role: this.role, hasSteps: this.canStall};
	}

	override read(event: TrackingEvent): void {
		const {action, thread} = event;
		const {type} = action;
		// Its own file says more of it than the copies of its lines in its parent's.
		const saysMore = this.facts.kind === 'unconfirmed' && thread.subagent?.kind !== 'unconfirmed';
		const namesRole = this.role === undefined && thread.subagent?.role !== undefined;
		const showsOwnLog = this.facts.hasNoLog && !thread.subagent?.hasNoLog;
		if (!this.file || saysMore || namesRole || showsOwnLog) this.adoptFile(event);
		// Its last line may be dated a moment after its parent's word that it has ended.
		const isTrailing = !this.turn.isOn && event.at - this.stoppedAt < second;
		if (!this.isAgent || (isTrailing && (type === 'output' || type === 'call'))) return;
		if (type !== 'brief') super.read(event);
		// A brief that names its call is the parent's copy, which may come after the run is over.
		else if (action.call === undefined || this.turn.phase === 'new') this.start(event);
	}

	start(row: LogRow): void {
		this.apply(row, 'prompt');
	}

	link(row: LogRow, call: SpawnCall): void {
		const wasAgent = this.isAgent;
		this.spawnedBy = call;
		this.parent?.machine.children.all.delete(this.machine);
		if (!isWithin(call.caller, this)) this.parent = call.caller;
		this.describe(row.at);
		if (!wasAgent && this.file) this.start(row);
	}

	override stop(row: LogRow, ending: Ending): void {
		if (!this.turn.isOn) return;
		this.stoppedAt = row.at;
		this.findings.clear(row.at);
		super.stop(row, ending);
	}

	protected list(row: LogRow): AgentHistory {
		if (this.history) return this.history;
		const {at} = row;
		this.history = this.writer.agent(this.id, at);
		this.history.logsSteps = !this.facts.hasNoLog;
		this.describe(at);
		return this.history;
	}

	protected override recordActivity(row: LogRow): void {
		super.recordActivity(row);
		this.root.checklist.keepAlive(row);
	}

	private get role(): string | undefined {
		return this.spawnedBy?.spawn.role ?? this.facts.role;
	}

	private adoptFile({at, thread, file}: TrackingEvent): void {
		this.file = file;
		this.thread = thread;
		this.facts = thread.subagent ?? this.facts;
		if (this.history) this.history.logsSteps ||= !this.facts.hasNoLog;
		this.canStall = true;
		this.describe(at);
	}

	private describe(at: number): void {
		const {history, id, name, recorder, parent} = this;
		const role = this.role;
		recorder.title = this.spawnedBy?.spawn.title ?? this.facts.title;
		if (!history) return;
		const {program, folder, telemetry, isHeadless} = this.thread;
		// An unconfirmed one may have no file but its parent's.
		const hasOwnFile = this.facts.kind !== 'unconfirmed' && !this.facts.hasNoLog;
		const file = hasOwnFile ? this.file?.path : undefined;
		const label = name ?? role ?? shortId(id);
		describeAgent(history, at, {
			label,
			untitledLabel: label,
			title: recorder.title,
			family: programWord(program),
			program,
			parent: parent?.id,
			transient: true,
			isHeadless: isHeadless || undefined,
			session: file === undefined || telemetry ? undefined : {id, folder, file},
			details: detailsOf({'Sub-agent': id, Type: role}),
		});
	}
}

/** A damaged log may say that an agent spawned itself, or one of those above it. */
const isWithin = (agent: Agent | undefined, top: Agent): boolean =>
	agent !== undefined && (agent === top || isWithin(agent.parent, top));
