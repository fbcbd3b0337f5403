import type {Capability} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {sum} from '../../store/collections.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Format} from '../format.ts';
import {perProject} from '../shared/per-project.ts';
import {readExported} from './exported.ts';
import {readIntervals} from './intervals.ts';
import {isSynthetic, messagesOf} from './meanings.ts';
import {mergeRecords} from './merge.ts';
import {readModels} from './models.ts';
import {type RecordRow, recordDocument} from './parse.ts';
import {Reading} from './reading.ts';
import {readAgents, readGlow, readSprints} from './roster.ts';
import {readWork} from './work.ts';

export const crewRecord: Format<RecordRow> = {
	name: 'crew-record',
	kinds: [recordDocument],
	createReader: perProject('crew-record', (timeline, {rules}) => {
		let whole: RecordRow | undefined;
		return {
			read(row) {
				whole = whole ? {...row, record: mergeRecords(whole.record, row.record)} : row;
			},
			finish: () => whole && readRecord(timeline, whole, rules),
		};
	}),
};

function readRecord(timeline: Timeline, whole: RecordRow, rules: Rules): void {
	const reading = new Reading(timeline, whole);
	const {record} = reading;
	timeline.present = reading.present;
	timeline.document = record;
	timeline.synthetic = isSynthetic(record);
	declareWhatIsRecorded(reading);
	readSprints(reading);
	readIntervals(reading);
	readExported(reading);
	readWork(reading, rules);
	readModels(reading);
	// Last, so that an agent's own `since` overrules its first mention.
	readAgents(reading);
	readGlow(reading);
}

function declareWhatIsRecorded({record, timeline, operators}: Reading): void {
	const present: Readonly<Record<Capability, unknown>> = {
		sprints: record.sprints,
		stalls: record.stalls,
		findings: record.findings,
		cyber: record.cyber,
		nudges: operators.size > 0 && messagesOf(record),
		tokens: record.tokens,
	};
	for (const capability of Object.keys(present) as Capability[]) {
		if (present[capability])
			timeline.startRecording([capability], timeOf(record.recorded_from?.[capability]));
	}

	const counts = record.nudges?.by_recipient;
	const total = record.nudges?.total ?? (counts && sum(Object.values(counts)));
	if (operators.size > 0 && total !== undefined) {
		timeline.nudgeSummary = {total, byRecipient: counts && new Map(Object.entries(counts))};
	}
}
