import type {AgentHistory} from '../../crew/agent-history.ts';
import {always, detailsOf, type WorkId} from '../../crew/facts.ts';
import {stallLimit} from '../../sentinel/rules.ts';
import {digest, noDigest} from '../../store/digest.ts';
import {minute, second} from '../../text/duration.ts';
import type {Row} from '../format.ts';
import type {Delegations, Host} from '../shared/delegations.ts';
import {shortId} from './names.ts';
import type {Session} from './session.ts';
import type {Ending, Step, Subagent} from './steps.ts';
import type {SpawnCall, Team} from './team.ts';
import type {Block} from './turn.ts';
import {Worker} from './worker.ts';

/** A sub-agent. */
export class Child extends Worker {
	/** Longer than a session's, because its parent nearly always reports its end. */
	readonly grace = 2 * minute;
	readonly isSubagent = true;
	readonly isDrivenByPerson = false;
	readonly session: Session;
	/** The call that spawned it, once that is known. */
	spawnedBy: SpawnCall | undefined;
	brief = noDigest;
	#parent: Worker;
	#facts: Subagent;
	#start: number | undefined;
	#stoppedAt = always;
	/** Its own steps are being read, not only what its parent says of it. */
	#isFollowed = false;
	#host: Host | undefined;
	#hostedWork: WorkId | undefined;
	readonly #delegations: Delegations;

	constructor(session: Session, parent: Worker, facts: Subagent, delegations: Delegations) {
		const {sprint} = session.post.subject();
		super(session.project, {agent: facts.id, work: shortId(facts.id), sprint});
		this.session = session;
		this.#parent = parent;
		this.#facts = facts;
		this.#delegations = delegations;
	}

	get team(): Team {
		return this.session.team;
	}

	get block(): Block | undefined {
		return this.session.block;
	}

	get mayHidePrompt(): boolean {
		return this.session.mayHidePrompt;
	}

	/** Whether it is an agent, and not the tool's own housekeeping. */
	get isAgent(): boolean {
		return this.#facts.standing === 'agent' || this.spawnedBy !== undefined;
	}

	get name(): string | undefined {
		return this.spawnedBy?.spawn.name ?? this.#facts.name;
	}

	override read(step: Step): void {
		const {action, thread} = step;
		if (!this.#isFollowed) this.#follow(step, thread.subagent ?? this.#facts);
		if (action.type === 'brief') {
			this.brief = action.brief;
			this.team.match(step, this, false);
		} else if (action.type === 'output' || action.type === 'call') {
			// Its last line may be dated a moment after its parent's word that it has ended.
			if (this.turn.ending && step.at - this.#stoppedAt < second) return;
			this.team.match(step, this, true);
		}
		if (!this.isAgent) return;
		if (action.type === 'brief') this.start(step);
		else super.read(step);
	}

	start(row: Row): void {
		if (!this.turn.isBusy(row.at)) this.begin(row);
	}

	link(row: Row, call: SpawnCall): void {
		const wasAgent = this.isAgent;
		this.spawnedBy = call;
		this.#parent = call.caller;
		this.#describe(row.at);
		if (!wasAgent && this.#isFollowed) this.start(row);
		this.seekHost(row);
	}

	override stop(row: Row, ending: Ending): void {
		if (this.turn.isOn(row.at)) {
			this.#stoppedAt = row.at;
			this.gauges.clear(row.at);
		}
		super.stop(row, ending);
	}

	/** Looks whether a harness logs this run too, or has learned more of it. */
	seekHost(row: Row): void {
		if (this.#start === undefined) return;
		const {at} = row;
		const host = this.#host ?? this.#claim(this.#start, at);
		if (!host) return;
		if (!this.#host) this.#moveTo(at, host);
		if (!host.isRunning(at)) this.stop(row, 'finished');
		const {work} = host.subject();
		if (work === this.#hostedWork || !this.history) return;
		this.#hostedWork = work;
		this.gauges.move(at, this.post, this.history);
	}

	protected list(row: Row): AgentHistory {
		if (this.history) return this.history;
		const {at} = row;
		this.#start = at;
		this.seekHost(row);
		this.history ??= this.project.timeline.agent(this.id, at);
		this.history.logsSteps = true;
		this.#describe(at);
		return this.history;
	}

	protected override sign(row: Row): void {
		super.sign(row);
		this.session.checklist.keepAlive(row.at);
	}

	get #role(): string | undefined {
		return this.spawnedBy?.spawn.role ?? this.#facts.role;
	}

	#follow({at}: Row, facts: Subagent): void {
		this.#isFollowed = true;
		this.#facts = facts;
		this.#host?.follow(at);
		this.#describe(at);
	}

	#claim(start: number, at: number): Host | undefined {
		const delegate = {
			session: this.session.id,
			call: this.spawnedBy?.id ?? noDigest,
			agent: digest(this.id),
			role: this.#role,
			start,
			isFollowed: this.#isFollowed,
		};
		return this.#delegations.claim(delegate, at);
	}

	#moveTo(at: number, host: Host): void {
		const role = host.subject().agent as string;
		const isOn = this.turn.isOn(at);
		const hasEnded = !isOn && this.history !== undefined;
		// A harness has one run for a spawn, however often the agent is resumed.
		const post = {...host, begin() {}};
		if (isOn) this.turn.retract(at);
		this.turn.flush();
		if (this.history) this.ownPost.vacate(at, post);
		this.#host = host;
		this.post = post;
		this.history = host.timeline.agent(role, at);
		this.history.logsSteps = true;
		host.timeline.aliases.set(this.id, role);
		if (isOn && host.isRunning(at)) this.turn.restate(at);
		else if (hasEnded && host.isRunning(at)) host.setEnd(at, at, 'finished');
	}

	#describe(at: number): void {
		const {history, id, name, project} = this;
		const role = this.#role;
		const hostRole = this.#host?.subject().agent;
		if (this.#isFollowed) {
			this.stallLimit = stallLimit(project.rules, 'steps', id, name, hostRole, role);
		}
		if (this.#host) return;
		const title = this.spawnedBy?.spawn.title ?? this.#facts.title;
		this.ownPost.entitle(at, title);
		if (!history) return;
		history.describe(at, {
			title,
			family: this.session.family,
			parent: this.#parent.post.timeline === project.timeline ? this.#parent.id : this.session.id,
			transient: true,
			details: detailsOf({'Sub-agent': id, Type: role}),
		});
		project.names.give(at, name ?? role ?? shortId(id), {id, history});
	}
}
