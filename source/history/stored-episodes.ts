// One table of episodes, as a file of the history holds it.

import path from 'node:path';
import type {Tokens} from '../pricing/tokens.ts';
import type {Digest} from '../store/digest.ts';
import {noDigest} from '../store/digest.ts';
import type {Episode} from '../timeline/episode.ts';
import type {Subject} from '../timeline/vocabulary.ts';
import {endOfTime} from '../timeline/vocabulary.ts';
import type {Column} from './columns.ts';
import {fromGaps, hasLength, packColumn, toGaps, unpackColumn} from './columns.ts';

/** Each list has one item for each episode. A list that would say nothing is left out. */
export type StoredEpisodes = {
	/** As gaps, like `line`. */
	readonly start: readonly number[];
	readonly line: readonly number[];
	/** These three count from the start. `null` is the end of time. */
	readonly end?: readonly (number | null)[] | undefined;
	readonly from?: readonly (number | null)[] | undefined;
	readonly until?: readonly (number | null)[] | undefined;
	readonly subject: Column<Subject>;
	readonly file: Column<string>;
	readonly kind: Column<string>;
	readonly outcome: Column<string>;
	/** Without its id, which would make every note differ. */
	readonly note: Column<object>;
	readonly id?: readonly Digest[] | undefined;
	readonly tokens?: readonly (Tokens | null)[] | undefined;
};

/** A log is shown by its path from the current folder. A name such as "the process table" is no path. */
export const wholePathOf = (name: string): string =>
	path.extname(name) === '' ? name : path.resolve(name);

export function storeEpisodes(episodes: readonly Episode[]): StoredEpisodes {
	const column = <Value>(fieldOf: (episode: Episode) => Value | undefined): Column<Value> =>
		packColumn(episodes.map(fieldOf));
	const unlessAll = <Value>(usual: Value, values: Value[]): Value[] | undefined =>
		values.every((value) => value === usual) ? undefined : values;
	const offsets = (field: 'end' | 'from' | 'until'): (number | null)[] =>
		episodes.map((each) => (each[field] === endOfTime ? null : each[field] - each.start));
	const files = column(({file}) => file.path);
	return {
		start: toGaps(episodes.map(({start}) => start)),
		line: toGaps(episodes.map(({line}) => line)),
		end: unlessAll(0, offsets('end')),
		from: unlessAll(0, offsets('from')),
		until: unlessAll(null, offsets('until')),
		subject: column(({subject}) => subject),
		file: {...files, values: files.values.map((name) => wholePathOf(name ?? ''))},
		kind: column(({kind}) => kind),
		outcome: column(({outcome}) => outcome),
		note: column(({note}) => note && {...note, id: undefined}),
		id: unlessAll(
			noDigest,
			episodes.map(({note}) => note?.id ?? noDigest),
		),
		tokens: unlessAll(
			null,
			episodes.map(({tokens}) => tokens ?? null),
		),
	};
}

export function columnsFit(table: StoredEpisodes): boolean {
	const {start, line, end, from, until, id, tokens, subject, file, kind, outcome, note} = table;
	return (
		[line, end, from, until, id, tokens].every((list) => !list || list.length === start.length) &&
		[subject, file, kind, outcome, note].every((column) => hasLength(column, start.length))
	);
}

export function restoreEpisodes(stored: StoredEpisodes): Episode[] {
	const files = stored.file.values.map((file) => ({path: file ?? ''}));
	const fileAt = unpackColumn({...stored.file, values: files});
	const subjectAt = unpackColumn(stored.subject);
	const kindAt = unpackColumn(stored.kind);
	const outcomeAt = unpackColumn(stored.outcome);
	const noteAt = unpackColumn(stored.note);
	const lines = fromGaps(stored.line);
	return fromGaps(stored.start).map((start, row) => {
		const id = stored.id?.[row];
		return {
			subject: subjectAt(row) ?? {},
			file: fileAt(row),
			line: lines[row],
			start,
			end: stored.end ? timeOf(start, stored.end[row]) : start,
			from: stored.from ? timeOf(start, stored.from[row]) : start,
			until: timeOf(start, stored.until?.[row]),
			kind: kindAt(row),
			outcome: outcomeAt(row),
			note: id ? {id, ...noteAt(row)} : noteAt(row),
			tokens: stored.tokens?.[row] ?? undefined,
			cost: undefined,
		} as Episode;
	});
}

const timeOf = (start: number, offset: number | null | undefined): number =>
	typeof offset === 'number' ? start + offset : endOfTime;
