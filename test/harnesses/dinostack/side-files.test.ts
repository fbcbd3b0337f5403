import {describe, expect, test} from 'vitest';
import {complete, stamp, start} from '../../support/rows.js';
import {story} from '../../support/story.ts';

const tasksFile = '.agentic/tasks.jsonl';
const eventsFile = '.agentic/events.jsonl';
const task = (minute, fields) => ({task_id: 'T-1', updated_at: stamp(minute), ...fields});
const says = (minute, session, status) => task(minute, {session_id: session, status});

describe('tasks.jsonl', () => {
	const planned = task(0, {
		ticket_id: 'SHOP-7',
		unit_slug: 'cart',
		assigned_agent: 'engineer',
		status: 'pending',
	});

	test("a task's ticket is the sprint of its work and its tokens", async () => {
		const at = await story({
			[tasksFile]: [planned],
			[eventsFile]: [
				start(1, 'engineer', {task: 'T-1'}),
				start(2, 'architect', {task: 'T-2'}),
				complete(5, 'engineer', {task: 'T-1', tokens: {output: 7}}),
			],
		});
		expect(at(9).json.work.open).toMatchObject([
			{id: 'T-1', title: 'cart', sprint: 'SHOP-7'},
			{id: 'T-2', sprint: 's1'},
		]);
		expect(at(9, {sprints: ['SHOP-7']})).toMatchObject({open: ['T-1'], tokens: [0, 7, 0, 0]});
	});

	test.each(['pending', 'in_progress', 'failed', 'blocked'])(
		'a task that is %s stays open for days, and is no stall',
		async (status) => {
			const at = await story({[tasksFile]: [planned, task(1, {status})]});
			expect(at(5000)).toMatchObject({open: ['T-1'], lost: 0, stalls: [0, 0]});
		},
	);

	test('only the session that last claimed a task can close it', async () => {
		const claims = [says(1, 'a', 'in_progress'), says(2, 'b', 'in_progress')];
		const at = await story({[tasksFile]: [...claims, says(3, 'a', 'done'), says(4, 'b', 'done')]});
		expect([at(3).open, at(4).open]).toEqual([['T-1'], []]);
	});

	test('a status is understood however it is typed', async () => {
		const rows = [says(1, 'a', 'In Progress'), says(2, 'b', 'done'), says(3, 'a', 'DONE')];
		const at = await story({[tasksFile]: rows});
		expect([at(2).open, at(3).open]).toEqual([['T-1'], []]);
	});

	test('only done is final', async () => {
		const statuses = ['abandoned', 'in_progress', 'done', 'in_progress'];
		const at = await story({
			[tasksFile]: statuses.map((status, minute) => says(minute, 'a', status)),
		});
		expect([at(0), at(1), at(3)]).toMatchObject([
			{cancelled: 1},
			{open: ['T-1'], cancelled: 0},
			{open: [], completed: 1},
		]);
	});

	test('rows fold in file order, whatever their times', async () => {
		const rows = [
			says(5, 'a', 'in_progress'),
			says(3, 'a', 'blocked'),
			{task_id: 'T-1', unit_slug: 'cart'},
		];
		expect((await story({[tasksFile]: rows}))(9).json.work.open).toMatchObject([
			{phase: 'blocked', title: 'cart'},
		]);
	});

	test('an undated first row does not hold back the dated ones', async () => {
		const rows = [
			{task_id: 'T-1', status: 'pending'},
			says(3, 'a', 'in_progress'),
			says(5, 'a', 'done'),
		];
		const at = await story({[tasksFile]: rows});
		expect([at(4).open, at(6).completed, at(1e7).completed]).toEqual([['T-1'], 1, 1]);
	});

	test.each([
		[['src/cart.ts', './src/ui/list.tsx', 'test/cart.test.ts'], []],
		[['src/cart.ts', 'src/billing.ts'], ['1 file outside the declared scope: src/billing.ts']],
	])('modified files %j are held against the scope', async (files, evidence) => {
		const scope = task(1, {inputs: {files_in_scope: ['src/cart.ts', 'src/ui/', 'test/*.ts']}});
		const at = await story({
			[tasksFile]: [planned, scope, task(5, {status: 'done', files_modified: files})],
		});
		expect(at(6).json.findings.open.map((finding) => finding.evidence)).toEqual(evidence);
	});
});

describe('session logs', () => {
	const log = '.agentic/session-log/ada.jsonl';
	const total = (minute, session, output) => ({
		ts: stamp(minute),
		event: 'session_total',
		developer_id: 'ada',
		session_uuid: session,
		data: {tokens: {output}},
	});

	test('the latest total counts, and only for a session that has no events', async () => {
		const at = await story({
			[log]: [total(8, 's2', 300), total(4, 's2', 100), total(1, 's1', 4000), total(9, 's1', 5000)],
			[eventsFile]: [complete(5, 'engineer', {tokens: {output: 7}})],
		});
		expect(at(10).tokens[1]).toBe(307);
		const sprints = at(10).json.sprints.map(({id, details}) => [id, details.Developer]);
		expect(sprints.sort()).toEqual([
			['s1', 'ada'],
			['s2', 'ada'],
		]);
	});

	test('a total of no session is a bad row', async () => {
		await expect(story([total(0, null, 100)])).rejects.toThrow('"session_uuid" must be a string');
	});

	test('an events log that begins with such a total is still an events log', async () => {
		const at = await story([total(0, 's1', 100), start(1, 'engineer', {task: 'T-1'})]);
		expect(at(5).open).toEqual(['T-1']);
	});
});
