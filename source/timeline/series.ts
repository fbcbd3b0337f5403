// Lists of times in ascending order, and values that change at such times.
import {partitionPoint} from '../store/order.ts';

export function countUpTo(times: readonly number[], time: number): number {
	if (times.length === 0 || time >= (times[times.length - 1] as number)) return times.length;
	return partitionPoint(times.length, (index) => (times[index] as number) <= time);
}

export function lastUpTo(times: readonly number[], time: number): number | undefined {
	const count = countUpTo(times, time);
	return count > 0 ? times[count - 1] : undefined;
}

export function addTime(times: number[], time: number): void {
	insert(times, countUpTo(times, time), time);
}

function insert<Item>(items: Item[], position: number, item: Item): void {
	if (position === items.length) items.push(item);
	else items.splice(position, 0, item);
}

/** Each value holds from its time until the next. */
export type Series<Value> = {readonly times: number[]; readonly values: (Value | undefined)[]};

export const emptySeries = <Value>(): Series<Value> => ({times: [], values: []});

export function valueAt<Value>(series: Series<Value> | undefined, time: number): Value | undefined {
	const count = series ? countUpTo(series.times, time) : 0;
	// JSON writes a missing value as null.
	return count > 0 ? (series?.values[count - 1] ?? undefined) : undefined;
}

/** Of two values that are set for the same time, the second stays. */
export function setValue<Value>(
	series: Series<Value>,
	time: number,
	value: Value | undefined,
): void {
	if (value === valueAt(series, time)) return;
	const {times, values} = series;
	const count = countUpTo(times, time);
	if (count > 0 && times[count - 1] === time) values[count - 1] = value;
	else {
		insert(times, count, time);
		insert(values, count, value);
	}
}

export type Change<Value> = readonly [time: number, value: Value | undefined];

export function changesOf<Value>({times, values}: Series<Value>): Change<Value>[] {
	return times.map((time, position) => [time, values[position] ?? undefined]);
}

export function seriesOf<Value>(changes: readonly Change<Value>[]): Series<Value> {
	const series = emptySeries<Value>();
	for (const [time, value] of changes.toSorted(([a], [b]) => a - b)) setValue(series, time, value);
	return series;
}
