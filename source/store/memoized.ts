/**
 * For a pure function whose first argument is an object that never changes. Its last result for that
 * object is given again while the other arguments are the same, and is forgotten with the object.
 */
export function memoized<Arguments extends [object, ...unknown[]], Result>(
	compute: (...given: Arguments) => Result,
): (...given: Arguments) => Result {
	const known = new WeakMap<object, {readonly given: Arguments; readonly result: Result}>();
	return (...given) => {
		const last = known.get(given[0]);
		if (last && isSameList(last.given, given)) return last.result;
		const result = compute(...given);
		known.set(given[0], {given, result});
		return result;
	};
}

const isSameList = (a: readonly unknown[], b: readonly unknown[]): boolean =>
	a.length === b.length && a.every((item, index) => item === b[index]);

/** Computes on first use. */
export function lazy<Value>(compute: () => Value): () => Value {
	let result: {value: Value} | undefined;
	return () => {
		result ??= {value: compute()};
		return result.value;
	};
}
