/** The map's value for `key`, created on first use. */
export function getOrCreate<Key, Value>(
	map: Map<Key, Value>,
	key: Key,
	create: () => Value,
): Value {
	let value = map.get(key);
	if (value === undefined) {
		value = create();
		map.set(key, value);
	}
	return value;
}

export function addTo<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
	counts.set(key, (counts.get(key) ?? 0) + amount);
}

export function groupBy<Item, Key>(
	items: Iterable<Item>,
	keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
	const groups = new Map<Key, Item[]>();
	for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
	return groups;
}

/** The last item of each key, in the order in which the keys first came. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
	const last = new Map<unknown, Item>();
	for (const item of items) last.set(keyOf(item), item);
	return [...last.values()];
}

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

/** Orders text the same way in every locale. */
export function compareText(a: string, b: string): number {
	return a < b ? -1 : Number(a > b);
}

/** Computes on first use. */
export function lazy<Value>(compute: () => Value): () => Value {
	let result: {value: Value} | undefined;
	return () => {
		result ??= {value: compute()};
		return result.value;
	};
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
