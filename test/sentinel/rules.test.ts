import {expect, test} from 'vitest';
import {unfinishedCompletion} from '../../source/sentinel/check-rules.ts';
import {contextPressure} from '../../source/sentinel/conduct-rules.ts';
import {stallLimit} from '../../source/sentinel/rules.ts';
import {scopeBreach} from '../../source/sentinel/scope-rule.ts';

test.each([
	['src', 'src/a/b.ts', true],
	['src', 'src2/b.ts', false],
	['src/', './src/b.ts', true],
	['src', 'src/../secrets', false],
	['src\\ui', 'src/ui/b.ts', true],
	['src/*.ts', 'src/a/b.ts', false],
	['src/**/*.ts', 'src/a/.b.ts', true],
	['app/[id]/(shop)/page.tsx', 'app/[id]/(shop)/page.tsx', true],
	['src/b.ts', '/home/kim/shop/src/b.ts', true],
	['cafe\u0301.md', 'caf\u00E9.md', true],
	['', 'anything', true],
])('is the scope %j kept by %j? %s', (scope, file, isKept) => {
	expect(scopeBreach([scope], [file]) === undefined).toBe(isKept);
});

test('context is under pressure only past 90%', () => {
	expect(contextPressure({}, 900, 1000)).toBeUndefined();
	expect(contextPressure({}, 901, 1000)).toMatchObject({kind: 'context_pressure'});
});

test('a completion is unfinished with a broken contract or open subtasks', () => {
	expect(unfinishedCompletion('done', 0)).toBeUndefined();
	expect(unfinishedCompletion('failed', 2).evidence).toBe(
		'completed with a failed contract and 2 open subtasks',
	);
});

test("an agent's own stall limit wins over the general one, and that over the default", () => {
	const rules = {stallAfter: 5, stallAfterByAgent: new Map([['qa', 9]])};
	expect([stallLimit(rules, 'runs', 'qa'), stallLimit(rules, 'runs', 'ada')]).toEqual([9, 5]);
	expect([stallLimit({}, 'steps'), stallLimit({}, 'runs')]).toEqual([900_000, 1_800_000]);
});
