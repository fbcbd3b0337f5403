import type {Inputs} from '../input/inputs.ts';
import {sum} from '../store/collections.ts';
import {plural} from '../text/words.ts';

export function warn(text: string): void {
	process.stderr.write(`crew-top: ${text}\n`);
}

export function warnOfBadRows({reports}: Inputs): void {
	const skipped = sum(reports.map((report) => report.skipped));
	if (skipped > 0) warn(`left out ${plural(skipped, 'bad row')}; crew-top check says why`);
}
