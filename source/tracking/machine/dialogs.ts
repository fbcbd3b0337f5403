// The dialogs that a log records in one turn: requests for permission, questions and plans.
import type {Digest} from '../../store/digest.ts';
import type {LogRow, Wait} from '../events.ts';

/** `row` is dated at the time from which the dialog is on the screen. */
export type OpenDialog = {readonly dialog: Wait; readonly row: LogRow};

/** Parallel calls may ask at once, but a person sees and answers one dialog after another. */
export class Dialogs {
	private queue: OpenDialog[] = [];

	get current(): OpenDialog | undefined {
		return this.queue[0];
	}

	open(row: LogRow, dialog: Wait): void {
		this.queue.push({dialog, row});
	}

	/** Returns whether it was open. */
	close(at: number, id: Digest): boolean {
		return this.closeWhere(at, ({dialog}) => dialog === id);
	}

	closeForCall(at: number, id: Digest): void {
		this.closeWhere(at, ({call}) => call === id);
	}

	clear(): void {
		this.queue = [];
	}

	private closeWhere(at: number, test: (dialog: Wait) => boolean): boolean {
		if (!this.queue.some(({dialog}) => test(dialog))) return false;
		const {current} = this;
		this.queue = this.queue.filter(({dialog}) => !test(dialog));
		const next = this.current;
		if (next && next !== current) this.queue[0] = {...next, row: {...next.row, at}};
		return true;
	}
}
