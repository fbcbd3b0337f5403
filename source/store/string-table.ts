import {IntegerColumn} from './column.ts';

/** Numbers each distinct string, and keeps one copy of it. 0 stands for no string. */
export class StringTable {
	readonly #ids = new Map<string, number>();
	readonly #strings: (string | undefined)[] = [undefined];
	#lastId = 0;

	idOf(text: string | undefined): number {
		if (text === undefined) return 0;
		// Comparing is much quicker than hashing a string that has just been parsed.
		if (text === this.#strings[this.#lastId]) return this.#lastId;
		let id = this.#ids.get(text);
		if (id === undefined) {
			id = this.#strings.push(text) - 1;
			this.#ids.set(text, id);
		}
		this.#lastId = id;
		return id;
	}

	get(id: number): string | undefined {
		return this.#strings[id];
	}

	/** In the order of their numbers. */
	get all(): string[] {
		return this.#strings.slice(1) as string[];
	}
}

/** A growing list of optional strings, few of them distinct. */
export class StringColumn {
	readonly #table = new StringTable();
	readonly #ids = new IntegerColumn();

	get(row: number): string | undefined {
		return this.#table.get(this.#ids.get(row));
	}

	set(row: number, text: string | undefined): void {
		this.#ids.set(row, this.#table.idOf(text));
	}
}
