// For programs that keep no pid file or lock: a session is open while a process of that name works
// in its folder.
import {least, sum} from '../../store/collections.ts';
import {endsAfterLastLine, type ProcessReport} from '../../tracking/process-report.ts';
import type {Machine} from '../machine.ts';
import {type KnownSession, type Observation, type Observer, pace} from '../observer.ts';
import {inFoldersOf, panesOf} from '../process-matching.ts';
import type {Process} from '../process-table.ts';
import {RecentChange} from '../recent-change.ts';
import {type ProcessInPane, RunningProcesses} from '../running-processes.ts';
import {openSessions} from './open-sessions.ts';
import type {ProgramTraits} from './programs.ts';

/** The program may be running out of sight, as in a container, so a new line overrules this. */
const presumedGone: ProcessReport = {status: 'gone', isPresumed: true};

export class FolderObserver implements Observer {
	readonly #traits: ProgramTraits;
	readonly #machine: Machine;
	readonly #processes: RunningProcesses;
	readonly #activity = new RecentChange();
	/** The processes that may serve each open session, as of the last look. */
	#open = new Map<string, ProcessInPane[]>();
	/** For each session whose process was seen to end or move on: the session's `lastSign` then. */
	readonly #leftAt = new Map<string, number>();
	#isAnyBusy = false;

	constructor(traits: ProgramTraits, machine: Machine) {
		this.#traits = traits;
		this.#machine = machine;
		this.#processes = new RunningProcesses(machine);
	}

	async look(known: readonly KnownSession[], asOf: number): Promise<Observation> {
		const {nameInTitle, statusInTitle} = this.#traits;
		const sessions = known.filter(({hasParent}) => !hasParent);
		// A new line in any session changes this sum.
		const hasNews = this.#activity.hasJustChanged(
			String(sum(sessions.map(({lastSign}) => lastSign))),
		);
		const needsTitles = hasNews ? Boolean(nameInTitle ?? statusInTitle) : this.#isAnyBusy;
		const processes = await this.#list(sessions, needsTitles, asOf);
		if (!processes) return {reportOn: () => undefined, health: this.#processes.health};

		const open = this.#updateOpen(sessions, processes);
		const reports = new Map(sessions.map((each) => [each.id, this.#reportOn(each)]));
		const statuses = [...reports.values()].map((report) => report?.status);
		this.#isAnyBusy = statuses.includes('busy') || statuses.includes('permission');
		const unseen = sessions.filter(({id}) => !reports.get(id));
		return {
			reportOn: ({id}) => reports.get(id),
			health: this.#processes.health,
			processes,
			lookAgainIn: Math.min(
				statuses.includes('busy') || (hasNews && open.size > 0) ? pace.fast : Infinity,
				this.#isAnyBusy ? pace.slow : Infinity,
				least(unseen.map((each) => presumedEndOf(each) - Date.now())),
			),
		};
	}

	#list(
		sessions: readonly KnownSession[],
		needsTitles: boolean,
		asOf: number,
	): Promise<ProcessInPane[] | undefined> {
		// The processes are listed anew when this key changes. It does when a session that had no
		// process writes a line, since a new process may have resumed it.
		const key = sessions.map(({id, lastSign}) => (this.#open.has(id) ? id : lastSign)).join();
		return this.#processes.list(
			{
				key,
				find: async (table) =>
					inFoldersOf(sessions, withoutRelaunches(await this.#traits.find(table))),
				needsTitles,
			},
			asOf,
		);
	}

	#updateOpen(
		sessions: readonly KnownSession[],
		processes: readonly ProcessInPane[],
	): Map<string, ProcessInPane[]> {
		const before = this.#open;
		const {isAlive} = this.#machine;
		for (const {id, lastSign} of sessions) {
			if (before.get(id)?.some(isAlive) === false) this.#leftAt.set(id, lastSign);
		}
		// A script's session that has finished cannot be the one that a process has open.
		const mayBeOpen = sessions.filter(
			(each) => !this.#hasLeft(each) && (each.isAtWork || !each.isHeadless),
		);
		this.#open = openSessions(mayBeOpen, processes, this.#traits.nameInTitle);
		for (const {id, lastSign} of sessions) {
			if (before.has(id) && !this.#open.has(id)) this.#leftAt.set(id, lastSign);
		}
		return this.#open;
	}

	/** It has written nothing since its process left it. */
	#hasLeft({id, lastSign}: KnownSession): boolean {
		return this.#leftAt.get(id) === lastSign;
	}

	#reportOn(session: KnownSession): ProcessReport | undefined {
		const processes = this.#open.get(session.id);
		if (!processes) {
			const isOver = this.#hasLeft(session) || Date.now() >= presumedEndOf(session);
			return isOver ? presumedGone : undefined;
		}
		const statuses = processes.map(({pane}) => this.#traits.statusInTitle?.(pane?.title ?? ''));
		// A title speaks for a session only if its pane is that session's alone, or if all agree.
		const sharers = [...this.#open.values()].filter((other) =>
			other.includes(processes[0] as ProcessInPane),
		);
		const isCertain = new Set(statuses).size === 1 && sharers.length <= processes.length;
		const status = isCertain ? statuses[0] : undefined;
		return {status: status ?? 'alive', panes: panesOf(processes)};
	}
}

const presumedEndOf = ({lastSign}: KnownSession): number => lastSign + endsAfterLastLine;

/** A program may start itself again as a child of the same name. Only the parent counts. */
function withoutRelaunches(processes: readonly Process[]): Process[] {
	const pids = new Set(processes.map(({pid}) => pid));
	return processes.filter(({parent}) => !pids.has(parent));
}
