// How a report names times, agents, work and files.

import path from 'node:path';
import {describeOrigin} from '../crew/incidents/describe.ts';
import type {Fact} from '../crew/query/fact.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {sprintName} from '../crew/snapshot/sprints.ts';
import {getOrCreate, groupBy} from '../store/maps.ts';
import {lazy} from '../store/memoized.ts';
import {formatClock, formatDate, formatWithDay, formatWithYear} from '../text/clock.ts';
import {day, formatDuration} from '../text/duration.ts';
import {formatCount, phrase} from '../text/words.ts';
import {withHost} from '../timeline/host.ts';

/** Cuts text from a log, which may be of any length. */
export function truncate(text: string, limit: number): string {
	const letters = [...text.slice(0, 2 * limit + 1)];
	return letters.length > limit ? `${letters.slice(0, limit - 1).join('')}…` : text;
}

/** A count for a table, in which zeros would only be noise. */
export const countOrBlank = (count: number | undefined): string =>
	count ? formatCount(count) : '';

/** `a, b and c` */
export function joinList(parts: readonly string[], last = 'and'): string {
	return phrase([parts.slice(0, -1).join(', '), parts.at(-1)], ` ${last} `);
}

export function sentence(text: string): string {
	const stop = /[.?!…]$/.test(text) ? '' : '.';
	return text && `${text[0]?.toUpperCase()}${text.slice(1)}${stop}`;
}

export function percent(part: number, whole: number): string {
	const share = (100 * part) / whole;
	if (share > 99 && share < 100) return 'over 99%';
	return share > 0 && share < 1 ? 'under 1%' : `${Math.round(share)}%`;
}

const yearOf = (time: number): number => new Date(time).getFullYear();

/** `Tue 3 Nov 2026` */
export const fullDate = (time: number): string => `${formatDate(time)} ${yearOf(time)}`;

/** The first day of a period, with its year only if that is not the last day's. */
export const startDate = (start: number, end: number): string =>
	yearOf(start) === yearOf(end) ? formatDate(start) : fullDate(start);

/** `Tue 3 Nov 09:00 to 13:00 (4h)` */
export function formatPeriod(start: number, end: number): string {
	const from = `${startDate(start, end)} ${formatClock(start)}`;
	if (start >= end) return `At ${from}`;
	const to = phrase([fullDate(start) !== fullDate(end) && formatDate(end), formatClock(end)]);
	return `${from} to ${to} (${formatDuration(end - start)})`;
}

export class Wording {
	readonly #snapshot: Snapshot;
	readonly #length: number;
	readonly #titles = new Map<string, string>();
	readonly #fileNames: () => Map<string, string>;
	readonly #showPath: (file: string) => string;
	readonly #agentsByName: () => Map<string, unknown[]>;

	constructor(
		snapshot: Snapshot,
		start: number,
		withFolders: boolean,
		showPath = (file: string) => file,
	) {
		this.#showPath = showPath;
		this.#snapshot = snapshot;
		this.#length = snapshot.at - start;
		const {sources, unread} = snapshot.query.crew;
		const files = withFolders ? [...sources, ...unread].map((source) => source.path) : [];
		this.#fileNames = lazy(() => shortNames(files));
		this.#agentsByName = lazy(() =>
			groupBy(snapshot.agents, ({name, host}) => withHost(truncate(name, 40), host)),
		);
	}

	/** Adds the day and the year only where the report is long enough to need them. */
	time(time: number): string {
		const age = Math.max(this.#length, this.#snapshot.at - time);
		if (age > 300 * day) return formatWithYear(time);
		return age >= day ? formatWithDay(time) : formatClock(time);
	}

	/** The name and program. If two truncated names are equal, the end of the id is added. */
	readonly agent = (id: string | undefined): string => {
		const name = withHost(truncate(this.#snapshot.bareNameOf(id), 40), this.#snapshot.hostOf(id));
		const isShared = (this.#agentsByName().get(name)?.length ?? 0) > 1;
		const about = phrase(
			[truncate(this.#snapshot.placeOf(id), 40), isShared && id?.slice(-5)],
			', ',
		);
		return phrase([name, about && `(${about})`]);
	};

	/** `W-14 "Retry failed webhooks"` */
	work(id: string | undefined, knownTitle?: string): string {
		if (id === undefined) return '';
		const {query} = this.#snapshot;
		const title =
			knownTitle ??
			getOrCreate(this.#titles, id, () => {
				const whole = query.with({since: -Infinity, filter: {}});
				return whole.onWork('work', id).at(-1)?.note.title ?? '';
			});
		return phrase([truncate(id, 50), title && `"${truncate(title, 70)}"`]);
	}

	sprint(id: string | undefined): string {
		return id === undefined ? '(no sprint)' : truncate(sprintName(this.#snapshot.query, id), 60);
	}

	file(file: string): string {
		return this.#fileNames().get(file) ?? path.basename(this.#showPath(file));
	}

	/** `events.jsonl:12` */
	origin(fact: Fact): string {
		return describeOrigin(fact, this.file(fact.origin.file.path));
	}

	/** `(derived)`. Where all is synthetic, the report's opening says so once. */
	provenance({provenance}: Fact): string | undefined {
		const isStatedOnce = provenance === 'synthetic' && this.#snapshot.query.crew.isAllSynthetic;
		return provenance === 'recorded' || isStatedOnce ? undefined : `(${provenance})`;
	}
}

/** Reports are shared, so show only as much of each path as tells the files apart. */
function shortNames(files: readonly string[], depth = 1): Map<string, string> {
	const tail = (file: string): string => file.split(path.sep).slice(-depth).join('/');
	return new Map(
		[...groupBy(new Set(files), tail)].flatMap(([name, same]) =>
			same.length > 1 ? [...shortNames(same, depth + 1)] : [[same[0] as string, name] as const],
		),
	);
}
