// A rollout has no line for an approval prompt. These are the signs that it leaves.
import {describe, expect, test} from 'vitest';
import {
	answer,
	call,
	event,
	header,
	line,
	prompt,
	result,
	rolloutPath,
} from '../../support/rollouts.js';
import {minutes} from '../../support/rows.js';
import {readSessionFiles} from '../../support/session-files.ts';
import {minutesBy} from '../../support/totals.ts';

const read = (...lines) =>
	readSessionFiles({[rolloutPath('s1')]: [header(0, 's1'), prompt(0), ...lines]}, 's1');
const escalated = (input) =>
	call(1, 'c', 'exec_command', {sandbox_permissions: 'require_escalated', ...input});

test.each([
	[{yield_time_ms: 1000}, 11],
	[{yield_time_ms: 600_000}, 40],
	[{timeout_ms: 120_000}, 130],
	[{}, 20],
])(
	'a call that asks to leave the sandbox with %o is overdue after %d seconds',
	async (input, seconds) => {
		const {state} = await read(escalated(input));
		expect([-1, 1].map((offset) => state(1 + (seconds + offset) / 60))).toEqual([
			'working',
			'waiting (permission?)',
		]);
	},
);

test.each([
	['stays in the sandbox', [call(1, 'c', 'exec_command', {yield_time_ms: 1000})]],
	['a model reviews', [line(0, 'turn_context', {approvals_reviewer: 'auto_review'}), escalated()]],
	['nobody may approve', [line(0, 'turn_context', {approval_policy: 'never'}), escalated()]],
])('no wait is guessed, then or later, for a call that %s', async (_, lines) => {
	const {state, all} = await read(lines, result(11, 'c', 'Wall time: 1.0 seconds\nOutput:'));
	expect([state(10), all('waits', 11)]).toEqual(['working', []]);
});

describe('in hindsight', () => {
	const ran = {type: 'CommandExecution', exit_code: 0};
	const item = event(11, 'item_completed', {item: ran, started_at_ms: minutes(9)});

	test.each([
		[
			'its wall time',
			[result(11, 'c', 'Wall time: 120.0 seconds\nOutput:\nWall time: 1 seconds')],
			8,
		],
		[
			'an older file’s duration',
			[result(11, 'c', '{"output":"","metadata":{"duration_seconds":120}}')],
			8,
		],
		['both its start and its wall time', [item, result(11, 'c', 'Wall time: 120.0 seconds')], 8],
		['a wall time that fills the gap', [result(11, 'c', 'Wall time: 600 seconds')], 0],
		[
			'nothing, since it was aborted',
			[result(11, 'c', 'Wall time: 600 seconds\naborted by user')],
			10,
		],
	])('a call’s wait follows from %s', async (_, lines, waiting) => {
		const {inputs, all} = await read(escalated(), lines, answer(12));
		expect(minutesBy('agent', inputs, 12).s1).toEqual({
			working: 12 - waiting,
			...(waiting && {waiting}),
		});
		expect(all('waits', 11.5)).toHaveLength(waiting ? 1 : 0);
	});
});
