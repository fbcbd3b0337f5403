import {describe, expect, test} from 'vitest';
import {complete, dino, hookComplete, stamp, start} from '../../support/rows.js';
import {story} from '../../support/story.ts';

const day = 24 * 60;
const task = 'T-1';
const built = [start(0, 'engineer', {task}), complete(5, 'engineer', {task})];
const critical = {signed_off: false, findings_count: {critical: 1, major: 0, minor: 0}};
const open = (crew) =>
	crew.json.findings.open.map(({kind, severity, agent}) => `${severity} ${kind} ${agent}`);

/** A run of one minute that ends at `minute`. */
const judged = (role, minute, data) => [
	start(minute - 1, role, {task: data.task}),
	complete(minute, role, data),
];
const review = (minute, data) => judged('skeptic', minute, {task, ...data});

describe('reviews', () => {
	test('a withheld sign-off keeps work open, and a critical one raises a finding until sign-off', async () => {
		const at = await story([...built, ...review(10, critical), ...review(200, {signed_off: true})]);
		expect(at(150).json.work.open).toMatchObject([
			{producer: 'engineer', reviewer: 'skeptic', round: 1},
		]);
		expect([open(at(150)), at(150).stalls]).toEqual([
			['critical critical_review engineer'],
			[0, 0],
		]);
		expect(at(200)).toMatchObject({open: [], completed: 1, findings: [0, 1]});
	});

	test('left for a day, the work is lost and its finding ends', async () => {
		const at = await story([...built, ...review(10, critical)]);
		expect(at(day + 10)).toMatchObject({open: [], lost: 1, findings: [0, 1]});
	});

	test('a third round without sign-off is a loop, however many follow', async () => {
		const rounds = [10, 20, 30, 40].flatMap((minute) => review(minute, {signed_off: false}));
		const at = await story([...built, ...rounds]);
		expect([open(at(29)), open(at(30))]).toEqual([[], ['warning review_loop engineer']]);
		expect(at(50).findings).toEqual([1, 1]);
	});

	test('a third round that signs off is none', async () => {
		const at = await story([...built, ...review(10, {signed_off: true, iteration: 3})]);
		expect(at(20).findings).toEqual([0, 0]);
	});

	test('one review told by both writers is one round and one finding', async () => {
		const twice = [...review(10, critical), hookComplete(10.1, 'skeptic', critical)];
		const at = await story([...built, ...twice]);
		expect(at(20)).toMatchObject({findings: [1, 1], json: {work: {open: [{round: 1}]}}});
	});

	test('with no task, a unit key ties them together', async () => {
		const unit = {task: null, unit_key: 'cart'};
		const at = await story([
			...review(10, {...unit, ...critical}),
			...review(100, {...unit, signed_off: true}),
		]);
		expect(at(90)).toMatchObject({open: ['cart'], findings: [1, 1]});
		expect(at(100)).toMatchObject({open: [], completed: 1, findings: [0, 1]});
	});

	test('with neither, no work stays open and the finding lasts an hour', async () => {
		const at = await story(review(10, {task: null, ...critical}));
		expect([at(69), at(70)]).toMatchObject([{open: [], findings: [1, 1]}, {findings: [0, 1]}]);
	});
});

test.each([
	[{agreement: false, divergence: {critical_missed: 1}}, ['critical review_missed engineer']],
	[
		{agreement: false, divergence: {critical_missed: [], major_missed: ['x']}},
		['warning review_missed engineer'],
	],
	[{agreement: true, divergence: {minor_missed: 2}}, []],
	[{divergence: {critical_missed: {valueOf: 1, toString: 1}}}, []],
])('a second review that says %j', async (data, findings) => {
	const second = dino(10, 'meta_review_complete', 'skeptic-meta', {
		original_task_id: task,
		...data,
	});
	expect(open((await story([...built, second]))(20))).toEqual(findings);
});

test.each([
	['FAIL', 1],
	['BLOCKED', 1],
	['fail', 1],
	['PARTIAL', 0],
	['INCONCLUSIVE', 0],
])('QA that gives %s raises %i finding, which a pass clears', async (result, count) => {
	const qa = (minute, verdict) => judged('qa-engineer', minute, {task, qa_result: verdict});
	const at = await story([...built, ...qa(10, result), ...qa(20, result), ...qa(30, 'PASS')]);
	expect(open(at(25))).toEqual(Array(count).fill('warning check_failed engineer'));
	expect(at(30).findings).toEqual([0, count]);
});

test('only a write-back that cannot be sent is a failed check', async () => {
	const outcomes = ['skipped', 'dispatched', 'dispatch_failed'];
	const at = await story(
		outcomes.map((outcome, minute) => dino(minute, 'tracker_writeback', null, {outcome})),
	);
	expect([open(at(1)), open(at(2))]).toEqual([[], ['warning check_failed conductor']]);
});

test('overreach is one finding a session, for an hour', async () => {
	const overreach = (minute, session) =>
		dino(minute, 'conductor_overreach', null, {session_uuid: session, conductor_tool_calls: 14});
	const at = await story([overreach(0, 's1'), overreach(90, 's1'), overreach(95, 's2')]);
	expect(at(1).json.findings.open).toMatchObject([
		{
			kind: 'protocol_drift',
			agent: 'conductor',
			evidence: expect.stringContaining('14 tool calls'),
		},
	]);
	expect([at(91).findings, at(96).findings]).toEqual([
		[0, 1],
		[1, 2],
	]);
});

describe('workarounds', () => {
	const rows = [
		['git', 's1'],
		['git', 's1'],
		['npm', 's1'],
		['git', 's2'],
		['git', 's1'],
		['git', 's1'],
	].map(([tool, session], minute) =>
		dino(minute, 'tool_failure_workaround', null, {tool, session_uuid: session}),
	);

	test('a third for one tool in one session is a repeated failure', async () => {
		const at = await story(rows);
		expect([open(at(3)), open(at(4))]).toEqual([[], ['warning repeated_failure conductor']]);
		expect(at(9).findings).toEqual([1, 1]);
	});

	test.each([
		[{threshold: 2}, 1],
		[{threshold: 2, enabled: false}, 0],
	])('the rule can be set to %j', async (setting, count) => {
		const at = await story(rows, {rules: {findings: {repeated_failure: setting}}});
		expect(at(1).findings).toEqual([count, count]);
	});
});

test('an open warning turns critical, from then on, when a later row is worse', async () => {
	const missed = (minute, divergence) =>
		dino(minute, 'meta_review_complete', 'skeptic-meta', {
			original_task_id: task,
			agreement: false,
			divergence,
		});
	const at = await story([
		...built,
		missed(10, {major_missed: 1}),
		missed(30, {critical_missed: 2}),
	]);
	expect([20, 80].map((minute) => open(at(minute)))).toEqual([
		['warning review_missed engineer'],
		['critical review_missed engineer'],
	]);
	expect(at(90).findings).toEqual([0, 1]);
});

test.each([
	['abandoned', 30, {cancelled: 1, findings: [0, 1]}],
	['done', 26 * 60, {completed: 1, lost: 0, findings: [0, 1]}],
])('a task that is %s after a withheld review', async (status, minute, figures) => {
	const at = await story({
		'.agentic/events.jsonl': [...built, ...review(10, critical)],
		'.agentic/tasks.jsonl': [{task_id: task, status, updated_at: stamp(20)}],
	});
	expect(at(minute)).toMatchObject(figures);
});
