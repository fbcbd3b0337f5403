import type {Format} from '../parsing/format.ts';
import type {Dialect} from './dialect.ts';
import type {TelemetryRecord} from './records.ts';
import {requestsIn} from './requests.ts';

export const opentelemetry = (dialects: readonly Dialect[]): Format<TelemetryRecord> => ({
	name: 'opentelemetry',
	kinds: [requestsIn(dialects)],
});
