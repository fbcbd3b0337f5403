// The pane's title keeps its `!` until an approved command has ended, and the log has no line for
// the approval. So a new child process is the only sign that the prompt has been answered.
import {FolderObserver} from '../../processes/by-folder/observer.ts';
import {keepOnly} from '../../processes/keep-only.ts';
import type {Machine} from '../../processes/machine.ts';
import type {KnownSession, Observation, Observer} from '../../processes/observer.ts';
import {NoAnswer} from '../../processes/process-table.ts';
import {second} from '../../text/duration.ts';
import {processTraits} from './process.ts';

/** A younger child may be one of the brief commands that the program runs for itself. */
const youngestCommand = 2 * second;

export class ApprovalObserver implements Observer {
	readonly #machine: Machine;
	readonly #byFolder: FolderObserver;
	/** When each session's approved command began. It holds between that command's processes too. */
	readonly #approvedAt = new Map<string, number>();

	constructor(machine: Machine) {
		this.#machine = machine;
		this.#byFolder = new FolderObserver(processTraits, machine);
	}

	async look(sessions: readonly KnownSession[], asOf: number): Promise<Observation> {
		const seen = await this.#byFolder.look(sessions, asOf);
		const asking = sessions.filter((each) => seen.reportOn(each)?.status === 'permission');
		const stillRunning = asking.filter(
			({id, lastSign}) => (this.#approvedAt.get(id) ?? 0) > lastSign,
		);
		keepOnly(this.#approvedAt, new Set(stillRunning.map(({id}) => id)));
		for (const session of asking.filter((each) => !stillRunning.includes(each))) {
			// A sub-agent's command has the same parent, and must not hide a prompt.
			const isDelegating = sessions.some(
				({hasParent, isAtWork, folder}) => hasParent && isAtWork && folder === session.folder,
			);
			if (!isDelegating) await this.#findCommand(session, seen.reportOn(session)?.pid, asOf);
		}
		return {
			...seen,
			reportOn: (session) => {
				const report = seen.reportOn(session);
				const since = this.#approvedAt.get(session.id);
				return since === undefined ? report : {...report, status: 'busy', since};
			},
		};
	}

	async #findCommand(
		{id, lastSign}: KnownSession,
		pid: number | undefined,
		asOf: number,
	): Promise<void> {
		try {
			const command = (await this.#machine.table(asOf))
				.all()
				.find(
					({parent, startedAt}) =>
						parent === pid && startedAt > lastSign && Date.now() - startedAt > youngestCommand,
				);
			if (command) this.#approvedAt.set(id, Math.round(command.startedAt));
		} catch (error) {
			if (!(error instanceof NoAnswer)) throw error;
		}
	}
}
