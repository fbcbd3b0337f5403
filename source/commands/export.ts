import {exportRecord} from '../export/record.ts';
import {recordText} from '../export/record-text.ts';
import {whyTooLarge} from '../input/intake.ts';
import {UserError} from '../text/user-error.ts';
import {openForSharing} from './open-for-sharing.ts';
import type {Options} from './options.ts';
import {warnOfOmissions} from './warnings.ts';
import {inChunks, writeOutput} from './write-output.ts';

export async function run(options: Options): Promise<void> {
	const {snapshot, inputs} = await openForSharing(options);
	// The whole record is made first, because what has gone to a pipe cannot be taken back.
	const chunks: Buffer[] = [];
	let size = 0;
	for (const chunk of inChunks(recordText(exportRecord(snapshot, Date.now())))) {
		chunks.push(chunk);
		size += chunk.length;
		const cause = whyTooLarge(size);
		if (cause)
			throw new UserError(`crew-top could not read this export back: it is ${cause}\n${narrowIt}`);
	}
	await writeOutput(chunks, options, inputs);
	warnOfOmissions(snapshot.query);
}

const narrowIt = 'Nothing was written. Narrow it with --since, --sprint or --agent.';
