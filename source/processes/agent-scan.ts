// Finds the coding agents in tmux panes by their processes alone, so that one with no log is listed too.

import {uniqueBy} from '../store/maps.ts';
import type {Whereabouts} from '../timeline/agent-history.ts';
import type {ProcessReport, ProcessStatus} from '../tracking/process-report.ts';
import {isInterpreter, surelyHasSubcommand} from './command-line.ts';
import {keepOnly} from './keep-only.ts';
import type {Machine} from './machine.ts';
import type {Process, ProcessTable, ProgramNames} from './process-table.ts';
import {isProgram, NoAnswer} from './process-table.ts';
import type {Pane} from './tmux.ts';

/** How a coding agent's process is recognised. */
export type AgentCommand = Omit<ProgramNames, 'subcommands'> & {
	/** With one of these it is a server or a tool, and no agent that a person talks to. */
	readonly otherSubcommands?: readonly string[];
	/** For a program that gives its state in its pane's title. */
	readonly statusInTitle?: (title: string) => ProcessStatus;
	/** For one that gives it in a file in one of its root folders. */
	reportOnDisk?(process: Process, roots: readonly string[]): ProcessReport | undefined;
};

export type KnownProgram = AgentCommand & {
	readonly program: string;
	readonly roots?: readonly string[];
};

export type UnloggedAgent = Whereabouts & {
	readonly program: string;
	readonly pid: number;
	readonly folder?: string | undefined;
	/** The name of that folder's repository. */
	readonly project?: string | undefined;
	readonly startedAt: number;
	/** `alive` unless its process says more. */
	readonly status: ProcessStatus;
	/** What its process says that its session is called. */
	readonly name?: string | undefined;
};

export type ScanOptions = {
	readonly programs: readonly KnownProgram[];
	readonly machine: () => Machine;
	/** Whether an agent that works in this folder is to be listed. */
	isWanted(folder: string | undefined): boolean;
	projectOf(folder: string): string;
	/** For each open session that has a log, the panes that it may be in. */
	panesOfSessions(): readonly (readonly string[])[];
};

type Found = Process & {readonly known: KnownProgram; readonly project: string | undefined};
type FoundInPane = Found & {readonly pane: Pane};

/** A pid is not enough: after `exec` the name differs, and after a pid is reused the start time does. */
const keyOf = ({pid, name, startTicks, startedAt}: Process): string =>
	`${pid} ${name} ${startTicks ?? startedAt}`;

export class AgentScan {
	readonly #options: ScanOptions;
	/** What each process that might have been an agent turned out to be, so that it is examined once. */
	readonly #examined = new Map<string, Found | undefined>();
	#panes: readonly Pane[] = [];
	/** The processes for which the panes were last listed. */
	#panesListedFor = '';
	#inPanes: readonly FoundInPane[] = [];
	#reports = new Map<number, ProcessReport>();

	constructor(options: ScanOptions) {
		this.#options = options;
	}

	/** Those of the last look that still run, and that no session accounts for now. */
	get agents(): UnloggedAgent[] {
		const {isAlive} = this.#options.machine();
		return this.#withoutSession()
			.filter(([process]) => isAlive(process))
			.map(([{known, pid, terminal, folder, project, startedAt}, panes]) => ({
				program: known.program,
				pid,
				terminal,
				folder,
				project,
				startedAt,
				panes,
				status: this.#reports.get(pid)?.status ?? 'alive',
				name: this.#reports.get(pid)?.name,
			}));
	}

	/** If the processes cannot be listed, what was known stays. */
	async look(asOf: number): Promise<void> {
		try {
			const found = await this.#find(await this.#options.machine().table(asOf));
			await this.#placeInPanes(
				found.filter(({folder}) => this.#options.isWanted(folder)),
				asOf,
			);
		} catch (error) {
			if (!(error instanceof NoAnswer)) throw error;
		}
		this.#reports = new Map(this.#withoutSession().map(([each]) => [each.pid, reportOf(each)]));
	}

	async #find(table: ProcessTable): Promise<Found[]> {
		const {programs} = this.#options;
		const candidates = table
			.all()
			.filter(
				({name, terminal}) =>
					terminal && (isInterpreter(name) || programs.some((each) => each.name.test(name))),
			);
		const fresh = candidates.filter((each) => !this.#examined.has(keyOf(each)));
		const lines = await table.commandLines(fresh.map(({pid}) => pid));
		const agents = fresh.flatMap((process) => {
			const line = lines.get(process.pid) ?? [];
			const known = programs.find((each) => isProgram(each, process, line));
			return known && !surelyHasSubcommand(line, known.otherSubcommands ?? [])
				? {...process, known}
				: [];
		});
		const folders = await table.folders(agents.map(({pid}) => pid));
		for (const each of fresh) this.#examined.set(keyOf(each), undefined);
		for (const each of agents) {
			const folder = folders.get(each.pid);
			this.#examined.set(keyOf(each), {
				...each,
				folder,
				project: folder && this.#options.projectOf(folder),
			});
		}
		keepOnly(this.#examined, new Set(candidates.map(keyOf)));
		return [...this.#examined.values()].flatMap((each) => each ?? []);
	}

	async #placeInPanes(found: readonly Found[], asOf: number): Promise<void> {
		const keys = found.map(keyOf).join();
		// A process stays in its pane for life, so tmux is asked again only for a title.
		const needsTitles = this.#withoutSession().some(([{known}]) => known.statusInTitle);
		if (found.length > 0 && (keys !== this.#panesListedFor || needsTitles)) {
			const {panes, failure} = await this.#options.machine().panes(asOf);
			if (failure === 'slow') return;
			this.#panes = panes;
			this.#panesListedFor = keys;
		}
		// The oldest in a pane is the agent. The others are its wrapped program, or commands that it runs.
		const oldestFirst = found.toSorted((a, b) => a.startedAt - b.startedAt || a.pid - b.pid);
		this.#inPanes = uniqueBy(oldestFirst, ({terminal}) => terminal).flatMap((each) => {
			const pane = this.#panes.find(({terminal}) => terminal === each.terminal);
			return pane ? {...each, pane} : [];
		});
	}

	/**
	 * Each session accounts for one process. Where it could be in several panes, so could the
	 * processes that are left over among them.
	 */
	#withoutSession(): [FoundInPane, panes: readonly string[]][] {
		const sessions = this.#options.panesOfSessions().toSorted((a, b) => a.length - b.length);
		const left = new Set(this.#inPanes);
		for (const panes of sessions) {
			const own = [...left].find(({pane}) => panes.includes(pane.id));
			if (own) left.delete(own);
		}
		return [...left].map((each) => [
			each,
			sessions.find((panes) => panes.includes(each.pane.id)) ?? [each.pane.id],
		]);
	}
}

function reportOf(process: FoundInPane): ProcessReport {
	const {known, pane} = process;
	return (
		known.reportOnDisk?.(process, known.roots ?? []) ?? {
			status: known.statusInTitle?.(pane.title) ?? 'alive',
		}
	);
}
