// A Codex session is open if the daemon lists it, or if it has a lock and a process to hold that.
import path from 'node:path';
import {sum} from '../../store/collections.ts';
import {listNames} from '../../system/stat.ts';
import {second} from '../../text/duration.ts';
import {plural} from '../../text/words.ts';
import type {ProcessReport} from '../../tracking/process-report.ts';
import type {Machine} from '../machine.ts';
import {
	gone,
	type KnownSession,
	type Observation,
	type Observer,
	pace,
	type SourceHealth,
} from '../observer.ts';
import {inFoldersOf, type Match, matchProcesses} from '../process-matching.ts';
import type {Process, ProcessTable} from '../process-table.ts';
import {type ProcessInPane, RunningProcesses} from '../running-processes.ts';
import {Daemon, type Threads} from './daemon.ts';
import {nameInTitle, statusInTitle} from './title.ts';

/** The daemon and the title follow a new line of the rollout by up to this long. */
const settling = 2 * second;
/** A session that has lost its terminal may be resumed in another, which no file shows. */
const searchForTerminalEvery = 10 * second;

export class CodexObserver implements Observer {
	readonly folder: string;
	readonly #daemon: Daemon;
	readonly #processes: RunningProcesses;
	/** Differs whenever a session writes, is named, or takes or drops its lock. */
	#news = '';
	#settledAt = 0;
	#hasMarkedTitle = false;
	#lacksTerminal = false;

	constructor(root: string, machine: Machine, wake: () => void) {
		this.folder = path.join(root, 'thread-writer-locks');
		this.#daemon = new Daemon(root, wake);
		this.#processes = new RunningProcesses(machine);
	}

	async look(sessions: readonly KnownSession[], asOf: number): Promise<Observation> {
		const locks = listNames(this.folder);
		const isLocked = ({id}: KnownSession): boolean => locks?.includes(`${id}.lock`) ?? false;
		const hasNews = this.#takeNews(sessions, locks);
		const threads = await this.#threads(sessions, locks, hasNews);

		const open = sessions.filter(
			(each) => !each.hasParent && (threads?.has(each.id) || isLocked(each)),
		);
		const unlisted = open.filter(({id}) => !threads?.has(id));
		const needsTitles = unlisted.length > 0 && (hasNews || this.#hasMarkedTitle);
		const processes = await this.#listProcesses(open, locks, needsTitles, asOf);
		const matches = matchProcesses(open, processes ?? [], nameInTitle);
		const processesOf = ({id}: KnownSession): readonly ProcessInPane[] =>
			matches.get(id)?.processes ?? [];
		const titles = unlisted.flatMap(processesOf).map(statusInTitle);
		this.#hasMarkedTitle = titles.some((status) => status !== 'alive');
		this.#lacksTerminal = open.some(
			(each) => threads?.has(each.id) && processesOf(each).length === 0,
		);
		// A process whose folder cannot be read may hold any lock.
		const seesAll = processes?.every(({folder}) => folder);

		return {
			reportOn(session) {
				const match = matches.get(session.id);
				const status = threads?.get(session.id);
				if (status) return {status, panes: panesOf(session, match)};
				if (match && match.processes.length > 0) return reportByTitle(session, match);
				const isKnown = threads && locks && (seesAll || !isLocked(session));
				return isKnown && !session.hasParent ? gone : undefined;
			},
			health: [this.#daemon.health, this.#lockHealth(locks), ...this.#processes.health],
			processes,
			lookAgainIn: Math.min(
				this.#daemon.askAgainIn(hasNews),
				titles.includes('busy') || (hasNews && unlisted.length > 0) ? pace.fast : Infinity,
				this.#hasMarkedTitle ? pace.slow : Infinity,
			),
		};
	}

	close(): void {
		this.#daemon.close();
	}

	/** Whether something has changed on disk, now or a moment ago. */
	#takeNews(sessions: readonly KnownSession[], locks: readonly string[] | undefined): boolean {
		const news = [sessions.length, sum(sessions.map(({lastSign}) => lastSign)), locks].join();
		if (news !== this.#news) this.#settledAt = performance.now() + settling;
		this.#news = news;
		return performance.now() < this.#settledAt;
	}

	async #threads(
		sessions: readonly KnownSession[],
		locks: readonly string[] | undefined,
		hasNews: boolean,
	): Promise<Threads | undefined> {
		// The daemon records its first client's name as the origin of all its threads, and that
		// must not be crew-top's. While Codex keeps locks and holds none, there is nothing to ask.
		const hasNoThreads = locks?.length === 1 && locks[0] === '.coordination.lock';
		if (hasNoThreads && !this.#daemon.isConnected) return this.#daemon.skip();
		return this.#daemon.threads(new Set(sessions.map(({id}) => id)), hasNews);
	}

	#listProcesses(
		open: readonly KnownSession[],
		locks: readonly string[] | undefined,
		needsTitles: boolean,
		asOf: number,
	): Promise<ProcessInPane[] | undefined> {
		const query = {
			key: [locks, open.map(({id, name}) => `${id} ${name}`)].join(),
			find: async (table: ProcessTable) =>
				open.length > 0 ? inFoldersOf(open, await findClients(table)) : [],
			maxAge: this.#lacksTerminal ? searchForTerminalEvery : undefined,
			needsTitles,
		};
		return this.#processes.list(query, asOf);
	}

	#lockHealth(locks: readonly string[] | undefined): SourceHealth {
		const source = {kind: 'locks', path: this.folder} as const;
		if (!locks) return {...source, state: 'absent', detail: 'no such folder'};
		const count = locks.filter((name) => !name.startsWith('.')).length;
		return {...source, state: 'ok', detail: plural(count, 'lock')};
	}
}

/** Downloaded by hand, the program keeps its platform in its name. */
const programName = /^codex(-(x86_64|aarch64).*)?$/;
/** What starts the daemon, and what adopts it afterwards. */
const daemonParent = /^(codex|systemd|launchd|init)/;

/** Every Codex process but the daemon, which has the same name and may run in the same folder. */
async function findClients(table: ProcessTable): Promise<Process[]> {
	const isDaemon = ({terminal, parent}: Process): boolean =>
		!terminal && (parent === 1 || daemonParent.test(table.get(parent)?.name ?? ''));
	return (await table.named(programName)).filter((each) => !isDaemon(each));
}

function panesOf({isHeadless}: KnownSession, match: Match | undefined): string[] | undefined {
	const ids = match?.processes.flatMap(({pane}) => pane?.id ?? []) ?? [];
	return isHeadless || ids.length === 0 ? undefined : [...new Set(ids)];
}

/** A title speaks for a session only if it is that session's, or if all the candidates agree. */
function reportByTitle(session: KnownSession, match: Match): ProcessReport {
	const [status = 'alive', other] = new Set(match.processes.map(statusInTitle));
	return {status: match.isCertain && !other ? status : 'alive', panes: panesOf(session, match)};
}
