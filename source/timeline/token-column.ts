import type {Tokens} from '../pricing/tokens.ts';
import {IntegerColumn, ValueColumn} from '../store/column.ts';

/** A growing list of token counts, four numbers to a row. */
export class TokenColumn {
	readonly #numbers = new IntegerColumn();
	/** The rare counts that 32 bits cannot hold. */
	readonly #oversized = new ValueColumn<Tokens>();

	get(row: number): Tokens {
		const numbers = this.#numbers;
		const first = row * 4;
		return (
			this.#oversized.get(row) ?? [
				numbers.get(first),
				numbers.get(first + 1),
				numbers.get(first + 2),
				numbers.get(first + 3),
			]
		);
	}

	set(row: number, tokens: Tokens): void {
		let fits = true;
		for (let index = 0; index < 4; index++) {
			const count = tokens[index] as number;
			this.#numbers.set(row * 4 + index, count);
			fits &&= (count | 0) === count;
		}
		this.#oversized.set(row, fits ? undefined : tokens);
	}
}
