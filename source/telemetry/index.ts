import type {Format} from '../parsing/format.ts';
import {RecordJournal} from './journal.ts';
import {TelemetryReader} from './reader.ts';
import type {TelemetryRecord} from './records.ts';
import {requests} from './requests.ts';

export const opentelemetry: Format<TelemetryRecord> = {
	name: 'opentelemetry',
	group: 'sessions',
	kinds: [requests],
	createRowStore: (file) => new RecordJournal(file),
	createReader: (context) => new TelemetryReader(context),
};
