// The registry says which process has a session open, and that process's pane says what it is doing.
// A script's run is not registered, and is found by its folder. So is any session of an older version.
import path from 'node:path';
import {FolderObserver} from '../../../processes/by-folder/observer.ts';
import {openSessions} from '../../../processes/by-folder/open-sessions.ts';
import type {Machine} from '../../../processes/machine.ts';
import {
	type KnownSession,
	mostUrgent,
	type Observation,
	type Observer,
	pace,
	presumedGone,
} from '../../../processes/observer.ts';
import {whereaboutsOf} from '../../../processes/process-matching.ts';
import {findProgram, type Process, type ProcessTable} from '../../../processes/process-table.ts';
import {RecentChange} from '../../../processes/recent-change.ts';
import {type ProcessInPane, RunningProcesses} from '../../../processes/running-processes.ts';
import {exists} from '../../../system/stat.ts';
import {plural} from '../../../text/words.ts';
import {endsAfterLastLine, type ProcessReport} from '../../../tracking/process-report.ts';
import {command} from './command.ts';
import {LogLag} from './log-lag.ts';
import {isWriterOf, type Registration, readRegistry} from './registry.ts';
import {statusInTitle} from './title.ts';

export class QwenObserver implements Observer {
	readonly folder: string;
	readonly #root: string;
	readonly #processes: RunningProcesses;
	readonly #byFolder: FolderObserver;
	readonly #activity = new RecentChange();
	readonly #lag = new LogLag();

	constructor(root: string, machine: Machine) {
		this.folder = path.join(root, 'sessions');
		this.#root = root;
		this.#processes = new RunningProcesses(machine);
		this.#byFolder = new FolderObserver(command, machine);
	}

	async look(known: readonly KnownSession[], asOf: number): Promise<Observation> {
		const entries = readRegistry(this.folder);
		if (!entries) return this.#byFolder.look(known, asOf);
		const sessions = known.filter(({hasParent}) => !hasParent);
		const hasNews = this.#activity.hasJustChanged(sessions.map(({lastSign}) => lastSign).join());
		const processes = await this.#list(entries, sessions, asOf);
		const {health, isFailing} = this.#processes;
		if (!processes) return {reportOn: () => undefined, health, lookAgainIn: pace.slow};

		const registered = this.#reportsOnRegistered(sessions, entries, processes);
		const isInContainer = ({id}: KnownSession): boolean =>
			entries.some(({session, isLocal}) => session === id && !isLocal);
		// A script's run is over with its turn. A sandbox's launcher stays outside the container.
		const unplaced = sessions.filter(
			(each) => !registered.has(each.id) && (each.isAtWork || isInContainer(each)),
		);
		const others = processes.filter((each) => !entries.some((entry) => isWriterOf(entry, each)));
		const open = openSessions(unplaced, others);
		const reportOn = (session: KnownSession): ProcessReport | undefined => {
			if (session.hasParent) return undefined;
			const hosts = open.get(session.id);
			const report = hosts ? {status: 'alive' as const, ...whereaboutsOf(hosts)} : undefined;
			const isUnsure = (): boolean => isFailing || isInContainer(session) || mayRunUnseen(session);
			return registered.get(session.id) ?? report ?? (isUnsure() ? undefined : presumedGone);
		};
		const statuses = [...registered.values()].map(({status}) => status);
		const isInTurn = sessions.some(({isAtWork}) => isAtWork);
		const isUrgent = hasNews || statuses.includes('busy');
		return {
			reportOn,
			health: [
				{
					kind: 'pid-files',
					label: 'pid files',
					fallback: 'going by the transcripts',
					path: this.folder,
					state: 'ok',
					detail: plural(registered.size, 'open session'),
				},
				...health,
			],
			processes,
			lookAgainIn: isUrgent ? pace.fast : isInTurn || isFailing ? pace.slow : undefined,
		};
	}

	#list(
		entries: readonly Registration[],
		sessions: readonly KnownSession[],
		asOf: number,
	): Promise<ProcessInPane[] | undefined> {
		// A line in a session that is not registered may come from a new process.
		const signs = sessions.map(({id, lastSign}) =>
			entries.some(({session}) => session === id) ? id : lastSign,
		);
		const key = [entries.map(({pid, modifiedAt}) => `${pid} ${modifiedAt}`), signs].join();
		const find = (table: ProcessTable): Promise<Process[]> => findProcesses(table, entries);
		return this.#processes.list({key, find, needsTitles: true}, asOf);
	}

	#reportsOnRegistered(
		sessions: readonly KnownSession[],
		entries: readonly Registration[],
		processes: readonly ProcessInPane[],
	): Map<string, ProcessReport> {
		const reports = new Map<string, ProcessReport>();
		for (const session of sessions) {
			const own = entries.filter((entry) => entry.session === session.id);
			const report = mostUrgent(
				own.flatMap((entry) => {
					const writer = processes.find((each) => isWriterOf(entry, each));
					if (!writer) return [];
					const status = statusInTitle(writer.pane?.title ?? '', session, entry, this.#root);
					return {status, startedAt: writer.startedAt, ...whereaboutsOf([writer])};
				}),
			);
			if (!report) continue;
			reports.set(session.id, {...report, status: this.#lag.statusOf(session, report.status)});
		}
		return reports;
	}
}

/** The registered processes, and the launchers that have no such process below them. */
async function findProcesses(
	table: ProcessTable,
	entries: readonly Registration[],
): Promise<Process[]> {
	const writers = table.all().filter((each) => entries.some((entry) => isWriterOf(entry, each)));
	const above = new Set(
		writers.flatMap(({pid, parent}) => [pid, parent, table.get(parent)?.parent]),
	);
	const launchers = await findProgram(table, command);
	return [...writers, ...launchers.filter(({pid}) => !above.has(pid))];
}

/** A script may run it in a container. A terminal leaves `<session>.runtime.json`, until /clear removes it. */
function mayRunUnseen({isAtWork, wasSeenAlive, lastSign, file, id}: KnownSession): boolean {
	if (!isAtWork || wasSeenAlive || Date.now() >= lastSign + endsAfterLastLine) return false;
	return !exists(path.join(path.dirname(file), `${id}.runtime.json`));
}
