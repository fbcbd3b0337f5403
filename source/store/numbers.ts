// Arithmetic that `Math` lacks.

export function sum(values: Iterable<number>): number {
	let total = 0;
	for (const value of values) total += value;
	return total;
}

/** Math.max with no limit on the number of values. -Infinity when there are none. */
export function greatest(values: Iterable<number | undefined>): number {
	let result = -Infinity;
	for (const value of values) if (value !== undefined && value > result) result = value;
	return result;
}

/** Math.min with no limit on the number of values. Infinity when there are none. */
export function least(values: Iterable<number | undefined>): number {
	let result = Infinity;
	for (const value of values) if (value !== undefined && value < result) result = value;
	return result;
}

export function median(values: readonly number[] | Float64Array): number | undefined {
	if (values.length === 0) return undefined;
	const sorted = values.toSorted((a, b) => a - b);
	const middle = (sorted.length - 1) / 2;
	return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

export function clamp(value: number, lowest: number, highest: number): number {
	return Math.max(lowest, Math.min(highest, value));
}
