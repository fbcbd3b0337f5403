// What a live screen looks for, and lets go of, as its window moves.

import {knownSessions} from '../processes/known-sessions.ts';
import {exists} from '../system/stat.ts';
import {day, hour, minute} from '../text/duration.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {Files} from './files/files.ts';
import type {WatchedFile} from './files/watched-file.ts';
import type {Discovery} from './finding/discovery.ts';
import type {Source} from './rows/source.ts';
import type {Searches} from './searches.ts';
import type {Units} from './units/units.ts';
import {isTelemetry} from './units/units.ts';

export class MovingWindow {
	readonly #searches: Searches;
	readonly #files: Files;
	readonly #units: Units;
	/** It may be later than the start of the search. */
	#start: number | undefined;
	#followedStart = startOfTime;

	constructor(searches: Searches, files: Files, units: Units) {
		this.#searches = searches;
		this.#files = files;
		this.#units = units;
	}

	/** Returns whether that calls for `follow`. */
	moveTo(start: number): boolean {
		this.#start = start;
		const {all, droppedBefore} = this.#units.telemetry;
		const hasOldTurns = all.size > 0 && start >= this.#followedStart + minute;
		return hasOldTurns || start < Math.max(this.#searches.since, droppedBefore);
	}

	/** Searches for the window as it now is. Returns whether sessions may have come or gone. */
	async follow(): Promise<boolean> {
		const searches = this.#searches;
		const start = this.#start ?? searches.since;
		this.#followedStart = start;
		// A session that has been silent since before a short window may still be waiting.
		const searchFrom = Math.min(start, Date.now() - day);
		// Each move has the databases read again, so it moves in steps.
		const hasMoved = searchFrom >= searches.since + hour || searchFrom < searches.since;
		const isLater = hasMoved && searchFrom > searches.since;
		if (hasMoved) searches.since = searchFrom;
		if (isLater) searches.keepOnlyProjectsOf(knownSessions(this.#units.sessions));
		searches.search();
		if (isLater) this.#letGoOfTranscripts();
		return (await this.#followTelemetry(start, searchFrom)) || hasMoved;
	}

	#letGoOfTranscripts(): void {
		const files = this.#files;
		files.forget(filesThatLeft(files, this.#units, this.#searches.latest));
		for (const [{scope}, database] of files.databases)
			if (scope) database.startOver(this.#units.transcripts.openIds);
	}

	/** Returns whether its files have been read again, for a wider window. */
	async #followTelemetry(start: number, searchFrom: number): Promise<boolean> {
		const {telemetry} = this.#units;
		const files = this.#files;
		if (start >= telemetry.droppedBefore) {
			if (files.pipes.size === 0) this.#units.trackAgain(telemetry.trim(searchFrom, start));
			return false;
		}
		telemetry.keepAll();
		for (const source of files.sources.filter(isTelemetry)) await files.readAgain([source]);
		return true;
	}
}

/** The files that a search once found, and that have left the window with all of their session. */
function filesThatLeft(files: Files, {transcripts}: Units, discovery: Discovery): Set<WatchedFile> {
	const unsought = [...files.watched.values()].filter(
		({howFound, path}) => howFound === 'expected' && !discovery.files.has(path),
	);
	const sourcesOf = files.sourcesOf(unsought);
	const old = new Set(
		[...sourcesOf].flatMap(([file, sources]) =>
			sources.filter((source) => hasLeft(source, file, discovery.since)),
		),
	);
	for (const {logs, parts, isOpen} of transcripts.all) {
		const stays = isOpen || [...logs].some((source) => !old.has(source));
		if (stays) for (const source of parts.keys()) old.delete(source);
	}
	return new Set(
		unsought.filter((file) => sourcesOf.get(file)?.every((source) => old.has(source))),
	);
}

/** A harness's log that is still there is no longer sought because its project's sessions have left. */
function hasLeft(source: Source, file: WatchedFile, since: number): boolean {
	return source.format?.createReader ? exists(file.path) : source.newestUpTo(endOfTime) < since;
}
