// An episode has two intervals. `start` and `end` say when the thing happened. `from` and `until`
// say which views show this version of it: a work item that passes to another agent gets a second
// version, so that a replay does not show the change before its time.
import type {Cost} from '../pricing/cost.ts';
import type {Tokens} from '../pricing/tokens.ts';
import {
	endOfTime,
	type Kinds,
	type Notes,
	type Origin,
	type Outcomes,
	type Subject,
	type TableName,
	tableNames,
} from './vocabulary.ts';

export type Episode<Name extends TableName = TableName> = Origin & {
	readonly subject: Subject;
	readonly start: number;
	/** An end in the future is what will happen if no other row comes. */
	readonly end: number;
	readonly from: number;
	readonly until: number;
	readonly kind: Kinds[Name] | undefined;
	readonly outcome: Outcomes[Name] | undefined;
	readonly note: Notes[Name] | undefined;
	readonly tokens: Tokens | undefined;
	/** What the tokens cost. The crew adds it, unless an export or a sum has it already. */
	readonly cost: Cost | undefined;
};

/** By default it is open for ever, and shown from its start. */
export type Draft<Name extends TableName> = {
	readonly subject: Subject;
	readonly origin: Origin;
	readonly start: number;
} & {
	readonly [Field in Exclude<keyof Episode, keyof Origin | 'subject' | 'start'>]?:
		| Episode<Name>[Field]
		| undefined;
};

export function episodeOf<Name extends TableName>(draft: Draft<Name>): Episode<Name> {
	const {subject, origin, start, kind, outcome, note, tokens, cost} = draft;
	const {end = endOfTime, from = start, until = endOfTime} = draft;
	return {
		subject,
		file: origin.file,
		line: origin.line,
		start,
		end: Math.max(start, end),
		from,
		until,
		kind,
		outcome,
		note,
		tokens,
		cost,
	};
}

export const isShownAt = ({from, until}: Episode, at: number): boolean => from <= at && at < until;

/** When this version of it ended, or gave way to another. */
export const shownUntil = ({end, until}: Episode): number => Math.min(end, until);

/** Episodes that lie close together in time. A block that changes is replaced by another object. */
export type Block<Name extends TableName = TableName> = Iterable<Episode<Name>>;

export type EpisodeLists = {readonly [Name in TableName]: readonly Episode<Name>[]};
export type BlockLists = {readonly [Name in TableName]: readonly Block<Name>[]};

/** An object with one field for each table. */
export function byTable<Tables extends Readonly<Record<TableName, unknown>>>(
	create: (name: TableName) => unknown,
): Tables {
	return Object.fromEntries(tableNames.map((name) => [name, create(name)])) as Tables;
}
