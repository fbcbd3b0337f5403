// All that one set of inputs takes from the history, and gives to it.

import type {CacheStore} from '../../cache/cache-store.ts';
import type {Unread} from '../../crew/query/unread.ts';
import {listUnread} from '../../crew/query/unread.ts';
import type {Coverage} from '../../history/coverage.ts';
import {isCovered} from '../../history/coverage.ts';
import type {HistorySettings} from '../../history/history-store.ts';
import {HistoryStore} from '../../history/history-store.ts';
import type {KnownFolder, MachineFacts} from '../../history/machine-record.ts';
import {mergeFolders} from '../../history/machine-record.ts';
import {withoutRepeatedAgents} from '../../history/repeated-agents.ts';
import type {Prices} from '../../pricing/price.ts';
import type {Stretch} from '../../processes/stretches.ts';
import type {Interval} from '../../store/intervals.ts';
import {day} from '../../text/duration.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import type {Sleep} from '../../timeline/vocabulary.ts';
import type {Files} from '../files/files.ts';
import type {SourceReport} from '../files/reports.ts';
import {reportOfTimes} from '../files/reports.ts';
import type {Discovery, Request} from '../finding/discovery.ts';
import {Places} from '../finding/places.ts';
import type {TranscriptUnit, UnitHistory} from '../units/transcript-unit.ts';
import {CondensedDays} from './condensed-days.ts';
import {KeptSessions} from './kept-sessions.ts';
import {Recollection} from './recollection.ts';
import {coverageOfSearch} from './search-coverage.ts';
import {SessionSaver} from './session-saver.ts';

export type SaveScope = 'process news' | 'everything';

type Options = {
	readonly request: Request;
	readonly files: Files;
	readonly cache: CacheStore | undefined;
	readonly prices: Prices | undefined;
};

export class InputHistory implements UnitHistory {
	readonly store: HistoryStore;
	readonly places: Places;
	readonly saver: SessionSaver;
	/** Folders, sleeps and the times that searches have covered. */
	facts: MachineFacts;
	readonly #recollection: Recollection;
	readonly #keptSessions: KeptSessions;
	readonly #request: Request;
	/** The sessions that the history last supplied, whole or in part. */
	#supplied: readonly SessionTimeline[] = [];

	constructor(settings: HistorySettings, {request, files, cache, prices}: Options) {
		// A week takes in the sessions that have come to rest since the last run, and need tidying.
		const store = new HistoryStore(settings, Date.now() - 7 * day);
		this.store = store;
		this.#request = request;
		this.facts = store.machine.read();
		this.places = new Places(this.facts.folders);
		this.#recollection = new Recollection(store, files, request);
		this.saver = new SessionSaver(store, files, this.places, this.#recollection);
		const condensed =
			request.needs === 'totals' ? new CondensedDays(store, cache, prices) : undefined;
		this.#keptSessions = new KeptSessions(store, request, this.places, condensed);
	}

	get unread(): Unread[] {
		return listUnread(this.store.files.unread);
	}

	/** The history as a source, whose rows are sessions. It is listed only if it has added something. */
	get report(): SourceReport | undefined {
		const times = this.#supplied.map(({lastLineAt}) => lastLineAt);
		return times.length > 0 ? reportOfTimes(this.store.files.path, 'history', times) : undefined;
	}

	recall(unit: TranscriptUnit): [Stretch[], number] {
		return this.#recollection.stretchesOf(unit);
	}

	needsSaving(unit: TranscriptUnit, timeline: SessionTimeline): boolean {
		return this.saver.needsSaving(unit, timeline);
	}

	/** Those that the search would have found, if their transcripts were not gone. */
	keptSessions(units: readonly TranscriptUnit[], discovery: Discovery): SessionTimeline[] {
		return this.#keptSessions.find(discovery, units);
	}

	/** The units' sessions with what their logs have lost, and the kept sessions. */
	sessions(units: readonly TranscriptUnit[], discovery: Discovery): SessionTimeline[] {
		const asTracked = new Set(units.flatMap(({timelines}) => timelines));
		const read = units.flatMap((unit) =>
			unit.timelines.map((timeline) => this.#recollection.complete(unit, timeline)),
		);
		const all = withoutRepeatedAgents([...read, ...this.keptSessions(units, discovery)]);
		this.#supplied = all.filter((session) => !asTracked.has(session));
		return all;
	}

	/** The time of the newest line in the sessions that the search would find if it had no window. */
	newest(discovery: Discovery): number | undefined {
		return this.#keptSessions.newest(discovery);
	}

	/** It pauses after each unit. The timelines of one that is not up to date wait for the next time. */
	*saveInSteps(
		units: readonly TranscriptUnit[],
		scope: SaveScope,
		isUpToDate: (unit: TranscriptUnit) => boolean,
		discovery: Discovery,
	): Generator<void> {
		const {store} = this;
		const isEverything = scope === 'everything';
		if (this.#request.live && isEverything) store.refresh();
		const folders: KnownFolder[] = [];
		for (const unit of units.filter(({processes}) => isEverything || processes.hasNews)) {
			folders.push(...this.saver.save(unit, isEverything && isUpToDate(unit)));
			yield;
		}
		if (!isEverything || store.files.entries.size === 0 || !store.isWritable()) return;
		const sessions = units.flatMap(({timelines}) => timelines);
		const searches = store.trouble
			? []
			: coverageOfSearch(discovery, this.#request.formats, sessions);
		const projects = [...folders, ...searches].flatMap(({project}) => project ?? []);
		this.#noteNews([...folders, ...this.places.newWorktreesOf(projects)], searches);
		store.attempt(() => store.tidy());
	}

	saveSleep(sleep: Sleep): void {
		this.#note({folders: [], sleeps: [sleep], searches: []});
	}

	/** Writes only if a folder or a search is new, which in most runs none is. */
	#noteNews(folders: readonly KnownFolder[], searches: readonly Coverage[]): void {
		const merged = mergeFolders([...folders, ...this.facts.folders]);
		const hasNews =
			folders.some((each) => merged.includes(each)) ||
			searches.some((each) => !isCovered(this.facts.searches, each));
		if (hasNews) this.#note({folders, sleeps: [], searches});
	}

	#note(news: MachineFacts): void {
		const {store} = this;
		const isRecent = ({end}: Interval): boolean => end >= store.keptFrom;
		store.attempt(() => {
			this.facts = store.machine.update(({folders, sleeps, searches}) => ({
				folders: [...folders, ...news.folders].filter(({lastStart}) => lastStart >= store.keptFrom),
				sleeps: [...sleeps, ...news.sleeps].filter(isRecent),
				searches: [...searches, ...news.searches].filter(isRecent),
			}));
		});
	}
}
