// Putting things in order, and searching what is in order.

/** Orders text the same way in every locale. */
export function compareText(a: string, b: string): number {
	return a < b ? -1 : Number(a > b);
}

/** Binary search: how many positions pass `test`, which must pass for a prefix of them. */
export function partitionPoint(length: number, test: (index: number) => boolean): number {
	let low = 0;
	let high = length;
	while (low < high) {
		const middle = (low + high) >>> 1;
		if (test(middle)) low = middle + 1;
		else high = middle;
	}
	return low;
}
