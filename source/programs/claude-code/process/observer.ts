import path from 'node:path';
import {setTimeout} from 'node:timers/promises';
import type {Machine} from '../../../processes/machine.ts';
import {
	gone,
	type KnownSession,
	mostUrgent,
	type Observation,
	type Observer,
	pace,
	type SourceHealth,
	unknown,
} from '../../../processes/observer.ts';
import {panesOf} from '../../../processes/process-matching.ts';
import type {Process, ProcessTable} from '../../../processes/process-table.ts';
import {RecentChange} from '../../../processes/recent-change.ts';
import {type ProcessInPane, RunningProcesses} from '../../../processes/running-processes.ts';
import {groupBy} from '../../../store/collections.ts';
import {minute, second} from '../../../text/duration.ts';
import {listSome, plural} from '../../../text/words.ts';
import type {ProcessReport} from '../../../tracking/process-report.ts';
import {findViewers, type Job, panesShowing} from './jobs.ts';
import {isForeignDomain} from './pid-domain.ts';
import {type Content, type PidFile, PidFolder} from './pid-folder.ts';

/** Long enough for a file that is being written to be whole. */
const rereadAfter = 20;
/** After a hand-over, the terminal's pid file stands in for the job's for at most this long. */
const jobStartsWithin = 30 * second;

export class ClaudeCodeObserver implements Observer {
	readonly folder: string;
	readonly #files: PidFolder;
	readonly #processes: RunningProcesses;
	/** A job has come or gone, or a terminal has turned to it or away. */
	readonly #jobChange = new RecentChange();
	#isFirstLook = true;

	constructor(root: string, machine: Machine) {
		this.folder = path.join(root, 'sessions');
		this.#files = new PidFolder(this.folder);
		this.#processes = new RunningProcesses(machine);
	}

	async look(sessions: readonly KnownSession[], asOf: number): Promise<Observation> {
		const files = await this.#read();
		if (!files)
			return {reportOn: () => undefined, health: [this.#health('absent', 'no such folder')]};

		const local = files.filter(({content}) => !isForeignDomain(content?.pidDomain));
		const jobStates = local.flatMap(({content}) =>
			content?.report.job ? `${content.report.job} ${content.isWatched}` : [],
		);
		const isTitleDue = this.#jobChange.hasJustChanged(jobStates.join()) && jobStates.length > 0;
		const processes = await this.#list(local, jobStates, isTitleDue, asOf);
		const byPid = new Map(processes?.map((each) => [each.pid, each]));
		const processOf = (file: PidFile): ProcessInPane | undefined =>
			local.includes(file) ? byPid.get(file.pid) : undefined;
		// A file whose process cannot be tested is believed.
		const isTested = processes && !this.#processes.isFailing;
		const live = files.filter((file) => !isTested || !local.includes(file) || byPid.has(file.pid));
		// A file is *parked* once its terminal has handed the session over to a job.
		const parked = live.filter(({content}) => content?.parkedJob);
		const justParked = parked.filter(({modifiedAt}) => Date.now() - modifiedAt < jobStartsWithin);
		const jobs = jobsByFile(live, sessions);
		const viewers = (processes ?? []).flatMap((each) => {
			const parkedJob = parked.find((file) => processOf(file) === each)?.content?.parkedJob;
			return parkedJob || each.subcommand ? {...each, openedOn: parkedJob ?? each.attachedTo} : [];
		});
		const panesFor = (file: PidFile): string[] | undefined => {
			const [job, own] = [jobs.get(file), processOf(file)];
			return job ? panesShowing(job, [...jobs.values()], viewers) : own && panesOf([own]);
		};
		const reportOf = (file: PidFile, session: KnownSession): ProcessReport =>
			file.content
				? {...file.content.report, title: titleOf(file.content, session), panes: panesFor(file)}
				: unknown;
		// A parked file keeps the status that its session had when it left, however long ago.
		const bySession = groupBy(
			live.filter((file) => !parked.includes(file)),
			({session}) => session,
		);
		return {
			reportOn(session) {
				if (!hasOwnProcess(session)) return undefined;
				const own = bySession.get(session.id);
				const handedOver = justParked.find((file) => hasHandedOver(file, session));
				const isTurnInTransit =
					handedOver?.content?.report.status === 'busy' &&
					own?.every((file) => isStartingJob(file, session));
				if (own && !isTurnInTransit) return mostUrgent(own.map((file) => reportOf(file, session)));
				if (handedOver) return {...reportOf(handedOver, session), startedAt: undefined};
				// A file that cannot be understood may be any session's.
				return bySession.has(undefined) ? undefined : gone;
			},
			health: [this.#healthOf(live), ...this.#processes.health],
			processes,
			lookAgainIn: Math.min(
				isTitleDue ? pace.fast : Infinity,
				justParked.length > 0 || live.some(({isBeingWritten}) => isBeingWritten)
					? pace.slow
					: Infinity,
			),
		};
	}

	/** The processes that wrote the files and, if there are jobs, the terminals that may show those. */
	#list(
		files: readonly PidFile[],
		jobStates: readonly string[],
		needsTitles: boolean,
		asOf: number,
	): Promise<ProcessInPane[] | undefined> {
		const writers = files.map(
			({pid, content}) => `${pid} ${content?.procStart} ${content?.report.startedAt}`,
		);
		const find = async (table: ProcessTable): Promise<Process[]> => [
			...(jobStates.length > 0 ? await findViewers(table) : []),
			...files.flatMap((file) => {
				const found = table.get(file.pid);
				return found && isWriterOf(file, found) ? found : [];
			}),
		];
		return this.#processes.list({key: [writers, jobStates].join(), find, needsTitles}, asOf);
	}

	/** Later looks have the last good version of a half-written file to go by. The first has none. */
	async #read(): Promise<PidFile[] | undefined> {
		const files = this.#files.read();
		const isWorthRereading = this.#isFirstLook && files?.some(({content}) => !content);
		this.#isFirstLook = false;
		return isWorthRereading ? setTimeout(rereadAfter).then(() => this.#files.read()) : files;
	}

	#healthOf(live: readonly PidFile[]): SourceHealth {
		const bad = live.filter(({content}) => !content).map(({name}) => name);
		if (bad.length > 0) return this.#health('failing', `cannot understand ${listSome(bad, 3)}`);
		return this.#health('ok', plural(live.length, 'running process', 'running processes'));
	}

	#health(state: SourceHealth['state'], detail: string): SourceHealth {
		return {
			kind: 'pid-files',
			label: 'pid files',
			fallback: 'going by the transcripts',
			path: this.folder,
			state,
			detail,
		};
	}
}

/** A teammate may be a session of its own. Any other sub-agent runs inside its parent's process. */
function hasOwnProcess({id, file, hasParent}: KnownSession): boolean {
	return !hasParent || path.basename(file, '.jsonl') === id;
}

function jobsByFile(
	files: readonly PidFile[],
	sessions: readonly KnownSession[],
): Map<PidFile, Job> {
	const jobs = new Map<PidFile, Job>();
	for (const file of files) {
		if (!file.content?.report.job) continue;
		const {session, report} = file.content;
		const name = sessions.find(({id}) => id === session)?.name ?? report.name ?? report.title;
		jobs.set(file, {id: file.content.report.job, session, name});
	}
	return jobs;
}

/** The session may still be known by its old id, or already by its job's. */
function hasHandedOver({content}: PidFile, {id}: KnownSession): boolean {
	return (
		content?.parkedJob !== undefined && (content.session === id || id.startsWith(content.parkedJob))
	);
}

/** A new job says that it is idle, or nothing, until it takes up the turn that it was handed. */
function isStartingJob({content}: PidFile, {lastSign}: KnownSession): boolean {
	const {job, status, startedAt = 0} = content?.report ?? unknown;
	return job !== undefined && (status === 'idle' || status === 'alive') && lastSign < startedAt;
}

/** After /clear the file keeps the title that the process gave its previous session. */
function titleOf({report, nameSince = 0}: Content, {since}: KnownSession): string | undefined {
	const isLeftOver = (report.startedAt ?? Infinity) < nameSince && nameSince < since;
	return isLeftOver ? undefined : report.title;
}

/** A killed process leaves its file behind, and another may be given its pid. */
function isWriterOf({content, modifiedAt}: PidFile, {startTicks, startedAt}: Process): boolean {
	if (startTicks !== undefined && content?.procStart) return content.procStart === startTicks;
	// The margin is for a clock that was corrected in between.
	return startedAt < modifiedAt + minute;
}
