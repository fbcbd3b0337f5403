import path from 'node:path';
import {obtain} from '../../store/collections.ts';
import {DigestMap} from '../../store/digest.ts';
import type {Reader, ReaderContext, Row} from '../format.ts';
import {Child} from './child.ts';
import {Names} from './names.ts';
import {Responses} from './responses.ts';
import {Session} from './session.ts';
import type {ProcessState, Step, Thread, Usage} from './steps.ts';
import type {Project, Worker} from './worker.ts';

/** Both formats pass this same function, so that their sessions share a project's branches. */
export const createReader = (context: ReaderContext): Reader<Step> => new SessionsReader(context);

/** A folder's repository, and the name of the linked worktree that it lies in, if any. */
type Place = {readonly root: string; readonly worktree?: string | undefined};

/** Hands each step, once, to the agent that took it. */
class SessionsReader implements Reader<Step> {
	readonly #context: ReaderContext;
	readonly #projects = new Map<string, Project>();
	readonly #places = new Map<string, Place>();
	readonly #workers = new Map<string, Session | Child>();
	readonly #byPid = new Map<number, Session>();
	readonly #seen = new DigestMap();
	readonly #responses = new Responses();
	#isCaughtUp = false;

	constructor(context: ReaderContext) {
		this.#context = context;
	}

	read(row: Step): void {
		if (this.#seen.get(row.id) !== undefined) return;
		this.#seen.set(row.id, 0);
		const worker = this.#workerOf(row);
		const session = worker instanceof Child ? worker.session : worker;
		// A live row may be read out of turn, but an agent's own time never runs backward.
		const step = row.at < worker.clock ? {...row, at: worker.clock} : row;
		worker.clock = step.at;
		if (step.action.type === 'usage') this.#spend(step, worker, session, step.action);
		else if (row.thread.subagent?.standing !== 'helper') {
			this.#act(step, worker, session);
			worker.update(step);
		}
		if (this.#isCaughtUp) for (const each of [worker, session, session.team]) each.flush();
	}

	finish(): void {
		this.#isCaughtUp = true;
		for (const worker of this.#workers.values()) {
			worker.flush();
			if (worker instanceof Session) worker.team.flush();
		}
	}

	#act(step: Step, worker: Worker, session: Session): void {
		const {action} = step;
		const {team} = session;
		if (action.type === 'report') team.report(step, action.child, action.ending);
		else if (action.type === 'process') this.#observe(step, session, action);
		else if (action.type === 'task') {
			const owner = action.owner && team.resolve(action.owner)?.id;
			session.checklist.change(step, action, worker.ownSubject, owner);
			session.refocus(step);
		} else if (action.type === 'message') {
			const subject = {...worker.ownSubject, peer: team.resolve(action.to)?.id ?? action.to};
			const {deliveries} = worker.project.timeline.tables;
			deliveries.addPoint(step.at, {subject, origin: step, kind: 'message'});
		} else worker.read(step);
	}

	/** The tokens of a tool's own housekeeping go to the session, and say nothing of its context. */
	#spend(step: Step, worker: Worker, session: Session, usage: Usage): void {
		const {history, gauges} = worker;
		const tokens = this.#responses.uncounted(usage);
		if (tokens) (history ? gauges : session.gauges).spend(step, usage.model, tokens);
		if (!history || step.thread.subagent?.standing === 'helper') return;
		gauges.measure(step, history, usage);
		if (step.thread.family === 'claude') gauges.serve(step, history, usage.model);
	}

	#observe(row: Row, session: Session, state: ProcessState): void {
		const former = this.#byPid.get(state.pid);
		this.#byPid.set(state.pid, session);
		session.observe(row, state);
		// After /clear or /resume, a process carries on under another session's id.
		if (!former || former === session) return;
		former.observe(row, {...state, status: 'gone'});
		former.update(row);
		former.flush();
		former.team.flush();
	}

	#workerOf(step: Step): Session | Child {
		const {thread} = step;
		const {subagent} = thread;
		// A Codex sub-agent names its parent, which may be a sub-agent too.
		const parent = this.#workers.get(thread.session) ?? this.#createSession(step, thread);
		if (!subagent) return parent;
		const {team} = parent instanceof Child ? parent.session : parent;
		return (
			this.#workers.get(subagent.id) ??
			obtain(this.#workers, subagent.id, () => team.child(subagent, parent))
		);
	}

	#createSession({file, line}: Row, thread: Thread): Session {
		const {delegations, projectOf} = this.#context;
		const {root, worktree} = thread.folder ? this.#locate(thread.folder) : {root: projectOf(file)};
		const session = new Session(this.#projectAt(root), thread, worktree, delegations);
		this.#workers.set(session.id, session);
		delegations.cover(session.id, session.post);
		delegations.listen(session.id, (at) => {
			session.team.seekHosts({at, file, line});
			if (this.#isCaughtUp) session.team.flush();
		});
		return session;
	}

	#locate(folder: string): Place {
		return obtain(this.#places, folder, () => {
			const {disk} = this.#context;
			const [root, tree] = [disk.repositoryOf(folder), disk.worktreeOf(folder)];
			return {root, worktree: tree === root ? undefined : path.basename(tree)};
		});
	}

	#projectAt(root: string): Project {
		return obtain(this.#projects, root, () => {
			const timeline = this.#context.timeline(root, 'sessions');
			timeline.startRecording(['sprints', 'stalls', 'findings', 'nudges', 'tokens']);
			return {timeline, names: new Names(), rules: this.#context.rules};
		});
	}
}
