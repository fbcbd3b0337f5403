// A year of sessions holds millions of episodes, so a file lists each field of a table by itself, in
// a form that compresses well.
import {getOrCreate} from '../store/maps.ts';

/** A list whose values repeat. Without `rows`, it is `values` itself, or one value throughout. */
export type Column<Value> = {
	readonly values: readonly (Value | null)[];
	/** For each item, the place of its value. */
	readonly rows?: readonly number[];
};

export function packColumn<Value>(items: readonly (Value | undefined)[]): Column<Value> {
	const places = new Map<string, number>();
	// Most items are the very same word or object as an earlier one, and need not be written out again.
	const seen = new Map<Value | undefined, number>();
	const placeOf = (item: Value | undefined): number =>
		getOrCreate(places, JSON.stringify(item ?? null), () => places.size);
	const rows = items.map((item) => getOrCreate(seen, item, () => placeOf(item)));
	const values = [...places.keys()].map((text) => JSON.parse(text) as Value | null);
	return values.length <= 1 || values.length === items.length ? {values} : {values, rows};
}

/** Returns a function that gives the item at a place. */
export function unpackColumn<Value>({
	values,
	rows,
}: Column<Value>): (row: number) => Value | undefined {
	if (rows) return (row) => values[rows[row] as number] ?? undefined;
	return (row) => values[values.length === 1 ? 0 : row] ?? undefined;
}

/** Whether it stands for a list of that length. */
export function hasLength({values, rows}: Column<unknown>, length: number): boolean {
	if (!rows) return values.length === 1 || values.length === length;
	return rows.length === length && rows.every((place) => place < values.length);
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
