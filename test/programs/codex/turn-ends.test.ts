import {expect, test} from 'vitest';
import {answer, call, count, event, header, line, prompt, result} from '../../support/rollouts.js';
import {minutes, stamp} from '../../support/rows.js';
import {track} from '../../support/tracking.ts';

const begun = [header(0, 's1'), ...prompt(0)];
const completed = (minute, item) => event(minute, 'item_completed', {item});
const fails = (cause) => event(2, 'task_complete', {error: {codex_error_info: cause}});
const limits = (...windows) => {
	const [primary, secondary] = windows.map(([used, minute]) => ({
		used_percent: used,
		resets_at: minutes(minute) / 1000,
	}));
	return event(2, 'token_count', {info: null, rate_limits: {primary, secondary}});
};

test.each([
	['an error', [fails('other')], 'failed', null],
	['too many retries', [fails({too_many_attempts: {http_status_code: 429}})], 'failed', null],
	['an error event', [event(2, 'error'), event(2, 'task_complete')], 'failed', null],
	['a limit', [fails('usage_limit_exceeded')], 'limit', null],
	['a full window', [limits([100, 300], [40, 9000]), fails('usage_limit_exceeded')], 'limit', 300],
	[
		'two full ones',
		[limits([100, 300], [100, 9000]), fails('usage_limit_exceeded')],
		'limit',
		9000,
	],
	['a window that has reset', [limits([100, 1]), fails('usage_limit_exceeded')], 'limit', null],
	[
		'a question, then a limit',
		[call(1, 'q', 'request_user_input_async'), fails('usage_limit_exceeded')],
		'limit',
		null,
	],
	['a plan', [completed(1, {type: 'Plan'}), event(2, 'task_complete')], 'plan', null],
	[
		'an open question',
		[call(1, 'q', 'request_user_input_async'), result(1, 'q'), answer(2)],
		'question',
		null,
	],
])('a turn that ends with %s waits until the next prompt', (_, lines, reason, resets) => {
	const {json, state} = track([begun, lines, prompt(100), answer(101)]);
	expect(json(99).needs_you).toMatchObject([
		{type: 'wait', reason, resets_at: resets && stamp(resets)},
	]);
	expect([state(100), state(101)]).toEqual(['working', 'your_turn']);
});

test('a plan that is still being written, or was interrupted, awaits no approval', () => {
	const {state} = track([begun, completed(1, {type: 'Plan'}), event(3, 'turn_aborted')]);
	expect([state(2), state(3)]).toEqual(['working', 'your_turn']);
});

test('a classifier’s block is a hold until the next prompt', () => {
	const {json, state} = track([begun, fails('cyber_policy'), prompt(9)]);
	expect([json(1).cyber.total, state(2), state(9)]).toEqual([0, 'held', 'working']);
	expect(json(5).needs_you).toMatchObject([{type: 'hold'}]);
});

test('a sleep is no stall until the limit has passed after it', () => {
	const {state} = track([begun, call(1, 'z', 'sleep', {duration_ms: 30 * 60_000})]);
	expect([state(45), state(46)]).toEqual(['working', 'stalled']);
});

test('a turn from another program counts for nothing', () => {
	const imported = [prompt(0, 'external-import-turn-1'), count(0, [900, 0, 9]), answer(0)];
	const own = [prompt(5), count(6, [900, 0, 9]), count(6, [10, 0, 1], [910, 0, 10]), answer(6)];
	const {json} = track([header(0, 's1'), imported, own]);
	expect(json(4).agents).toEqual([]);
	expect(json(7)).toMatchObject({agents: [{runs: 1}], nudges: {total: 0}, tokens: {input: 10}});
});

test.each([
	[[2, 2, 2], 1],
	[[2, 0, 2, 2], 0],
])('commands in code mode that exit with %j make %i findings', (codes, findings) => {
	const tries = codes.map((code, index) => [
		call(index + 1, `c${index}`, 'exec'),
		completed(index + 1, {type: 'CommandExecution', command: ['make'], exit_code: code}),
		result(index + 1, `c${index}`, 'Script completed'),
	]);
	expect(track([begun, tries]).at(9).findings[1]).toBe(findings);
});

const record = (minute, id, input, fields) =>
	line(minute, 'token_usage_record', {
		response_id: id,
		usage: {input_tokens: input, output_tokens: 1, total_tokens: input + 1},
		...fields,
	});

test.each([
	['before its count', [record(1, 'r1', 100), count(1, [100, 0, 1])]],
	['after its count', [count(1, [100, 0, 1]), record(1, 'r1', 100)]],
	['twice', [record(1, 'r1', 100), record(1, 'r1', 100), count(1, [100, 0, 1])]],
])('a usage record that comes %s counts once, and so does a compaction’s', (_, first) => {
	const {at} = track([
		[begun, first, record(2, 'r2', 20), record(2, 'r9', 5000, {thread_id: 'parent'})],
		[count(3, [3, 0, 1], [103, 0, 2]), record(3, 'r3', 3)],
	]);
	expect(at(4).tokens).toEqual([123, 3, 0, 0]);
});

test('an error between turns fails none', () => {
	expect(track([begun, answer(1), event(2, 'error')]).state(3)).toBe('your_turn');
});
