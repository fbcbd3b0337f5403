// Files with no usage records, and what GitHub billed.
import {describe, expect, test} from 'vitest';
import {totalsBy} from '../../../source/crew/totals/totals.ts';
import {
	answer,
	line,
	prompt,
	sessionFolder,
	shutdown,
	start,
	usage,
} from '../../support/copilot.js';
import {snapshotAt} from '../../support/crew.ts';
import {minutes} from '../../support/rows.js';
import {readSessionFiles} from '../../support/session-files.ts';

const read = (...lines) =>
	readSessionFiles({[`${sessionFolder()}/events.jsonl`]: [start(0), ...lines.flat()]}, 's1');
const turn = (minute, outputTokens) => [prompt(minute), answer(minute, {outputTokens})];
const resume = (minute) => line(minute, 'session.resume');
const sums = ({json}, minute = 50) => {
	const {tokens, cost} = json(minute);
	return [tokens.input, tokens.output, cost.lower_bound];
};

describe('with no records', () => {
	test.each([
		['a reply counts its output, as a lower bound', [turn(1, 30)], [0, 30, true]],
		['a shutdown replaces that', [turn(1, 30), shutdown(2, [900, 35])], [900, 35, false]],
		[
			'later replies add to it',
			[turn(1, 30), shutdown(2, [900, 30]), resume(3), turn(4, 70)],
			[900, 100, true],
		],
		[
			'so does a reply with no count',
			[turn(1), shutdown(2, [900, 30]), resume(3), turn(4)],
			[900, 30, true],
		],
		[
			'totals that run on count once',
			[turn(1, 30), shutdown(2, [900, 30]), resume(3), turn(4, 70), shutdown(5, [1000, 100])],
			[1000, 100, false],
		],
		[
			'totals that fall have started again',
			[turn(1), shutdown(2, [900, 30]), resume(3), turn(4), shutdown(5, [200, 70])],
			[1100, 100, false],
		],
		[
			'so have totals that hold only the latest replies',
			[turn(1, 30), shutdown(2, [900, 30]), resume(3), turn(4, 70), shutdown(5, [1000, 70])],
			[1900, 100, false],
		],
		[
			'a killed process’s replies stay if the next totals lack them',
			[turn(1, 30), resume(3), turn(4, 70), shutdown(5, [200, 70])],
			[200, 100, true],
		],
		[
			'and go if those have them',
			[turn(1, 30), resume(3), turn(4, 70), shutdown(5, [900, 100])],
			[900, 100, false],
		],
	])('%s', async (_, lines, expected) => {
		expect(sums(await read(...lines))).toEqual(expected);
	});

	test.each([[{inputTokens: 500, outputTokens: 5}], [{input: 500, output: 5, cachedInput: 0}]])(
		'a compaction of %o adds to the totals',
		async (compactionTokensUsed) => {
			const compaction = line(2, 'session.compaction_complete', {compactionTokensUsed});
			expect(sums(await read(turn(1, 30), [compaction, shutdown(3, [900, 30])]))).toEqual([
				1400,
				35,
				false,
			]);
		},
	);
});

describe('what GitHub billed', () => {
	const dollar = 1e11;
	const checkpoint = (minute, dollars) =>
		line(minute, 'session.usage_checkpoint', {totalNanoAiu: dollars * dollar});
	const billed = (minute, byModel) => {
		const metrics = Object.entries(byModel).map(([model, dollars]) => [
			model,
			{
				usage: {inputTokens: 900 * dollars, outputTokens: 30 * dollars},
				totalNanoAiu: dollars * dollar,
			},
		]);
		const totalNanoAiu = metrics.reduce((total, [, each]) => total + each.totalNanoAiu, 0);
		return line(minute, 'session.shutdown', {
			modelMetrics: Object.fromEntries(metrics),
			totalNanoAiu,
		});
	};
	const recorded = (minute, model) => [
		prompt(minute),
		usage(minute, [900, 30], {model}),
		answer(minute),
	];
	const costs = ({json}, ...times) =>
		times.map((minute) => [json(minute).cost.usd, json(minute).cost.lower_bound]);

	test('takes the place of the list price of the calls before it', async () => {
		const crew = await read(
			recorded(1, 'claude-sonnet-4.5'),
			[checkpoint(2, 1)],
			recorded(3, 'house-1'),
			[checkpoint(4, 3)],
		);
		expect(costs(crew, 1.5, 2, 3.5, 5)).toEqual([
			[0.00315, false],
			[1, false],
			[1, true],
			[3, false],
		]);
	});

	test('counts once when a shutdown repeats a checkpoint', async () => {
		const crew = await read(turn(1, 30), [checkpoint(2, 2), billed(3, {'house-1': 2})]);
		expect(costs(crew, 2, 4)).toEqual([
			[2, false],
			[2, false],
		]);
	});

	test('stands when a shutdown gives only tokens', async () => {
		const crew = await read(turn(1, 30), [checkpoint(2, 2), shutdown(3, [900, 30])]);
		expect(costs(crew, 4)).toEqual([[2, false]]);
	});

	test('starts again with the tokens, though a checkpoint has risen meanwhile', async () => {
		const ended = (minute, input, dollars) => {
			const {data, ...rest} = shutdown(minute, [input, 30]);
			return {...rest, data: {...data, totalNanoAiu: dollars * dollar}};
		};
		const second = [resume(3), ...turn(4), checkpoint(5, 1.5), ended(6, 100, 1.5)];
		expect(costs(await read(turn(1), [ended(2, 900, 1)], second), 7)).toEqual([[2.5, false]]);
	});

	test('runs on across a resume, or starts again', async () => {
		const legs = (last) =>
			read(turn(1), [billed(2, {'house-1': 2}), resume(3)], turn(4), [
				billed(5, {'house-1': last}),
			]);
		expect([costs(await legs(5), 6), costs(await legs(1), 6)]).toEqual([
			[[5, false]],
			[[3, false]],
		]);
	});

	test('goes to each model where the log says so', async () => {
		const {inputs} = await read(recorded(1, 'house-1'), recorded(2, 'house-2'), [
			billed(3, {'house-1': 1, 'house-2': 4}),
		]);
		const {rows} = totalsBy(snapshotAt(inputs, minutes(4)).query, 'model');
		const paid = rows.filter(({cost}) => cost?.usd).map(({key, cost}) => [key, cost.usd]);
		expect(Object.fromEntries(paid)).toEqual({'house-1': 1, 'house-2': 4});
	});

	test('is no cost if it is 0', async () => {
		expect(costs(await read(recorded(1, 'claude-sonnet-4.5'), [checkpoint(2, 0)]), 3)).toEqual([
			[0.00315, false],
		]);
	});
});
