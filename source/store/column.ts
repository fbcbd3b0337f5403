import {getOrCreate} from './maps.ts';

export const blockBits = 10;
export const blockSize = 1 << blockBits;
const blockMask = blockSize - 1;

/** A growing list of numbers in typed blocks, so that growth copies nothing. */
export class NumberColumn {
	readonly #blocks: Float64Array[] = [];
	readonly #unset: number;

	/** A block in which every cell is `unset` takes no room. */
	constructor(unset = 0) {
		this.#unset = unset;
	}

	get(row: number): number {
		const block = this.#blocks[row >>> blockBits];
		return block === undefined ? this.#unset : (block[row & blockMask] as number);
	}

	set(row: number, value: number): void {
		const index = row >>> blockBits;
		if (value === this.#unset && !this.#blocks[index]) return;
		this.#blocks[index] ??= new Float64Array(blockSize).fill(this.#unset);
		this.#blocks[index][row & blockMask] = value;
	}
}

/** A 32-bit NumberColumn. Code shared by both array types would make V8 box every number. */
export class IntegerColumn {
	readonly #blocks: Int32Array[] = [];

	get(row: number): number {
		const block = this.#blocks[row >>> blockBits];
		return block === undefined ? 0 : (block[row & blockMask] as number);
	}

	set(row: number, value: number): void {
		const index = row >>> blockBits;
		if (value === 0 && !this.#blocks[index]) return;
		this.#blocks[index] ??= new Int32Array(blockSize);
		this.#blocks[index][row & blockMask] = value;
	}
}

/** A growing list of optional values. A block in which none is set takes no room. */
export class ValueColumn<Value> {
	readonly #blocks: (Value | undefined)[][] = [];

	get(row: number): Value | undefined {
		return this.#blocks[row >>> blockBits]?.[row & blockMask];
	}

	set(row: number, value: Value | undefined): void {
		let block = this.#blocks[row >>> blockBits];
		if (!block) {
			if (value === undefined) return;
			block = new Array(blockSize).fill(undefined);
			this.#blocks[row >>> blockBits] = block;
		}
		block[row & blockMask] = value;
	}
}

/** Row numbers of another table, some of them missing. */
export class RowColumn {
	/** Each is stored plus one, since an entry that was never set reads as zero. */
	readonly #stored = new IntegerColumn();

	get(index: number): number | undefined {
		const stored = this.#stored.get(index);
		return stored === 0 ? undefined : stored - 1;
	}

	set(index: number, row: number | undefined): void {
		this.#stored.set(index, row === undefined ? 0 : row + 1);
	}
}

/** A growing list of optional strings, few of them distinct. It keeps one copy of each. */
export class StringColumn {
	/** Each row's place in `#strings`. 0 stands for no string. */
	readonly #rows = new IntegerColumn();
	readonly #strings: (string | undefined)[] = [undefined];
	readonly #places = new Map<string, number>();
	#last = 0;

	get(row: number): string | undefined {
		return this.#strings[this.#rows.get(row)];
	}

	set(row: number, text: string | undefined): void {
		// Comparing is much quicker than hashing a string that has just been parsed.
		if (text !== undefined && text !== this.#strings[this.#last])
			this.#last = getOrCreate(this.#places, text, () => this.#strings.push(text) - 1);
		this.#rows.set(row, text === undefined ? 0 : this.#last);
	}
}
