// Hands each row to its run. The first rows are held until all are there, because a state.json
// changes how the rows before it are read.

import type {Reader, ReaderContext} from '../../parsing/format.ts';
import type {Digest} from '../../store/digest.ts';
import {getOrCreate, groupBy} from '../../store/maps.ts';
import {greatest} from '../../store/numbers.ts';
import type {SourceFile} from '../../timeline/vocabulary.ts';
import {type Place, placeOf} from './names.ts';
import type {AutocodeRow, StatusRow} from './rows.ts';
import {Run} from './run.ts';

export class AutocodeReader implements Reader<AutocodeRow> {
	readonly #context: ReaderContext;
	readonly #runs = new Map<string, Run>();
	readonly #byFile = new Map<SourceFile, Run>();
	/** Printed events name no run, but a state.json that lists the same ones does. */
	readonly #byEvent = new Map<Digest, Run>();
	/** By a batch's folder, the run whose state names it. */
	readonly #byBatch = new Map<string, Run>();
	/** By `.autocode` folder, the run that wrote last. Builders are left out. */
	readonly #latest = new Map<string, Run>();
	readonly #places = new Map<SourceFile, Place>();
	#held: AutocodeRow[] | undefined = [];

	constructor(context: ReaderContext) {
		this.#context = context;
	}

	read(row: AutocodeRow): void {
		if (this.#held) this.#held.push(row);
		else {
			this.#noteBatch(row);
			this.#deliver(row);
		}
	}

	finish(): void {
		const rows = this.#held ?? [];
		this.#held = undefined;
		for (const row of rows) {
			this.#noteBatch(row);
			if (row.type !== 'event' || !row.isDated || this.#placeOf(row).batch) continue;
			if (row.witness === 'state') this.#byEvent.set(row.identity, this.#runOf(row));
		}
		for (const row of rows) this.#joinState(row);
		const placed = [...groupBy(rows, (row) => this.#runOf(row))].flatMap(([run, own]) => {
			const ordered = withStateInPlace(own);
			run.observedAt = ordered.findLast(isState)?.at;
			return ordered;
		});
		// Runs share their roles and task ids, so none may be read ahead of another.
		placed.sort((a, b) => a.at - b.at || this.#rankOf(a) - this.#rankOf(b));
		for (const row of placed) this.#deliver(row);
	}

	/** Within one instant, an original comes before its copy: a Builder's finish, a parent's event. */
	#rankOf(row: AutocodeRow): number {
		if (!this.#placeOf(row).batch) return 0;
		return row.type === 'finish' ? -1 : 1;
	}

	#deliver(row: AutocodeRow): void {
		const run = this.#runOf(row);
		const {home, batch} = this.#placeOf(row);
		if (batch) {
			// A state names only its current batch. An earlier one was begun by the run then at work.
			const parent = this.#byBatch.get(`${home}/${batch}`) ?? this.#latest.get(home);
			if (parent) run.buildFor(parent);
		} else if (row.witness !== 'events') this.#latest.set(home, run);
		run.read(row);
	}

	#noteBatch(row: AutocodeRow): void {
		if (!isState(row) || !row.pulse?.batch) return;
		const {home, batch} = this.#placeOf(row);
		if (!batch) this.#byBatch.set(`${home}/${row.pulse.batch}`, this.#runOf(row));
	}

	#placeOf({file}: AutocodeRow): Place {
		return getOrCreate(this.#places, file, () => placeOf(file));
	}

	#joinState(row: AutocodeRow): void {
		if (row.type !== 'event' || this.#byFile.has(row.file)) return;
		const run = row.witness === 'events' && this.#byEvent.get(row.identity);
		if (run) this.#byFile.set(row.file, run);
	}

	#runOf(row: AutocodeRow): Run {
		this.#joinState(row);
		return getOrCreate(this.#byFile, row.file, () => {
			const harness = this.#context.harnessOf(row.file);
			const create = (): Run => new Run(row.run, harness, this.#context.rules);
			return getOrCreate(
				this.#runs,
				`${harness.scope.project}\n${this.#placeOf(row).batch ?? ''}\n${row.run}`,
				create,
			);
		});
	}
}

const isState = (row: AutocodeRow): row is StatusRow =>
	row.type === 'status' && row.pulse !== undefined;

const isTransition = (row: AutocodeRow): row is StatusRow =>
	row.type === 'status' && row.witness === 'activity' && row.status !== undefined;

/** Puts a run's state where it belongs among the run's other rows, which are in time order. */
function withStateInPlace(rows: readonly AutocodeRow[]): readonly AutocodeRow[] {
	const state = rows.findLast(isState);
	if (!state) return rows;
	const others = rows.filter((row) => row !== state);
	// A state with no heartbeat does not say when it was saved, but it is saved before all else.
	if (state.pulse?.heartbeat === undefined) {
		return [...others, {...state, at: greatest(rows.map((row) => row.at))}];
	}
	const logged = others.findLast(isTransition);
	if (!logged || logged.at < state.at) return rows;
	// The log has the later word: it tells when the state's status began, or that it is out of date.
	if (logged.status === state.status) return [...others, {...state, at: logged.at}];
	if (logged.at === state.at) return [...others, state];
	return rows.map((row) => (row === state ? {...state, status: undefined} : row));
}
