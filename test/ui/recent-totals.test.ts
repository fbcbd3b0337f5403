import {expect, test} from 'vitest';
import {CrewQuery} from '../../source/crew/query/query.ts';
import {startOfTime} from '../../source/timeline/vocabulary.ts';
import {RecentTotals} from '../../source/ui/recent-totals.ts';
import {load} from '../support/crew.ts';
import {commissioned, minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';

/** Each reading of the clock moves it on by `took`, which is then how long the sums seem to take. */
async function askerOf(took, isMoving) {
	const {crew} = await load(scratch().write('log.jsonl', [commissioned(0, 'W-1')]));
	let clock = 0;
	const totals = new RecentTotals(() => {
		clock += took;
		return clock - took;
	});
	return (now, minute, grouping = 'day') => {
		clock = now;
		const query = new CrewQuery(crew, {at: minutes(minute), since: startOfTime, filter: {}});
		const {sums, dueAt} = totals.of({query, grouping, window: 'all', isMoving});
		return {worked: sums && sums.total.time.working / 60_000, dueAt};
	};
}

test('live sums rest for thirty times as long as they took, and say when they are due', async () => {
	const ask = await askerOf(100, true);
	expect(ask(0, 5)).toEqual({worked: 5});
	expect(ask(3000, 6)).toEqual({worked: 5, dueAt: 3100});
	expect(ask(3100, 7)).toEqual({worked: 7});
});

test('quick sums follow a seek at once, and never show a later time', async () => {
	for (const isMoving of [false, true]) {
		const ask = await askerOf(1, isMoving);
		expect(ask(0, 5)).toEqual({worked: 5});
		expect(ask(10, 3)).toEqual({worked: 3});
	}
});

test('slow sums wait until the keys rest', async () => {
	const ask = await askerOf(100, false);
	expect(ask(0, 5)).toEqual({worked: 5});
	expect(ask(1000, 4)).toEqual({dueAt: 1250});
	expect(ask(1200, 4, 'agent')).toEqual({dueAt: 1450});
	expect(ask(1300, 4, 'agent')).toEqual({dueAt: 1450});
	expect(ask(1450, 4, 'agent')).toEqual({worked: 4});
});
