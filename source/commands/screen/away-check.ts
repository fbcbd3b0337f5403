import type {OtherSessions} from '../../crew/query/view.ts';
import type {Inputs} from '../../input/inputs.ts';
import type {ScreenModel} from '../../ui/screen-model.ts';
import type {Options} from '../flags/options.ts';
import {unreadSessions, withOtherSessions} from '../opening/other-sessions.ts';

/** Reads the other sessions for pane 7, and only while it is open. */
export class AwayCheck {
	readonly #options: Options;
	readonly #inputs: Inputs;
	readonly #onChange: () => void;
	#read: OtherSessions | undefined;
	#isReading = false;

	constructor(options: Options, inputs: Inputs, onChange: () => void) {
		this.#options = options;
		this.#inputs = inputs;
		this.#onChange = onChange;
	}

	get otherSessions(): OtherSessions | undefined {
		return this.#read ?? unreadSessions(this.#options, this.#inputs);
	}

	async afterFrame({choices, totals, query}: ScreenModel): Promise<void> {
		if (this.#isReading || choices.focus !== 'totals' || !totals().needsOtherSessions) return;
		this.#isReading = true;
		const {view} = await withOtherSessions(
			this.#options,
			query.with({otherSessions: this.otherSessions}),
		);
		this.#read = view.otherSessions;
		this.#isReading = false;
		this.#onChange();
	}
}
