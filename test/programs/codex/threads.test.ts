import {expect, test} from 'vitest';
import {figures, jsonAt, load} from '../../support/crew.ts';
import {answer, count, event, header, line, prompt, rolloutPath} from '../../support/rollouts.js';
import {minutes} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {readSessionFiles} from '../../support/session-files.ts';

test('fast mode prices the calls after it, until it is turned off', async () => {
	const late = 250 * 24 * 60;
	const tier = (minute, service_tier) =>
		event(late + minute, 'thread_settings_applied', {thread_settings: {service_tier}});
	const spend = (minute) => count(late + minute, [1000, 0, 0], [1000 * minute, 0, 0]);
	const lines = [
		line(late, 'turn_context', {model: 'gpt-5.6-terra'}),
		spend(1),
		tier(1, 'priority'),
		spend(2),
		tier(2, 'fast'),
		spend(3),
		tier(3, null),
		spend(4),
	];
	const {json} = await readSessionFiles({
		[rolloutPath('s1')]: [header(late, 's1'), prompt(late), lines],
	});
	expect([1, 2, 3, 4].map((minute) => json(late + minute).cost.usd)).toEqual([
		0.002, 0.006, 0.01, 0.012,
	]);
});

test.each([0, 1])('a thread’s two files are one session, with file %d named', async (named) => {
	const place = scratch();
	const first = [100, 0, 10];
	const files = [
		place.write(rolloutPath('s1'), [
			header(0, 's1'),
			...prompt(0),
			count(1, first),
			...answer(1),
			...prompt(2),
		]),
		place.write(rolloutPath('s1_r2', '03'), [
			header(5, 's1', {history_base: {thread_id: 's1'}}),
			...prompt(5),
			count(5, first),
			count(6, [200, 0, 20], [300, 0, 30]),
			...answer(6),
		]),
	];
	const crew = figures(jsonAt(await load(files[named]), minutes(30)));
	expect(crew).toMatchObject({tokens: [300, 30, 0, 0], nudges: 2, stalls: [0, 0]});
	expect(crew.states).toEqual({s1: 'your_turn'});
});
