// A year of sessions holds millions of episodes, so a file lists each field of a table by itself, in
// a form that compresses well.
import {getOrCreate} from '../store/maps.ts';
import {DamageError} from '../text/user-error.ts';

/** A list whose values repeat. Without `rows`, it is `values` itself, or one value throughout. */
export type Column<Value> = {
	readonly values: readonly (Value | null)[];
	/** For each item, the place of its value. */
	readonly rows?: readonly number[];
};

export function packColumn<Value>(items: readonly (Value | undefined)[]): Column<Value> {
	const places = new Map<string, number>();
	const rows = items.map((item) =>
		getOrCreate(places, JSON.stringify(item ?? null), () => places.size),
	);
	const values = [...places.keys()].map((text) => JSON.parse(text) as Value | null);
	return values.length <= 1 || values.length === items.length ? {values} : {values, rows};
}

/** Returns a function that gives the item at a place. */
export function unpackColumn<Value>(
	{values, rows}: Column<Value>,
	length: number,
): (row: number) => Value | undefined {
	if (rows) {
		requireLength(rows, length);
		if (rows.some((place) => place >= values.length)) throw new DamageError(ragged);
		return (row) => values[rows[row] as number] ?? undefined;
	}
	if (values.length === 1) return () => values[0] ?? undefined;
	requireLength(values, length);
	return (row) => values[row] ?? undefined;
}

/** The first number, and then each one's distance from the one before. */
export const toGaps = (numbers: readonly number[]): number[] =>
	numbers.map((number, index) => number - (numbers[index - 1] ?? 0));

export function fromGaps(gaps: readonly number[]): number[] {
	let number = 0;
	return gaps.map((gap) => {
		number += gap;
		return number;
	});
}

const ragged = 'the columns of one of its tables do not fit together';

export function requireLength(list: readonly unknown[] | undefined, length: number): void {
	if (list && list.length !== length) throw new DamageError(ragged);
}
