// The dialogs that a log records in one turn: requests for permission, questions and plans.
import type {Digest} from '../../store/digest.ts';
import type {Dialog, Row} from '../events.ts';

/** `row` is dated at the time from which the dialog is on the screen. */
export type OpenDialog = {readonly dialog: Dialog; readonly row: Row};

/** Parallel calls may ask at once, but a person sees and answers one dialog after another. */
export class Dialogs {
	#open: OpenDialog[] = [];

	get current(): OpenDialog | undefined {
		return this.#open[0];
	}

	open(row: Row, dialog: Dialog): void {
		this.#open.push({dialog, row});
	}

	/** Returns whether it was open. */
	close(at: number, id: Digest): boolean {
		return this.#closeWhere(at, ({dialog}) => dialog === id);
	}

	closeForCall(at: number, id: Digest): void {
		this.#closeWhere(at, ({call}) => call === id);
	}

	clear(): void {
		this.#open = [];
	}

	#closeWhere(at: number, test: (dialog: Dialog) => boolean): boolean {
		if (!this.#open.some(({dialog}) => test(dialog))) return false;
		const {current} = this;
		this.#open = this.#open.filter(({dialog}) => !test(dialog));
		const next = this.current;
		if (next && next !== current) this.#open[0] = {...next, row: {...next.row, at}};
		return true;
	}
}
