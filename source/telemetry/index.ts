import type {Format} from '../parsing/format.ts';
import type {Dialect} from './dialect.ts';
import {RecordJournal} from './journal.ts';
import {TelemetryReader} from './reader.ts';
import type {TelemetryRecord} from './records.ts';
import {requestsIn} from './requests.ts';

export const opentelemetry = (dialects: readonly Dialect[]): Format<TelemetryRecord> => ({
	name: 'opentelemetry',
	group: 'sessions',
	kinds: [requestsIn(dialects)],
	createRowStore: (file) => new RecordJournal(file),
	createReader: (context) => new TelemetryReader(context),
});
