import type {ActivityElsewhere} from '../../crew/query/view.ts';
import type {Inputs} from '../../input/inputs.ts';
import type {ScreenModel} from '../../ui/screen-model.ts';
import type {Options} from '../flags/options.ts';
import {initialActivityElsewhere, withActivityElsewhere} from '../opening/activity-elsewhere.ts';

/** Reads the other sessions for pane 7, and only while it is open. */
export class ActivityLoader {
	readonly #options: Options;
	readonly #inputs: Inputs;
	readonly #onChange: () => void;
	#loaded: ActivityElsewhere | undefined;
	#isReading = false;

	constructor(options: Options, inputs: Inputs, onChange: () => void) {
		this.#options = options;
		this.#inputs = inputs;
		this.#onChange = onChange;
	}

	get elsewhere(): ActivityElsewhere | undefined {
		return this.#loaded ?? initialActivityElsewhere(this.#options, this.#inputs);
	}

	async afterFrame({choices, totals, query}: ScreenModel): Promise<void> {
		if (this.#isReading || choices.focus !== 'totals' || !totals().needsActivityElsewhere) return;
		this.#isReading = true;
		const {view} = await withActivityElsewhere(
			this.#options,
			query.with({elsewhere: this.elsewhere}),
		);
		this.#loaded = view.elsewhere;
		this.#isReading = false;
		this.#onChange();
	}
}
