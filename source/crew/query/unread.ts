// A source is *unread* if it could not be opened, or was not read to its end. Every sum is then a
// lower bound. A row that is skipped does not make its source unread.
import {formatCount} from '../../text/words.ts';

/** A file, a folder or a host. */
export type Unread = {readonly path: string; readonly cause: string};

export const listUnread = (causes: ReadonlyMap<string, string>): Unread[] =>
	[...causes].map(([path, cause]) => ({path, cause}));

export const pathAndCause = ({path, cause}: Unread): string => `${path}: ${cause}`;

/** A folder of compressed logs can hold thousands. */
const mostNamed = 20;

/** `opencode.db (the database is locked)` for each. */
export function describeUnread(unread: readonly Unread[]): string[] {
	const named = unread.slice(0, mostNamed).map(({path, cause}) => `${path} (${cause})`);
	const rest = unread.length - named.length;
	return rest > 0
		? [...named, `${formatCount(rest)} more (snapshot --json lists them all)`]
		: named;
}

/** For the column `unread` of a CSV file. */
export const unreadCell = (unread: readonly Unread[]): string => describeUnread(unread).join('; ');

export const lowerBoundNote = 'Every sum is a lower bound, because not every source was read.';

/** The lines that go under a table or a frame. There are none if all was read. */
export function unreadNotes(unread: readonly Unread[]): string[] {
	const named = describeUnread(unread).map((text) => `Not read: ${text}`);
	return named.length > 0 ? [lowerBoundNote, ...named] : [];
}
