// Hands telemetry's records to their sessions. Records nearly always come out of order, so they are
// kept. A session may also go on for ever, so its turns are let go as they leave the window.

import {uniqueBy} from '../../store/maps.ts';
import {TelemetryReader} from '../../telemetry/reader.ts';
import type {TelemetryRecord} from '../../telemetry/records.ts';
import {RecordSorter, turnsFrom} from '../../telemetry/sorter.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {TrackingRules} from '../../tracking/agent/session-writer.ts';
import {FilelessSource, type Source} from '../rows/source.ts';
import {Reading} from './reading.ts';
import {SessionUnit, SessionUnits} from './session-unit.ts';

/** Records keep no tie to their files, so that reading a file again only adds those that are missing. */
const allFiles = new FilelessSource();

export class TelemetryUnit extends SessionUnit<TelemetryReader> {
	/** The turns that were over by this time are let go when it is next tracked. */
	windowStart = startOfTime;
	readonly #firstSpans: ReadonlyMap<string, number>;

	constructor(rules: TrackingRules, firstSpans: ReadonlyMap<string, number>) {
		super(rules);
		this.#firstSpans = firstSpans;
	}

	get records(): TelemetryRecord[] {
		return this.partOf(allFiles).rows as TelemetryRecord[];
	}

	/** All that it did was over by then. */
	hasEndedBy(time: number): boolean {
		const episodes = this.timelines.flatMap((timeline) => Object.values(timeline.episodes).flat());
		return this.needs === 'nothing' && episodes.every(({end}) => end < time);
	}

	/** It keeps only its last turn, from which it is tracked again if it goes on. */
	rest(): void {
		this.#dropOldTurns();
		this.forget();
		this.needs = 'nothing';
	}

	protected begin(): Reading<TelemetryReader> {
		this.#dropOldTurns();
		return new Reading(new TelemetryReader(this.rules, this.#firstSpans));
	}

	#dropOldTurns(): void {
		this.partOf(allFiles).rows = uniqueBy(turnsFrom(this.windowStart, this.records), ({id}) => id);
	}
}

export class TelemetrySessions extends SessionUnits<TelemetryUnit> {
	/** Records from before this time may have been let go. */
	droppedBefore = startOfTime;
	readonly #sorter: RecordSorter;

	constructor(rules: TrackingRules) {
		const sorter = new RecordSorter();
		super(() => new TelemetryUnit(rules, sorter.firstSpans));
		this.#sorter = sorter;
	}

	/** Takes the records that the sources have not given yet. Returns the units that they change. */
	take(sources: readonly Source[]): Set<TelemetryUnit> {
		const records = sources.flatMap((source) => source.takeRows() as TelemetryRecord[]);
		const programsWithSpans = this.#sorter.firstSpans.size;
		const units = new Set<TelemetryUnit>();
		for (const record of records.sort((a, b) => a.at - b.at)) {
			const unit = this.unitOf(this.#sorter.keysOf(record));
			unit.add(allFiles, record);
			units.add(unit);
		}
		// A program's first span changes what silence means in all its sessions.
		return this.#sorter.firstSpans.size > programsWithSpans ? this.all : units;
	}

	/**
	 * Lets go of the sessions that have been silent since `since`. Returns those of the others that
	 * are worth tracking again without their turns from before `windowStart`.
	 */
	trim(since: number, windowStart: number): TelemetryUnit[] {
		if (this.all.size > 0) this.droppedBefore = Math.max(this.droppedBefore, windowStart);
		return [...this.all].filter((unit) => {
			const {records} = unit;
			unit.windowStart = windowStart;
			if (records.every(({at}) => at < since)) this.delete(unit);
			else if (unit.hasEndedBy(windowStart)) unit.rest();
			else if (turnsFrom(windowStart, records).length < 0.8 * records.length) return true;
			return false;
		});
	}

	/** Its files are about to be read again, for a wider window. */
	keepAll(): void {
		this.droppedBefore = startOfTime;
		for (const unit of this.all) unit.windowStart = startOfTime;
	}
}
