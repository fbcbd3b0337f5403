import {exportRecord} from '../export/record.ts';
import {recordText} from '../export/record-text.ts';
import {documentLimit, inMegabytes} from '../input/limits.ts';
import {sum} from '../store/collections.ts';
import {plural} from '../text/words.ts';
import {openForSharing} from './open-for-sharing.ts';
import type {Options} from './options.ts';
import {writeOutput} from './write-output.ts';

export async function run(options: Options): Promise<void> {
	const {snapshot, inputs} = await openForSharing(options);
	const bytes = await writeOutput(recordText(exportRecord(snapshot, Date.now())), options, inputs);

	const warn = (text: string): boolean => process.stderr.write(`crew-top: ${text}\n`);
	const skipped = sum(inputs.reports.map((report) => report.skipped));
	if (skipped > 0) warn(`left out ${plural(skipped, 'bad row')}; crew-top check says why`);
	if (bytes > documentLimit) {
		const limit = inMegabytes(documentLimit);
		warn(`the record is over the ${limit} that crew-top reads; narrow it with --since or --at`);
	}
}
