import type {LogRow} from '../../parsing/format.ts';
import {getOrCreate} from '../../store/maps.ts';
import type {Source} from '../rows/source.ts';

/**
 * Spots a row that was already read from another file, as after a log is copied and truncated.
 * Copies share their time, so only the rows of one instant need comparing. Equal rows within one
 * file are separate events.
 */
export class Copies {
	#at = Number.NaN;
	#source: Source | undefined;
	#rows: LogRow[] = [];
	#counts: Map<string, Map<Source, number>> | undefined;

	isCopy(source: Source, row: LogRow): boolean {
		if (row.at !== this.#at) {
			this.#at = row.at;
			this.#source = source;
			this.#rows = [row];
			this.#counts = undefined;
			return false;
		}
		if (!this.#counts && source === this.#source) {
			this.#rows.push(row);
			return false;
		}
		for (const earlier of this.#rows.splice(0)) this.#count(this.#source as Source, earlier);
		return this.#count(source, row);
	}

	#count(source: Source, row: LogRow): boolean {
		this.#counts ??= new Map();
		const content = JSON.stringify({...row, file: source.project, line: 0});
		const bySource = getOrCreate(this.#counts, content, () => new Map<Source, number>());
		const count = (bySource.get(source) ?? 0) + 1;
		const isCopy = [...bySource.values()].some((other) => other >= count);
		bySource.set(source, count);
		return isCopy;
	}
}
