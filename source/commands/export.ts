import {exportRecord} from '../export/record.ts';
import {recordText} from '../export/record-text.ts';
import {whyTooLarge} from '../input/bytes/document-size.ts';
import {isTooDeep, tooDeep, UserError} from '../text/user-error.ts';
import type {Options} from './flags/options.ts';
import {snapshotForTimeAway} from './opening/activity-elsewhere.ts';
import {openForSharing} from './opening/open-for-sharing.ts';
import {warnOfOmissions} from './output/warnings.ts';
import {inChunks, writeOutput} from './output/write-output.ts';

export async function run(options: Options): Promise<void> {
	const opened = await openForSharing(options);
	const snapshot = await snapshotForTimeAway(options, opened.snapshot);
	await writeOutput(
		collectWithinLimits(recordText(exportRecord(snapshot, Date.now()))),
		options,
		opened.inputs,
	);
	warnOfOmissions(snapshot.query);
}

/** The whole record is made before any is written, because a pipe cannot give it back. */
function collectWithinLimits(text: Iterable<string>): Buffer[] {
	const chunks: Buffer[] = [];
	let size = 0;
	try {
		for (const chunk of inChunks(text)) {
			chunks.push(chunk);
			size += chunk.length;
			const cause = whyTooLarge(size);
			if (cause) throw refusal(`it is ${cause}`);
		}
	} catch (error) {
		throw isTooDeep(error) ? refusal(tooDeep) : error;
	}
	return chunks;
}

function refusal(cause: string): UserError {
	const wayOut = 'Nothing was written. Narrow it with --since, --sprint or --agent.';
	return new UserError(`this export could not be read back: ${cause}\n${wayOut}`);
}
