import path from 'node:path';
import type {DatabaseKind, Format} from '../../parsing/format.ts';
import type {LogRow} from '../../tracking/events.ts';

type FormatAndKind = readonly [Format, DatabaseKind<LogRow>];

export const databaseKinds = (formats: readonly Format[]): FormatAndKind[] =>
	formats.flatMap((format) =>
		format.kinds.flatMap((kind) => (kind.shape === 'database' ? [[format, kind] as const] : [])),
	);

export const databaseKindByName = (
	formats: readonly Format[],
	file: string,
): FormatAndKind | undefined =>
	databaseKinds(formats).find(([, kind]) => kind.fileName.test(path.basename(file)));
