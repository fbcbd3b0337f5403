// A Codex session is open if the daemon lists it, or if it has a lock and a process to hold that.
import {locksIn} from '../../formats/codex/files.ts';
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
import {inFoldersOf, type Match, matchProcesses, panesOf} from '../process-matching.ts';
import type {Process, ProcessTable} from '../process-table.ts';
import {RecentChange} from '../recent-change.ts';
import {type ProcessInPane, type ProcessQuery, RunningProcesses} from '../running-processes.ts';
import {Daemon, type Threads} from './daemon.ts';
import {nameInTitle, statusInTitle} from './title.ts';

/** A session that has lost its terminal may be resumed in another, which no file shows. */
const searchForTerminalEvery = 10 * second;

export class CodexObserver implements Observer {
	readonly folder: string;
	readonly #daemon: Daemon;
	readonly #processes: RunningProcesses;
	/** A session has written a line, or a lock has come or gone. */
	readonly #activity = new RecentChange();
	/** A session has been opened, closed or named. */
	readonly #roster = new RecentChange();
	#hasMarkedTitle = false;
	/** The open sessions for which the last look found no process. */
	#withoutProcess = new Set<string>();

	constructor(root: string, machine: Machine, wake: () => void) {
		this.folder = locksIn(root);
		this.#daemon = new Daemon(root, wake);
		this.#processes = new RunningProcesses(machine);
	}

	async look(sessions: readonly KnownSession[], asOf: number): Promise<Observation> {
		const locks = listNames(this.folder);
		const isLocked = ({id}: KnownSession): boolean => locks?.includes(`${id}.lock`) ?? false;
		const hasNews = this.#activity.hasJustChanged(
			[sum(sessions.map(({lastSign}) => lastSign)), locks].join(),
		);
		const threads = await this.#threads(sessions, locks, hasNews);

		const open = sessions.filter(
			(each) => !each.hasParent && (threads?.has(each.id) || isLocked(each)),
		);
		const unlisted = open.filter(({id}) => !threads?.has(id));
		const roster = [locks, open.map(({id, name}) => `${id} ${name}`)].join();
		const isTitleDue = this.#roster.hasJustChanged(roster) || (hasNews && unlisted.length > 0);
		// If a session that had only its stale lock writes a line, it has been resumed.
		const stale = unlisted.filter(({id}) => this.#withoutProcess.has(id));
		const query: ProcessQuery = {
			key: [roster, stale.map(({lastSign}) => lastSign)].join(),
			find: async (table) => (open.length > 0 ? inFoldersOf(open, await findClients(table)) : []),
			maxAge: this.#withoutProcess.size > 0 ? searchForTerminalEvery : undefined,
			needsTitles: isTitleDue || this.#hasMarkedTitle,
		};
		const processes = await this.#processes.list(query, asOf);
		const matches = matchProcesses(open, processes ?? [], nameInTitle);
		const processesOf = ({id}: KnownSession): readonly ProcessInPane[] =>
			matches.get(id)?.processes ?? [];
		const titles = unlisted.flatMap(processesOf).map(statusInTitle);
		this.#hasMarkedTitle = titles.some((status) => status !== 'alive');
		this.#withoutProcess = new Set(
			open.filter((each) => processesOf(each).length === 0).map(({id}) => id),
		);
		// A process whose folder cannot be read may hold any lock.
		const seesAll = processes?.every(({folder}) => folder);

		return {
			reportOn(session) {
				const match = matches.get(session.id);
				const status = threads?.get(session.id);
				// After /clear the daemon keeps the old thread for a minute, while its pane shows a new one.
				const isLeft = status === 'idle' && countOf(locks) > 1 && isUnnamedIn(match, session);
				if (status) return {status, panes: isLeft ? undefined : ownPanes(session, match)};
				if (match && match.processes.length > 0) return reportByTitle(session, match);
				const isKnown = threads && locks && (seesAll || !isLocked(session));
				return isKnown && !session.hasParent ? gone : undefined;
			},
			health: [this.#daemon.health, this.#lockHealth(locks), ...this.#processes.health],
			processes,
			lookAgainIn: Math.min(
				this.#daemon.askAgainIn(hasNews),
				titles.includes('busy') || isTitleDue ? pace.fast : Infinity,
				this.#hasMarkedTitle ? pace.slow : Infinity,
			),
		};
	}

	close(): void {
		this.#daemon.close();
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

	#lockHealth(locks: readonly string[] | undefined): SourceHealth {
		const source = {kind: 'locks', path: this.folder} as const;
		if (!locks) return {...source, state: 'absent', detail: 'no such folder'};
		return {...source, state: 'ok', detail: plural(countOf(locks), 'lock')};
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

/** `.coordination.lock` is no thread's. */
const countOf = (locks: readonly string[] = []): number =>
	locks.filter((name) => !name.startsWith('.')).length;

/** The session has a name, and Codex has left it out of the title of every candidate pane. */
function isUnnamedIn(match: Match | undefined, {name}: KnownSession): boolean {
	return name !== undefined && match?.processes.every((each) => nameInTitle(each) === '') === true;
}

/** `codex exec` sets no title, so a pane with one of Codex's is another session's. */
function ownPanes({isHeadless}: KnownSession, match: Match | undefined): string[] | undefined {
	const processes = match?.processes ?? [];
	return panesOf(processes.filter((each) => !isHeadless || nameInTitle(each) === undefined));
}

/** A title speaks for a session only if it is that session's, or if all the candidates agree. */
function reportByTitle(session: KnownSession, match: Match): ProcessReport {
	const [status = 'alive', other] = new Set(match.processes.map(statusInTitle));
	return {status: match.isCertain && !other ? status : 'alive', panes: ownPanes(session, match)};
}
