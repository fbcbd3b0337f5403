// Keeps every unit in step with the sources, and decides when one is tracked again.

import type {Format} from '../../parsing/format.ts';
import type {Sighting} from '../../processes/monitor.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/maps.ts';
import {clamp, least} from '../../store/numbers.ts';
import {compareText} from '../../store/order.ts';
import {second} from '../../text/duration.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {trackingRulesOf} from '../../tracking/agent/session-writer.ts';
import type {Files} from '../files/files.ts';
import type {Request} from '../finding/discovery.ts';
import type {Source} from '../rows/source.ts';
import {HarnessUnit} from './harness-unit.ts';
import {PresentUnit} from './present-unit.ts';
import {TelemetrySessions, TelemetryUnit} from './telemetry-sessions.ts';
import type {UnitHistory} from './transcript-unit.ts';
import {TranscriptUnit} from './transcript-unit.ts';
import {Transcripts} from './transcripts.ts';
import type {Unit} from './unit.ts';

/** A live screen tracks units again for about this many milliseconds at a time. */
const slice = 100;
const restAfterTidying = (took: number): number => clamp(2 * second, 20 * took, 100 * took);

export class Units {
	rules: Rules;
	/** Set while a screen follows the sources. Anything else gets no later update, and cannot put work off. */
	isLive = false;
	readonly transcripts: Transcripts;
	readonly telemetry: TelemetrySessions;
	readonly #harnesses = new Map<string, HarnessUnit>();
	readonly #files: Files;
	#sources = new Set<Source>();
	readonly #changed = new Set<Unit>();
	/** Those that wait to be tracked again, longest first. */
	readonly #waiting = new Set<Unit>();
	/** These are not kept, and so must stay out of a checkpoint that is about to be saved. */
	readonly #heldBack: Sighting[] = [];
	#tidyAt = performance.now() + second;

	constructor(files: Files, rules: Rules, {needs}: Request, history: UnitHistory | undefined) {
		const trackingRules = trackingRulesOf(rules);
		this.rules = rules;
		this.#files = files;
		const Session = needs === 'present' ? PresentUnit : TranscriptUnit;
		const keep = files.keep.bind(files);
		this.transcripts = new Transcripts(() => new Session(trackingRules, keep, history));
		this.telemetry = new TelemetrySessions(trackingRules);
	}

	get sessions(): SessionTimeline[] {
		return [...this.transcripts.all, ...this.telemetry.all].flatMap(({timelines}) => timelines);
	}

	/** Those with a transcript. */
	get transcribed(): TranscriptUnit[] {
		return [...this.transcripts.all].filter(({logs}) => logs.size > 0);
	}

	get harnesses(): HarnessUnit[] {
		return [...this.#harnesses].sort(([a], [b]) => compareText(a, b)).map(([, unit]) => unit);
	}

	get hasChanges(): boolean {
		return this.#changed.size > 0;
	}

	/** When a unit is next to be tracked again, on the monotonic clock. */
	get dueAt(): number {
		return least([...this.#waiting].map((unit) => this.#dueAt(unit)));
	}

	/** Its timelines show all its rows. */
	isUpToDate(unit: Unit): boolean {
		return unit.needs === 'nothing' && !this.#changed.has(unit);
	}

	/** Returns whether the sighting is news. */
	report(sighting: Sighting): boolean {
		const unit = this.transcripts.find(sighting.session.agent);
		if (unit?.isCheckpointDue && unit.processes.isUnseenEnd(sighting)) {
			this.#heldBack.push(sighting);
			return false;
		}
		if (!unit?.see(sighting)) return false;
		this.#changed.add(unit);
		return true;
	}

	/** Of the sessions that have been tracked for the first time, and pass the test. */
	saveCheckpoints(isReady: (unit: TranscriptUnit) => boolean = () => true): void {
		for (const unit of this.transcripts.all)
			if (unit.isCheckpointDue && unit.needs === 'nothing' && isReady(unit)) unit.saveCheckpoint();
		for (const sighting of this.#heldBack.splice(0)) this.report(sighting);
	}

	/** Has them tracked again, as soon as it is their turn. */
	trackAgain(units: Iterable<Unit>): void {
		for (const unit of units) {
			unit.needs = 'tracking';
			this.#changed.add(unit);
		}
	}

	async update(onProgress: (share: number) => void): Promise<void> {
		let due = await this.#takeRows();
		while (await this.#loadCheckpoints(due)) due = await this.#takeRows();
		const started = performance.now();
		const isTidying = due.some(({needs}) => needs === 'tidying');
		for (const [index, unit] of due.entries()) {
			await unit.track((share) => onProgress((index + share) / due.length));
			this.#waiting.delete(unit);
		}
		if (isTidying) this.#tidyAt = performance.now() + restAfterTidying(performance.now() - started);
	}

	/** Returns whether any was of no use, so that its session's files have been read again. */
	async #loadCheckpoints(units: readonly Unit[]): Promise<boolean> {
		let hasRead = false;
		for (const unit of units.filter((each) => each instanceof TranscriptUnit))
			if (await this.#files.readAgain(unit.loadCheckpoint())) hasRead = true;
		return hasRead;
	}

	/** Gives each unit its new rows. Returns the units that are to be tracked again now. */
	async #takeRows(): Promise<Unit[]> {
		this.#sort(this.#files.sources.filter(({format}) => format));
		for (const unit of this.#changed) {
			this.#changed.delete(unit);
			if (!this.#isInUse(unit)) continue;
			await unit.readNew();
			if (unit.needs !== 'nothing') this.#waiting.add(unit);
		}
		const due: Unit[] = [];
		let time = 0;
		for (const unit of this.#waiting) {
			const isInTime = !this.isLive || time < slice || unit.took === 0;
			if (!this.#isInUse(unit)) this.#waiting.delete(unit);
			else if (isInTime && this.#dueAt(unit) <= performance.now()) {
				due.push(unit);
				time += unit.took;
			}
		}
		return due;
	}

	#sort(sources: readonly Source[]): void {
		const [before, present] = [this.#sources, new Set(sources)];
		const gone = [...before].filter((source) => !present.has(source));
		const bereft = gone.length > 0 ? [...this.transcripts.all, ...this.#harnesses.values()] : [];
		this.#sources = present;
		for (const unit of bereft) {
			for (const source of gone) unit.remove(source);
			if (unit.needs === 'tracking') this.#changed.add(unit);
		}
		for (const source of sources) {
			const {program, createReader} = source.format as Format;
			const isNew = !before.has(source);
			if (createReader && source.added > 0) this.#giveToHarness(source);
			else if (program && (isNew || source.journal.length > 0))
				for (const unit of this.transcripts.take(source)) this.#changed.add(unit);
		}
		for (const unit of this.telemetry.take(sources.filter(isTelemetry))) this.#changed.add(unit);
		if (gone.length === 0) return;
		this.transcripts.prune();
		for (const [key, {parts}] of this.#harnesses) if (parts.size === 0) this.#harnesses.delete(key);
	}

	#giveToHarness(source: Source): void {
		const format = source.format as Format;
		const key = `${format.spansProjects ? '' : source.project} ${format.name}`;
		const unit = getOrCreate(this.#harnesses, key, () => new HarnessUnit(format, () => this.rules));
		unit.parts.set(source, source.journal);
		if (unit.hasNewRows(source)) this.#changed.add(unit);
	}

	/** One that was merged into another, has left the window or has only a name is not. */
	#isInUse(unit: Unit): boolean {
		if (unit instanceof TranscriptUnit) return this.transcripts.all.has(unit) && unit.logs.size > 0;
		return unit instanceof TelemetryUnit ? this.telemetry.all.has(unit) : unit.parts.size > 0;
	}

	#dueAt({needs, restsUntil}: Unit): number {
		if (!this.isLive) return 0;
		return needs === 'tidying' ? this.#tidyAt : restsUntil;
	}
}

export const isTelemetry = ({format}: Source): boolean =>
	!!format && !format.program && !format.createReader;
