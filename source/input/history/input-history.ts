// All that one set of inputs takes from the history, and gives to it.

import type {CacheStore} from '../../cache/cache-store.ts';
import type {Unread} from '../../crew/query/unread.ts';
import {listUnread} from '../../crew/query/unread.ts';
import type {HistorySettings} from '../../history/history.ts';
import {History} from '../../history/history.ts';
import type {KnownFolder, MachineFacts} from '../../history/machine-record.ts';
import {mergeFolders} from '../../history/machine-record.ts';
import {withoutRepeatedAgents} from '../../history/repeated-agents.ts';
import type {Prices} from '../../pricing/price.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import type {Sleep} from '../../timeline/vocabulary.ts';
import type {Files} from '../files/files.ts';
import type {SourceReport} from '../files/reports.ts';
import {reportOfTimes} from '../files/reports.ts';
import type {Discovery, Request} from '../finding/discovery.ts';
import {Places} from '../finding/places.ts';
import type {TranscriptUnit} from '../units/transcript-unit.ts';
import {CondensedDays} from './condensed-days.ts';
import {Keeper} from './keeper.ts';
import {KeptSessions} from './kept-sessions.ts';

export type Keepable = 'process news' | 'everything';

type Surroundings = {
	readonly request: Request;
	readonly files: Files;
	readonly cache: CacheStore | undefined;
	readonly prices: Prices | undefined;
};

export class InputHistory {
	readonly history: History;
	readonly places: Places;
	readonly keeper: Keeper;
	readonly #keptSessions: KeptSessions;
	readonly #isLive: boolean;
	#facts: MachineFacts;
	/** The sessions that the history last supplied, whole or in part. */
	#supplied: readonly SessionTimeline[] = [];

	constructor(settings: HistorySettings, {request, files, cache, prices}: Surroundings) {
		this.history = new History(settings);
		this.#isLive = request.live;
		this.#facts = this.history.machine.read();
		this.places = new Places(this.#facts.folders);
		this.keeper = new Keeper(this.history, files, this.places, request);
		const condensed =
			request.needs === 'totals' ? new CondensedDays(this.history, cache, prices) : undefined;
		this.#keptSessions = new KeptSessions(this.history, request, condensed);
	}

	get sleeps(): readonly Sleep[] {
		return this.#facts.sleeps;
	}

	get unread(): Unread[] {
		return listUnread(this.history.folder.unread);
	}

	/** The history as a source, whose rows are sessions. It is listed only if it has added something. */
	get report(): SourceReport | undefined {
		const times = this.#supplied.map(({lastLineAt}) => lastLineAt);
		return times.length > 0 ? reportOfTimes(this.history.folder.path, 'history', times) : undefined;
	}

	/** The transcripts' sessions with what their logs have lost, and those whose logs are gone. */
	sessions(units: readonly TranscriptUnit[], discovery: Discovery): SessionTimeline[] {
		const asTracked = new Set(units.flatMap(({timelines}) => timelines));
		const read = units.flatMap((unit) => this.keeper.timelinesOf(unit));
		const all = withoutRepeatedAgents([
			...read,
			...this.#keptSessions.find(discovery, units, read),
		]);
		this.#supplied = all.filter((session) => !asTracked.has(session));
		return all;
	}

	/** The time of the newest line in the sessions that the search would find if it had no window. */
	newest(discovery: Discovery): number | undefined {
		return this.#keptSessions.newest(discovery);
	}

	/** Writes what is new. It pauses after each session, so that a screen can draw meanwhile. */
	*keep(
		units: readonly TranscriptUnit[],
		what: Keepable,
		isUpToDate: (unit: TranscriptUnit) => boolean,
	): Generator<void> {
		const {history} = this;
		const due = units.filter(({processes}) => what === 'everything' || processes.hasNews);
		if (this.#isLive && what === 'everything') {
			history.folder.list();
			// A disk that was full may have room again.
			if (history.isWritable()) history.trouble = undefined;
		}
		const folders: KnownFolder[] = [];
		for (const unit of due) {
			folders.push(...this.keeper.keep(unit, what === 'everything' && isUpToDate(unit)));
			yield;
		}
		const known = mergeFolders([...folders, ...this.#facts.folders]);
		if (folders.some((each) => known.includes(each))) this.#note({folders, sleeps: []});
		if (what === 'everything' && !history.trouble) history.attempt(() => history.tidy());
	}

	keepSleep(sleep: Sleep): void {
		this.#note({folders: [], sleeps: [sleep]});
	}

	#note(news: MachineFacts): void {
		const {history} = this;
		const {keptFrom} = history;
		history.attempt(() => {
			this.#facts = history.machine.update(({folders, sleeps}) => ({
				folders: [...folders, ...news.folders].filter(({lastStart}) => lastStart >= keptFrom),
				sleeps: [...sleeps, ...news.sleeps].filter(({end}) => end >= keptFrom),
			}));
		});
	}
}
