import path from 'node:path';
import {stallLimit} from '../../sentinel/rules.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {detailsOf, type SourceFile} from '../../timeline/vocabulary.ts';
import {Agent} from '../agent/agent.ts';
import type {Naming, Row, Thread, TrackingEvent} from '../events.ts';
import {withPieceOfId} from '../names.ts';
import type {Project} from '../project.ts';

/** A session: the agent that a person talks to. */
export class Session extends Agent {
	#thread: Thread;
	#file: SourceFile;
	#name: string | undefined;
	#title: string | undefined;
	#job: string | undefined;
	readonly #folder: string | undefined;
	/** The name of its folder, if that is a linked git worktree. */
	readonly #worktree: string | undefined;

	constructor(project: Project, {thread, file}: TrackingEvent, worktree: string | undefined) {
		super(project, {agent: thread.session, sprint: sprintOf(thread, thread.folder)});
		this.#thread = thread;
		this.#file = file;
		this.#folder = thread.folder;
		this.#worktree = worktree;
	}

	get isDrivenByPerson(): boolean {
		return !this.#thread.isHeadless && !this.#thread.teammate;
	}

	get processOwner(): Agent {
		return this;
	}

	override read(event: TrackingEvent): void {
		// A list of tasks may lie in a file of its own, which does not say where the session is.
		if (event.thread !== this.#thread && event.action.type !== 'task') {
			this.#thread = event.thread;
			this.#file = event.file;
			this.#describe(event.at);
			this.refocus();
		}
		this.hidesTurnEnds = event.thread.hidesTurnEnds ?? false;
		super.read(event);
		if (event.action.type === 'todos') this.refocus();
	}

	rename(at: number, {name, isGenerated}: Naming): void {
		if (name === (isGenerated ? this.#title : this.#name)) return;
		if (isGenerated) this.#title = name;
		else this.#name = name;
		this.#describe(at);
	}

	/** Its program knows it by another id from now on. */
	moveTo(at: number, session: string): void {
		this.#thread = {...this.#thread, session};
		this.#describe(at);
	}

	/** `job` is missing unless it runs in the background. */
	setJob(at: number, job: string | undefined): void {
		if (job === this.#job) return;
		this.#job = job;
		this.#describe(at);
	}

	/** Puts its run on the branch and the item that the session is now on. */
	refocus(): void {
		const {recorder, id} = this;
		const sprint = sprintOf(this.#thread, this.#folder);
		const work = this.checklist.currentOf(id);
		if (sprint === recorder.ownSubject.sprint && work === recorder.ownSubject.work) return;
		recorder.ownSubject = {agent: id, work, sprint};
	}

	protected list({at}: Row): AgentHistory {
		if (this.history) return this.history;
		this.history = this.project.timeline.agent(this.id, at);
		this.history.logsSteps = true;
		this.#describe(at);
		return this.history;
	}

	#describe(at: number): void {
		const {history, id, project} = this;
		if (!history) return;
		const {
			program,
			session: currentId,
			branch,
			teammate,
			telemetry,
			createdAt,
			isHeadless = false,
		} = this.#thread;
		const host = telemetry?.host;
		const folder = this.#folder;
		const family = familyOf(program);
		const sprint = sprintOf(this.#thread, folder);
		const place = host ? `${sprint ?? family}@${host}` : (this.#worktree ?? sprint ?? family);
		const name = teammate?.name ?? this.#name ?? this.#title ?? place;
		// Release 0.1.0 named every session after its place, and settings may still hold those names.
		const aliases = [...new Set([place, withPieceOfId(place, id), sprint ?? place, host ?? place])];
		if (currentId !== id) aliases.push(currentId);
		history.describe(at, {
			family,
			program,
			aliases,
			title: project.rules.withoutTitles ? undefined : this.#title,
			transient: true,
			session: telemetry
				? undefined
				: {id: currentId, folder, file: this.#file.path, isHeadless, createdAt, job: this.#job},
			details: detailsOf({Session: currentId, Host: host, Folder: folder, Branch: branch}),
		});
		// Only the label goes without the name, since a setting may give that name a stall limit.
		const untitled = teammate?.name ?? place;
		project.names.give(at, project.rules.withoutTitles ? untitled : name, id, history);
		project.untitledNames.give(at, untitled, id, history);
		const names = [id, withPieceOfId(name, id), name, withPieceOfId(place, id), ...aliases];
		this.stallLimit = stallLimit(project.rules, 'steps', ...names);
	}
}

/** A Crew Record's word for a kind of agent: `claude` for `claude-code`. */
export const familyOf = (program: string): string => program.replace(/-.*/, '');

/** With no branch checked out, git gives the name HEAD. */
export const branchOf = ({branch}: Thread): string | undefined =>
	branch && branch !== 'HEAD' ? branch : undefined;

function sprintOf(thread: Thread, folder: string | undefined): string | undefined {
	return (
		branchOf(thread) ?? thread.telemetry?.project ?? (folder && (path.basename(folder) || folder))
	);
}
