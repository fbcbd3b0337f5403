import path from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {groupBy} from '../../store/collections.ts';
import {minute} from '../../text/duration.ts';
import {listSome, plural} from '../../text/words.ts';
import type {ProcessReport} from '../../tracking/process-report.ts';
import type {Machine} from '../machine.ts';
import {
	gone,
	type KnownSession,
	mostUrgent,
	type Observation,
	type Observer,
	pace,
	type SourceHealth,
	unknown,
} from '../observer.ts';
import type {Process} from '../process-table.ts';
import {RunningProcesses} from '../running-processes.ts';
import {isForeignDomain} from './pid-domain.ts';
import {type Content, type PidFile, PidFolder} from './pid-folder.ts';

/** Long enough for a file that is being written to be whole. */
const rereadAfter = 20;

export class ClaudeCodeObserver implements Observer {
	readonly folder: string;
	readonly #files: PidFolder;
	readonly #processes: RunningProcesses;
	#isFirstLook = true;

	constructor(root: string, machine: Machine) {
		this.folder = path.join(root, 'sessions');
		this.#files = new PidFolder(this.folder);
		this.#processes = new RunningProcesses(machine);
	}

	async look(_sessions: readonly KnownSession[], asOf: number): Promise<Observation> {
		const files = await this.#read();
		if (!files)
			return {reportOn: () => undefined, health: [this.#health('absent', 'no such folder')]};

		const local = files.filter(({content}) => !isForeignDomain(content?.pidDomain));
		const processes = await this.#processes.list(
			{
				key: local
					.map(({pid, content}) => `${pid} ${content?.procStart} ${content?.report.startedAt}`)
					.join(),
				find: (table) =>
					local.flatMap((file) => {
						const found = table.get(file.pid);
						return found && isWriterOf(file, found) ? found : [];
					}),
			},
			asOf,
		);
		const byPid = new Map(processes?.map((each) => [each.pid, each]));
		// A file whose process cannot be tested is believed.
		const live = files.filter((file) => !processes || !local.includes(file) || byPid.has(file.pid));
		const reportOf = (file: PidFile, session: KnownSession): ProcessReport => {
			const pane = local.includes(file) ? byPid.get(file.pid)?.pane : undefined;
			if (!file.content) return unknown;
			return {
				...file.content.report,
				title: titleOf(file.content, session),
				panes: pane && [pane.id],
			};
		};
		const bySession = groupBy(live, ({session}) => session);
		return {
			reportOn(session) {
				if (!hasOwnProcess(session)) return undefined;
				const own = bySession.get(session.id);
				if (own) return mostUrgent(own.map((file) => reportOf(file, session)));
				// A file that cannot be understood may be any session's.
				return bySession.has(undefined) ? undefined : gone;
			},
			health: [this.#healthOf(live), ...this.#processes.health],
			processes,
			lookAgainIn: live.some(({isBeingWritten}) => isBeingWritten) ? pace.slow : undefined,
		};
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
		return {kind: 'pid-files', path: this.folder, state, detail};
	}
}

/** A teammate may be a session of its own. Any other sub-agent runs inside its parent's process. */
function hasOwnProcess({id, file, hasParent}: KnownSession): boolean {
	return !hasParent || path.basename(file, '.jsonl') === id;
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
