import fc from 'fast-check';
import {expect, test} from 'vitest';
import {DigestMap, digest, noDigest} from '../../source/store/digest.ts';
import {median} from '../../source/store/numbers.ts';
import {emptySeries, setValue, valueAt} from '../../source/timeline/series.ts';
import {TokenColumn} from '../../source/timeline/token-column.ts';
import {seeded} from '../support/arbitraries.ts';

test('a digest map keeps 100,000 similar ids apart, and holds nothing for a missing id', () => {
	const keys = Array.from({length: 100_000}, (_, index) => digest(`toolu_${index}`));
	const map = new DigestMap();
	for (const [row, key] of [...keys, noDigest].entries()) map.set(key, row);
	expect(keys.filter((key, row) => map.get(key) !== row)).toEqual([]);
	expect([map.get(digest('other')), map.get(digest(null))]).toEqual([undefined, undefined]);
});

test('token counts are kept exactly, however large', () => {
	const column = new TokenColumn();
	for (const tokens of [
		[1, 2 ** 31, 2 ** 40, 0.5],
		[4, 3, 2 ** 31 - 1, 0],
	]) {
		column.set(7, tokens);
		expect(column.get(7)).toEqual(tokens);
	}
});

test('a series gives the value last set by a time', () => {
	const settings = fc.array(fc.tuple(fc.nat(20), fc.nat(3)));
	const property = fc.property(settings, fc.nat(20), (pairs, at) => {
		const series = emptySeries();
		pairs.sort(([a], [b]) => a - b);
		for (const [time, value] of pairs) setValue(series, time, value);
		expect(valueAt(series, at)).toBe(pairs.findLast(([time]) => time <= at)?.[1]);
	});
	fc.assert(property, seeded(200));
});

test('median', () => {
	expect([[], [10, 2, 9], [10, 2, 9, 1]].map(median)).toEqual([undefined, 9, 5.5]);
});
