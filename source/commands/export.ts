import {exportRecord} from '../export/record.ts';
import {recordText} from '../export/record-text.ts';
import {documentLimit, inMegabytes} from '../input/limits.ts';
import {openForSharing} from './open-for-sharing.ts';
import type {Options} from './options.ts';
import {warn, warnOfOmissions} from './warnings.ts';
import {writeOutput} from './write-output.ts';

export async function run(options: Options): Promise<void> {
	const {snapshot, inputs} = await openForSharing(options);
	const bytes = await writeOutput(recordText(exportRecord(snapshot, Date.now())), options, inputs);

	warnOfOmissions(inputs);
	if (bytes > documentLimit) {
		const limit = inMegabytes(documentLimit);
		warn(`the record is over the ${limit} that crew-top reads; narrow it with --since or --sprint`);
	}
}
