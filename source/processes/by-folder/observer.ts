// For programs that keep no pid file or lock: a session is open while a process of that name works
// in its folder.
import {least, sum} from '../../store/collections.ts';
import {endsAfterLastLine, type ProcessReport} from '../../tracking/process-report.ts';
import type {Machine} from '../machine.ts';
import {type KnownSession, type Observation, type Observer, pace} from '../observer.ts';
import {inFoldersOf, panesOf} from '../process-matching.ts';
import type {Process} from '../process-table.ts';
import {type ProcessInPane, RunningProcesses} from '../running-processes.ts';
import {Settling} from '../settling.ts';
import {openSessions} from './open-sessions.ts';
import type {ProgramTraits} from './programs.ts';

/** The program may be running out of sight, as in a container, so a new line overrules this. */
const presumedGone: ProcessReport = {status: 'gone', isPresumed: true};

export class FolderObserver implements Observer {
	readonly #traits: ProgramTraits;
	readonly #machine: Machine;
	readonly #processes: RunningProcesses;
	readonly #activity = new Settling();
	/** As of the last look. */
	#open = new Map<string, ProcessInPane[]>();
	/** The sessions whose process was seen to end or to leave them, and their last sign by then. */
	readonly #left = new Map<string, number>();
	#isAnyBusy = false;

	constructor(traits: ProgramTraits, machine: Machine) {
		this.#traits = traits;
		this.#machine = machine;
		this.#processes = new RunningProcesses(machine);
	}

	async look(known: readonly KnownSession[], asOf: number): Promise<Observation> {
		const {nameInTitle, statusInTitle} = this.#traits;
		const sessions = known.filter(({hasParent}) => !hasParent);
		const hasNews = this.#activity.isFresh(String(sum(sessions.map(({lastSign}) => lastSign))));
		const watchesTitles = hasNews ? Boolean(nameInTitle ?? statusInTitle) : this.#isAnyBusy;
		const processes = await this.#list(sessions, watchesTitles, asOf);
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
		// A line from a session that had no process may mean that a new one has resumed it.
		const key = sessions.map(({id, lastSign}) => (this.#open.has(id) ? id : lastSign)).join();
		return this.#processes.list(
			{
				key,
				find: async (table) =>
					inFoldersOf(sessions, withoutHelpers(await this.#traits.find(table))),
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
			if (before.get(id)?.some(isAlive) === false) this.#left.set(id, lastSign);
		}
		// A script's run that has finished competes for no process.
		const contenders = sessions.filter(
			(each) => !this.#hasLeft(each) && (each.isAtWork || !each.isHeadless),
		);
		this.#open = openSessions(contenders, processes, this.#traits.nameInTitle);
		for (const {id, lastSign} of sessions) {
			if (before.has(id) && !this.#open.has(id)) this.#left.set(id, lastSign);
		}
		return this.#open;
	}

	/** It has written nothing since its process left it. */
	#hasLeft({id, lastSign}: KnownSession): boolean {
		return this.#left.get(id) === lastSign;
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
		const [status = 'alive', other] = new Set(statuses);
		const isCertain = other === undefined && sharers.length <= processes.length;
		return {status: isCertain ? status : 'alive', panes: panesOf(processes)};
	}
}

const presumedEndOf = ({lastSign}: KnownSession): number => lastSign + endsAfterLastLine;

/** A launcher starts the program proper under the same name, and the two are one. */
function withoutHelpers(processes: readonly Process[]): Process[] {
	const pids = new Set(processes.map(({pid}) => pid));
	return processes.filter(({parent}) => !pids.has(parent));
}
