import path from 'node:path';
import type {DatabaseKind, Format} from '../../parsing/format.ts';
import type {LogRow} from '../../tracking/events.ts';

type FormatAndKind = readonly [Format, DatabaseKind<LogRow>];

const databaseKinds = (formats: readonly Format[]): FormatAndKind[] =>
	formats.flatMap((format) =>
		format.kinds.flatMap((kind) => (kind.shape === 'database' ? [[format, kind] as const] : [])),
	);

export const databaseKindByName = (
	formats: readonly Format[],
	file: string,
): FormatAndKind | undefined =>
	databaseKinds(formats).find(([, kind]) => kind.fileName.test(path.basename(file)));

/** A fork has its parent's tables. A table of its own tells them apart, or else the file's name. */
export function databaseKindOf(
	formats: readonly Format[],
	file: string,
	tables: ReadonlySet<string>,
): FormatAndKind | undefined {
	const fitting = databaseKinds(formats).filter(([, kind]) => kind.recognises(tables));
	return (
		fitting.find(([, {ownTable}]) => ownTable && tables.has(ownTable)) ??
		fitting.find(([, {fileName}]) => fileName.test(path.basename(file))) ??
		fitting[0]
	);
}
