// The entrance for coding agents: hands each event, once, to the agent that it belongs to.
import path from 'node:path';
import {type Cost, exactCost} from '../../pricing/cost.ts';
import {Pricer} from '../../pricing/pricer.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/collections.ts';
import {type Digest, DigestMap} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Checkout, SourceFile} from '../../timeline/vocabulary.ts';
import {AccountLimits} from '../account-limits.ts';
import type {Agent} from '../agent/agent.ts';
import type {Budget} from '../budget.ts';
import type {Delegations} from '../delegations.ts';
import {EditCollisions} from '../edit-collisions.ts';
import type {
	LimitReading,
	Naming,
	Row,
	Thread,
	TrackingEvent,
	Usage,
	UsageChange,
} from '../events.ts';
import {Ledger} from '../ledger.ts';
import {Names} from '../names.ts';
import type {ProcessReport} from '../process-report.ts';
import type {Project} from '../project.ts';
import {applyReport, revive} from './process-facts.ts';
import {Responses} from './responses.ts';
import {branchOf, Session} from './session.ts';
import {SessionTree} from './session-tree.ts';
import {Subagent} from './subagent.ts';

export type TrackerContext = {
	readonly rules: Rules;
	readonly delegations: Delegations;
	readonly budget: Budget;
	readonly disk: {
		repositoryOf(folder: string): string;
		worktreeOf(folder: string): string;
		checkoutAt(root: string): Checkout;
	};
	timeline(project: string, name: string): Timeline;
	projectOf(file: SourceFile): string;
	/** Whether a transcript of this session is among the files. */
	hasTranscript(id: string): boolean;
};

/** A folder's repository, and the name of the linked worktree that it lies in, if any. */
type Place = {readonly root: string; readonly worktree?: string | undefined};

type Member = {readonly agent: Agent; readonly tree: SessionTree};

/** The program's own interrupt comes at most this long before it starts on a plan. */
const handOverTakes = 10 * second;

export class SessionTracker {
	readonly #context: TrackerContext;
	readonly #projects = new Map<string, Project>();
	readonly #places = new Map<string, Place>();
	readonly #members = new Map<string, Member>();
	/** For a session that has moved to another id: the id that it had before, by the new one. */
	readonly #formerIds = new Map<string, string>();
	/** The lead of each team of teammates, by the team's name. */
	readonly #leads = new Map<string, Member>();
	/** An index may name a session before the session's first line. */
	readonly #earlyNames = new Map<string, Naming>();
	readonly #collisions = new EditCollisions();
	readonly #ledgers = new Map<Agent, Ledger>();
	readonly #seen = new DigestMap();
	readonly #responses: Responses;
	readonly #limits: AccountLimits;
	#lastInterrupted: Member | undefined;
	#isCaughtUp = false;

	constructor(context: TrackerContext) {
		this.#context = context;
		this.#responses = new Responses(new Pricer(context.rules.prices));
		this.#limits = new AccountLimits(context.rules);
	}

	read(event: TrackingEvent): void {
		const {action, id} = event;
		if (action.type === 'process') this.#readReport(event, action.report);
		else if (action.type === 'name') this.#readName(event, action);
		else if (action.type === 'usage') this.#readUsage(event, action);
		else if (action.type === 'will-move')
			this.#expectMove(event.thread.session, action.to, action.falseClose);
		else if (action.type === 'moved') this.#move(event, action.to);
		else if (this.#seen.get(id) === undefined) {
			this.#seen.set(id, 0);
			if (action.type === 'limits') this.#readLimits(event, action.readings, action.root);
			else if (action.type === 'bill' || action.type === 'partial-usage-replaced') {
				this.#changeUsage(event, action);
			} else this.#readStep(event);
		}
	}

	/** From now on each event is written to the timeline at once. */
	finish(): void {
		this.#isCaughtUp = true;
		for (const {tree} of this.#members.values()) tree.flush();
	}

	#readStep(event: TrackingEvent): void {
		const {action, thread, at} = event;
		const member = this.#memberOf(event);
		const {agent, tree} = member;
		if (thread.subagent?.kind === 'internal') return;
		const owner = agent.processOwner;
		revive(tree, owner, event);
		owner.lastLineAt = Math.max(owner.lastLineAt, at);
		if (action.type === 'plan-handed-over') this.#handOverPlan(event, member);
		else if (action.type === 'end' && action.ending === 'interrupted') {
			this.#lastInterrupted = member;
		} else if (action.type === 'result' && action.launch?.kind === 'teammate') {
			this.#leads.set(action.launch.team ?? '', member);
		}
		this.#collisions.read(agent, event);
		tree.read(agent, event);
		this.#update(tree, event);
	}

	#expectMove(from: string, to: string, falseClose: Digest | undefined): void {
		const first = this.#firstIdOf(from);
		// A damaged log may say that a session goes on as itself.
		if (first !== to) this.#formerIds.set(to, first);
		if (falseClose !== undefined) this.#seen.set(falseClose, 0);
	}

	#move(event: TrackingEvent, to: string): void {
		const {agent, tree} = this.#memberOf(event);
		const row = tree.beginChange(agent, event);
		// With no lines of its second half to go by, only a process can show that it is open.
		if (!this.#context.hasTranscript(to)) tree.close(agent, row, 'finished');
		if (agent instanceof Session) agent.moveTo(row.at, to);
		this.#context.delegations.cover(to, agent.recorder);
		this.#update(tree, row);
	}

	#firstIdOf(id: string): string {
		const former = this.#formerIds.get(id);
		return former === undefined ? id : this.#firstIdOf(former);
	}

	/** The plan may be carried out in a new session, which then replaces the one that made it. */
	#handOverPlan(row: Row, heir: Member): void {
		const {agent, tree} = this.#lastInterrupted ?? heir;
		if (row.at - agent.prompts.interruptedAt > handOverTakes) return;
		const isHeir = agent === heir.agent;
		const hasPlanned =
			agent.project === heir.agent.project && agent.turn.lastCall?.waitsFor === 'plan';
		if (isHeir || hasPlanned) agent.prompts.withdrawInterrupt(row.at);
		if (isHeir || !hasPlanned) return;
		tree.close(agent, row, 'finished');
		this.#update(tree, row);
	}

	/** The tokens of a program's own housekeeping go to the session, and say nothing of its context. */
	#readUsage(event: TrackingEvent, usage: Usage): void {
		const {agent} = this.#memberOf(event);
		const {model, isAside} = usage;
		if (usage.isSecondHand && agent instanceof Subagent && !agent.facts.hasNoLog) return;
		const {spender, spending} = this.#responses.count(agent, event, usage);
		const row = {at: Math.max(event.at, spender.machine.clock), file: event.file, line: event.line};
		if (spending) {
			const {root} = spender;
			const spent = (spender.history ? spender : root).usage.spend(row, model, spending);
			if (usage.mayChange) this.#ledgerOf(root).add(spent, usage.isPartial);
			this.#charge(row, root, spending.cost);
		}
		if (spender !== agent || !agent.history || isAside) return;
		agent.usage.setContext(row, agent.history, usage);
		agent.findings.checkContext(row, usage);
		agent.usage.setServedModel(row, agent.history, model);
	}

	#changeUsage(event: TrackingEvent, change: UsageChange): void {
		const {root} = this.#memberOf(event).agent;
		const row = {...event, at: Math.max(event.at, root.machine.clock)};
		this.#charge(row, root, exactCost(this.#ledgerOf(root).change(row, change)));
	}

	#ledgerOf(session: Agent): Ledger {
		return getOrCreate(this.#ledgers, session, () => new Ledger(session));
	}

	#charge(
		row: Row,
		{id: session, project: {timeline}, listedSubject: subject}: Agent,
		cost: Cost,
	): void {
		timeline.startRecording(['tokens'], row.at);
		this.#context.budget.spend(row, cost, {timeline, subject, session});
	}

	#readLimits(
		event: TrackingEvent,
		readings: readonly LimitReading[],
		accountRoot: string | undefined,
	): void {
		const session = this.#memberOf(event).agent.root;
		for (const reading of readings) this.#limits.read(event, reading, session, accountRoot);
	}

	#readName({at, thread}: TrackingEvent, naming: Naming): void {
		const id = this.#firstIdOf(thread.session);
		const agent = this.#members.get(id)?.agent;
		if (agent instanceof Session) agent.rename(Math.max(at, agent.machine.clock), naming);
		else if (!naming.isGenerated || this.#earlyNames.get(id)?.isGenerated !== false) {
			this.#earlyNames.set(id, naming);
		}
	}

	#readReport(event: TrackingEvent, report: ProcessReport): void {
		const member = this.#members.get(this.#firstIdOf(event.thread.session));
		if (!member) return;
		if (member.agent instanceof Session) member.agent.setJob(event.at, report.job);
		const {name, title} = report;
		if (name) this.#readName(event, {type: 'name', name, isGenerated: false});
		if (title) this.#readName(event, {type: 'name', name: title, isGenerated: true});
		this.#update(member.tree, applyReport(member.tree, member.agent, event, report));
	}

	#update(tree: SessionTree, row: Row): void {
		tree.update(row);
		if (this.#isCaughtUp) tree.flush();
	}

	#memberOf(event: TrackingEvent): Member {
		const {thread} = event;
		const {subagent} = thread;
		const session = this.#firstIdOf(thread.session);
		// A Codex sub-agent names its parent, which may be a sub-agent too.
		const above = getOrCreate(this.#members, session, () =>
			this.#join({...event, thread: {...thread, session}}),
		);
		if (!subagent) return above;
		const {agent, tree} = above;
		return getOrCreate(this.#members, subagent.id, () => ({
			agent: tree.subagent(subagent, agent, thread),
			tree,
		}));
	}

	/** A new session starts a tree of its own, unless it is a teammate whose lead is known. */
	#join(event: TrackingEvent): Member {
		const {thread, file, line} = event;
		const {session: id, teammate, folder} = thread;
		const lead = teammate && this.#leads.get(teammate.team);
		if (lead) {
			const facts = {id, kind: 'teammate', name: teammate.name} as const;
			return {agent: lead.tree.subagent(facts, lead.agent, thread), tree: lead.tree};
		}
		const {delegations} = this.#context;
		const {root, worktree} = this.#placeOf(event);
		const session = new Session(this.#projectAt(root), event, worktree);
		const tree = new SessionTree(session, delegations);
		if (folder) this.#noteCheckout(session.project.timeline, thread);
		const naming = this.#earlyNames.get(id);
		if (naming) session.rename(event.at, naming);
		if (thread.isSynthetic) session.project.timeline.synthetic = true;
		if (!thread.mayLackTokens) session.project.timeline.startRecording(['tokens']);
		if (thread.recordsHolds) session.project.timeline.startRecording(['cyber'], event.at);
		delegations.cover(id, session.recorder);
		delegations.listen(id, (at) => {
			tree.seekHosts({at, file, line});
			this.#update(tree, {at, file, line});
		});
		return {agent: session, tree};
	}

	#noteCheckout(timeline: Timeline, thread: Thread): void {
		if (!branchOf(thread) && !thread.remote) return;
		const known = timeline.checkout ?? this.#context.disk.checkoutAt(timeline.scope.project);
		timeline.checkout = {...known, remote: known.remote ?? thread.remote};
	}

	#placeOf({thread: {folder, telemetry}, file}: TrackingEvent): Place {
		// Such a project is only a name, and is not to be looked for on this machine's disk.
		if (telemetry) return {root: ['telemetry', telemetry.project ?? []].flat().join('/')};
		return folder ? this.#locate(folder) : {root: this.#context.projectOf(file)};
	}

	#locate(folder: string): Place {
		return getOrCreate(this.#places, folder, () => {
			const {disk} = this.#context;
			const [root, tree] = [disk.repositoryOf(folder), disk.worktreeOf(folder)];
			return {root, worktree: tree === root ? undefined : path.basename(tree)};
		});
	}

	#projectAt(root: string): Project {
		return getOrCreate(this.#projects, root, () => {
			const timeline = this.#context.timeline(root, 'sessions');
			timeline.startRecording(['sprints', 'stalls', 'findings', 'nudges']);
			const [names, untitledNames] = [new Names('label'), new Names('untitledLabel')];
			return {timeline, rules: this.#context.rules, names, untitledNames};
		});
	}
}
