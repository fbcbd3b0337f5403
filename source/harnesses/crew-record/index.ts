import type {Format} from '../../parsing/format.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {sum} from '../../store/numbers.ts';
import {timeOf} from '../../text/timestamp.ts';
import {type Capability, type NudgeSummary, startOfTime} from '../../timeline/vocabulary.ts';
import {Commissions} from '../../tracking/commissions/commissions.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {untitledIfAsked} from '../untitled.ts';
import {readExported} from './exported.ts';
import {readIntervals} from './intervals.ts';
import {isSynthetic, messagesOf} from './meanings.ts';
import {mergeRecords} from './merge.ts';
import {readModels} from './models.ts';
import {type RecordRow, recordDocument} from './parse.ts';
import {Reading} from './reading.ts';
import {readAgents, readSprints} from './roster.ts';
import {readWork} from './work.ts';

export type {CrewRecord} from './record.ts';

export const crewRecord: Format<RecordRow> = {
	name: 'crew-record',
	kinds: [recordDocument],
	createReader: untitledIfAsked((harness, {rules}) => {
		let whole: RecordRow | undefined;
		return {
			read(row) {
				whole = whole ? {...row, record: mergeRecords(whole.record, row.record)} : row;
			},
			finish: () => whole && readRecord(harness, whole, rules),
		};
	}),
};

function readRecord(harness: Harness, whole: RecordRow, rules: Rules): void {
	const {record} = whole;
	const derivesStalls = !record.stalls && rules.deriveRecordStalls === true;
	const commissions = new Commissions(harness, rules, {isRecord: true, derivesStalls});
	const reading = new Reading(harness, whole, commissions);
	const nudgeSummary = nudgeSummaryOf(reading);
	harness.record = {
		present: whole.at,
		document: record,
		synthetic: isSynthetic(record),
		nudgeSummary,
		signsElsewhere: record.operator_seen?.map(({at}) => timeOf(at)),
	};
	if (derivesStalls) harness.declare(['stalls'], startOfTime);
	declareWhatIsRecorded(reading);
	readSprints(reading);
	readIntervals(reading);
	readExported(reading);
	readWork(reading);
	readModels(reading);
	readAgents(reading);
}

function declareWhatIsRecorded({record, harness, operators}: Reading): void {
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
			harness.declare([capability], timeOf(record.recorded_from?.[capability]));
	}
}

function nudgeSummaryOf({record, operators}: Reading): NudgeSummary | undefined {
	const counts = record.nudges?.by_recipient;
	const total = record.nudges?.total ?? (counts && sum(Object.values(counts)));
	if (operators.size === 0 || total === undefined) return undefined;
	return {total, byRecipient: counts && new Map(Object.entries(counts))};
}
