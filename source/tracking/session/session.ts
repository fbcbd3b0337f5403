import path from 'node:path';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {describeAgent, programWord} from '../../timeline/agent-history.ts';
import {detailsOf, type SourceFile} from '../../timeline/vocabulary.ts';
import {Agent} from '../agent/agent.ts';
import type {SessionWriter} from '../agent/session-writer.ts';
import type {LogRow, Naming, Thread, TrackingEvent} from '../events.ts';

/** A session: the agent that a person talks to. */
export class Session extends Agent {
	private thread: Thread;
	private file: SourceFile;
	private name: string | undefined;
	private title: string | undefined;
	private job: string | undefined;
	private pullRequest: number | undefined;
	/** Its first event. The folder that this names stands. */
	readonly first: TrackingEvent;

	constructor(writer: SessionWriter, first: TrackingEvent) {
		const {thread, file, at} = first;
		super(writer, {agent: thread.session, sprint: sprintOf(thread, thread.folder)});
		this.thread = thread;
		this.file = file;
		this.first = first;
		this.canStall = true;
		if (thread.recordsHolds) writer.startRecording(['cyber'], at);
	}

	get isDrivenByPerson(): boolean {
		return !this.thread.isHeadless && !this.thread.teammate;
	}

	get processOwner(): Agent {
		return this;
	}

	override read(event: TrackingEvent): void {
		// A list of tasks may lie in a file of its own, which does not say where the session is.
		if (event.thread !== this.thread && event.action.type !== 'task') {
			this.thread = event.thread;
			this.file = event.file;
			this.describe(event.at);
		}
		this.refocus();
		this.hidesTurnEnds = event.thread.hidesTurnEnds ?? false;
		super.read(event);
		if (event.action.type === 'todos') this.refocus();
	}

	/** Takes an event about its account's limits or its bills. Returns whether it is one. */
	readAccount(event: TrackingEvent): boolean {
		const {action, file, line, thread} = event;
		const {tables, bills} = this.writer;
		const at = Math.max(event.at, this.machine.clock);
		if (action.type === 'limits') {
			for (const {window: kind, percent, resetsAt} of action.readings) {
				const note = {program: thread.program, root: action.root, percent, resetsAt};
				tables.limits.addPoint(event.at, {subject: this.listedSubject, origin: event, kind, note});
			}
		} else if (action.type === 'bill') {
			const {usd, model} = action;
			bills.push({at, file, line, usd, model, subject: this.recorder.subject});
			this.writer.startRecording(['tokens'], at);
		} else if (action.type === 'partial-usage-replaced') {
			for (let row = 0; row < tables.usage.length; row++) {
				const {note, start, until} = tables.usage.read(row);
				if (note?.isPartial && start >= action.since && until > at) tables.usage.withdraw(row, at);
			}
		} else return false;
		return true;
	}

	rename(at: number, {name, isGenerated}: Naming): void {
		if (name === (isGenerated ? this.title : this.name)) return;
		if (isGenerated) this.title = name;
		else this.name = name;
		this.describe(at);
	}

	/** Its program knows it by another id from now on. */
	moveTo(at: number, session: string): void {
		this.thread = {...this.thread, session};
		this.describe(at);
	}

	/** `job` is missing unless it runs in the background. */
	setJob(at: number, job: string | undefined): void {
		if (job === this.job) return;
		this.job = job;
		this.describe(at);
	}

	setPullRequest(at: number, number: number): void {
		this.pullRequest = number;
		this.describe(at);
	}

	/** Puts its run on the branch and the item that the session is now on. */
	refocus(): void {
		const {recorder, id} = this;
		const sprint = sprintOf(this.thread, this.first.thread.folder);
		const work = this.checklist.currentOf(id);
		if (sprint === recorder.subject.sprint && work === recorder.subject.work) return;
		recorder.subject = {agent: id, work, sprint};
	}

	protected list({at}: LogRow): AgentHistory {
		if (this.history) return this.history;
		this.history = this.writer.agent(this.id, at);
		this.history.logsSteps = true;
		this.describe(at);
		return this.history;
	}

	private describe(at: number): void {
		const {history, id} = this;
		if (!history) return;
		const {
			program,
			session: currentId,
			branch,
			teammate,
			telemetry,
			createdAt,
			isHeadless,
		} = this.thread;
		const host = telemetry?.host;
		const {folder} = this.first.thread;
		const family = programWord(program) as string;
		const sprint = sprintOf(this.thread, folder);
		const place = host ? `${sprint ?? family}@${host}` : (sprint ?? family);
		const aliases = [...new Set([place, sprint ?? place, host ?? place])];
		if (currentId !== id) aliases.push(currentId);
		describeAgent(history, at, {
			label: teammate?.name ?? this.name ?? this.title,
			untitledLabel: teammate?.name ?? place,
			family,
			program,
			aliases,
			title: this.title,
			pullRequest: this.pullRequest,
			transient: true,
			isHeadless: isHeadless || undefined,
			session: telemetry
				? undefined
				: {id: currentId, folder, file: this.file.path, createdAt, job: this.job},
			details: detailsOf({Session: currentId, Host: host, Folder: folder, Branch: branch}),
		});
	}
}

/** With no branch checked out, git gives the name HEAD. */
export const branchOf = ({branch}: Thread): string | undefined =>
	branch && branch !== 'HEAD' ? branch : undefined;

function sprintOf(thread: Thread, folder: string | undefined): string | undefined {
	return (
		branchOf(thread) ?? thread.telemetry?.project ?? (folder && (path.basename(folder) || folder))
	);
}
