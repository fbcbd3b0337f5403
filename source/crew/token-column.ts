import {NumberColumn} from '../store/column.ts';
import type {Tokens} from './facts.ts';

/** A growing list of token counts, four numbers to a row. */
export class TokenColumn {
	readonly #numbers = new NumberColumn(Float64Array);

	get(row: number): Tokens {
		const numbers = this.#numbers;
		const first = row * 4;
		return [
			numbers.get(first),
			numbers.get(first + 1),
			numbers.get(first + 2),
			numbers.get(first + 3),
		];
	}

	set(row: number, tokens: Tokens): void {
		for (let part = 0; part < 4; part++) this.#numbers.set(row * 4 + part, tokens[part] as number);
	}
}
