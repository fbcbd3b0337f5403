// An *item* is a task, an epic or anything else with an id. Up to three files tell of it: the
// board while it is open, then the archive and the ledger.
import type {LogRow} from '../../parsing/format.ts';

export type Place = 'board' | 'archive' | 'ledger';

/** A line under `## Log`, without its text. */
export type LogNote = {readonly at: number; readonly author: string | undefined};

/** What one file says of an item. `at` is the latest time in it. */
export type Item = LogRow & {
	readonly place: Place;
	readonly id: string;
	readonly type?: string | undefined;
	readonly title?: string | undefined;
	readonly assignee?: string | undefined;
	readonly parent?: string | undefined;
	readonly priority?: string | undefined;
	readonly due?: string | undefined;
	readonly tags?: readonly string[] | undefined;
	readonly column?: string | undefined;
	readonly columnHistory?: readonly string[] | undefined;
	/** The contract's. */
	readonly status?: string | undefined;
	readonly reworks?: number | undefined;
	readonly constraints?: number | undefined;
	readonly deliverables?: readonly string[] | undefined;
	readonly relatedFiles?: readonly string[] | undefined;
	readonly filesChanged?: readonly string[] | undefined;
	readonly subtasks?: {readonly done: number; readonly total: number} | undefined;
	readonly createdAt?: number | undefined;
	readonly pickedUpAt?: number | undefined;
	readonly deliveredAt?: number | undefined;
	/** When it came to stand as it does. Notes do not move this. */
	readonly changedAt: number;
	readonly closedAt?: number | undefined;
	readonly cycleTime?: number | undefined;
	readonly notes?: readonly LogNote[] | undefined;
};

/** Items are edited by hand, and `In Progress` means `in_progress`. */
export const statusOf = (text: string | null | undefined): string | undefined =>
	text?.trim().toLowerCase().replace(/[- ]/g, '_') || undefined;

export const isEpic = (item: Item): boolean => item.type?.toLowerCase() === 'epic';

const plainName = (name: string): string => name.trim().replace(/^@/, '').toLowerCase();
const isPerson = (name = ''): boolean => ['human', 'operator', 'user'].includes(plainName(name));

export const isWithPerson = ({assignee}: Item): boolean => isPerson(assignee);

/** Whether a note may be from whoever does the work. One from anybody else is no progress. */
export function isProgress({author}: LogNote, {assignee}: Item): boolean {
	if (!author) return true;
	return assignee ? plainName(author) === plainName(assignee) : !isPerson(author);
}

export const producerOf = (item: Item): string | undefined =>
	isWithPerson(item) ? undefined : item.assignee;

/** Files are edited by hand, so an item may close before it was created. */
export function startOf({createdAt, pickedUpAt, changedAt, closedAt}: Item): number {
	return Math.min(createdAt ?? pickedUpAt ?? changedAt, closedAt ?? Infinity);
}

export function cycleTimeOf(
	start: number | undefined,
	end: number | undefined,
): number | undefined {
	return start !== undefined && end !== undefined && start <= end ? end - start : undefined;
}

/** The item's place in its file, at one of the times that it tells of. */
export const rowAt = ({file, line}: Item, at: number): LogRow => ({file, line, at});
