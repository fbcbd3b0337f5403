export const blockBits = 10;
export const blockSize = 1 << blockBits;
const blockMask = blockSize - 1;

type NumberBlock = Int32Array | Float64Array;

/** A growing list of numbers in typed blocks, so that growth copies nothing. Unset cells are 0. */
export class NumberColumn {
	readonly #blocks: NumberBlock[] = [];
	readonly #Block: new (
		length: number,
	) => NumberBlock;

	constructor(Block: new (length: number) => NumberBlock) {
		this.#Block = Block;
	}

	get(row: number): number {
		return this.#blocks[row >>> blockBits]?.[row & blockMask] ?? 0;
	}

	set(row: number, value: number): void {
		this.block(row >>> blockBits)[row & blockMask] = value;
	}

	/** For loops too hot to look the block up for each row. */
	block(index: number): NumberBlock {
		let block = this.#blocks[index];
		if (!block) {
			block = new this.#Block(blockSize);
			this.#blocks[index] = block;
		}
		return block;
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
