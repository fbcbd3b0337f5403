import type {Reader} from '../../parsing/format.ts';
import {getOrCreate} from '../../store/maps.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import type {TrackingRules} from '../../tracking/agent/session-writer.ts';
import type {LogRow} from '../../tracking/events.ts';
import {RowList, type Source} from '../rows/source.ts';
import {Unit} from './unit.ts';

export type SessionReader = Reader<LogRow> & {timelines(): SessionTimeline[]};

/** One session with its sub-agents, from transcripts or from telemetry. */
export abstract class SessionUnit<
	Tracker extends SessionReader = SessionReader,
> extends Unit<Tracker> {
	declare readonly parts: Map<Source, RowList>;
	/** A row with any of these keys belongs to it. */
	readonly keys = new Set<string>();
	protected readonly rules: TrackingRules;
	#timelines: readonly SessionTimeline[] | undefined;

	constructor(rules: TrackingRules) {
		super();
		this.rules = rules;
	}

	get timelines(): readonly SessionTimeline[] {
		return this.tracked;
	}

	/** Its tracker's timelines. There are none while it has no tracker. */
	get tracked(): readonly SessionTimeline[] {
		this.#timelines ??= this.reading?.tracker.timelines();
		return this.#timelines ?? [];
	}

	add(source: Source, row: LogRow): void {
		this.partOf(source).push(row);
	}

	/** The two have turned out to be one session. */
	absorb(other: this): void {
		for (const key of other.keys) this.keys.add(key);
		for (const [source, {rows}] of other.parts) {
			const part = this.partOf(source);
			part.rows = [...part.rows, ...rows].sort((a, b) => a.line - b.line);
		}
		this.forget();
	}

	/** Drops its tracker, so that it has no timeline until it is tracked again. */
	forget(): void {
		this.needs = 'tracking';
		this.restsUntil = 0;
		this.reading = undefined;
		this.noteChange();
	}

	protected noteChange(): void {
		this.#timelines = undefined;
	}

	protected partOf(source: Source): RowList {
		return this.parts.get(source) ?? getOrCreate(this.parts, source, () => new RowList());
	}
}

/** Finds the unit that a row belongs to. Rows that have a key in common belong to the same. */
export class SessionUnits<Each extends SessionUnit> {
	readonly all = new Set<Each>();
	readonly #byKey = new Map<string, Each>();
	readonly #create: () => Each;

	constructor(create: () => Each) {
		this.#create = create;
	}

	find(key: string): Each | undefined {
		return this.#byKey.get(key);
	}

	unitOf(keys: readonly string[]): Each {
		const [unit = this.#create(), ...others] = new Set(keys.flatMap((key) => this.find(key) ?? []));
		for (const other of others) {
			unit.absorb(other);
			this.all.delete(other);
		}
		for (const key of [...keys, ...others.flatMap((other) => [...other.keys])]) {
			unit.keys.add(key);
			this.#byKey.set(key, unit);
		}
		this.all.add(unit);
		return unit;
	}

	delete(unit: Each): void {
		this.all.delete(unit);
		for (const key of unit.keys) this.#byKey.delete(key);
	}
}
