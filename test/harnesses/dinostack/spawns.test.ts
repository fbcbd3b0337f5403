import {describe, expect, test} from 'vitest';
import {load, snapshotAt} from '../../support/crew.ts';
import {
	complete,
	dino,
	hookComplete,
	hookStart,
	minutes,
	stamp,
	start,
} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {story} from '../../support/story.ts';

const day = 24 * 60;
const used = (output) => ({tokens: {input: 1, output, cache_creation: 30, cache_read: 400}});
const engineer = (crew) => [crew.byId.engineer.running, crew.byId.engineer.runs];

describe('one spawn, however many rows tell of it', () => {
	const task = 'T-1';
	test.each([
		[
			'the conductor alone',
			[start(0, 'engineer', {task}), complete(9, 'engineer', {task, ...used(20)})],
		],
		[
			'the hooks alone',
			[
				hookStart(0, 'engineer', {spawn_id: 'p1'}),
				hookComplete(9, 'engineer', {paired_spawn_id: 'p1', ...used(20)}),
			],
		],
		[
			'four rows joined by ids',
			[
				start(0, 'engineer', {task, tool_use_id: 'c1'}),
				hookStart(2, 'engineer', {tool_use_id: 'c1', spawn_id: 'p1'}),
				hookComplete(7, 'engineer', {tool_use_id: 'c1', agent_id: 'a1', ...used(20)}),
				complete(9, 'engineer', {task, agent_id: 'a1', ...used(20)}),
			],
		],
		[
			'four rows joined by time',
			[
				hookStart(0, 'engineer', {tool_use_id: 'c1', spawn_id: 'p1'}),
				start(1, 'engineer', {task, tool_use_id: null}),
				hookComplete(8.5, 'engineer', {tool_use_id: 'c1', ...used(20)}),
				complete(9, 'engineer', {task, ...used(20)}),
			],
		],
		[
			'a hook that names the ticket where the conductor names the task',
			[
				hookStart(0, 'engineer', {task: 'SHOP-1', telemetry_v: 2, tool_use_id: 'c1'}),
				start(0.1, 'engineer', {task, tool_use_id: 'c1'}),
				hookComplete(9, 'engineer', {task: 'SHOP-1', tool_use_id: 'c1', ...used(20)}),
			],
		],
		[
			"an old hook's start beside the conductor's",
			[
				hookStart(0, 'engineer'),
				start(0.1, 'engineer', {task}),
				complete(9, 'engineer', {task, ...used(20)}),
			],
		],
		[
			'a start whose data was lost',
			[
				{...start(0, 'engineer', {task}), data: {_raw: '{'}},
				complete(9, 'engineer', {task, ...used(20)}),
			],
		],
	])('%s', async (_name, rows) => {
		const at = await story(rows);
		expect([engineer(at(5)), at(5).open.length, at(5).tokens]).toEqual([[1, 1], 1, null]);
		expect(engineer(at(60))).toEqual([0, 1]);
		expect(at(60)).toMatchObject({
			open: [],
			completed: 1,
			stalls: [0, 0],
			tokens: [1, 20, 30, 400],
		});
	});

	test('a completion with no data ends the spawn of its role and task', async () => {
		const at = await story([
			start(0, 'engineer', {task}),
			{...complete(9, 'engineer', {task}), data: undefined},
		]);
		expect([engineer(at(60)), at(60).stalls]).toEqual([
			[0, 1],
			[0, 0],
		]);
	});
});

describe('separate spawns', () => {
	test.each([
		['different calls', start(0, 'engineer', {tool_use_id: 'c2'})],
		['more than a minute apart', start(1.1, 'engineer')],
		['different sessions', start(0, 'engineer', {session_uuid: 's2'})],
		['one writer', hookStart(0, 'engineer', {spawn_id: 'p2'})],
	])('start with %s', async (_name, second) => {
		const at = await story([hookStart(0, 'engineer', {tool_use_id: 'c1', spawn_id: 'p1'}), second]);
		expect(engineer(at(5))).toEqual([2, 2]);
	});

	test('a completion with no id ends the oldest of its task', async () => {
		const at = await story([
			start(0, 'engineer', {task: 'T-1'}),
			start(2, 'engineer', {task: 'T-2'}),
			start(4, 'engineer', {task: 'T-2'}),
			complete(9, 'engineer', {task: 'T-2'}),
		]);
		const stalls = at(60).json.stalls.open.map((stall) => [stall.work, stall.quiet_since]);
		expect(stalls).toEqual([
			['T-1', stamp(0)],
			['T-2', stamp(4)],
		]);
	});

	test("a completion never ends another call's spawn, and is then a run of its own", async () => {
		const at = await story([
			start(0, 'engineer', {tool_use_id: 'c1'}),
			complete(9, 'engineer', {tool_use_id: 'c2'}),
		]);
		expect(engineer(at(10))).toEqual([1, 2]);
	});

	test('completions of two agents a moment apart end two spawns', async () => {
		const at = await story([
			hookStart(0, 'engineer', {tool_use_id: 'c1'}),
			hookStart(0, 'engineer', {tool_use_id: 'c2'}),
			hookComplete(9, 'engineer', {tool_use_id: 'c1', agent_id: 'a1', ...used(20)}),
			complete(9.2, 'engineer', {task: 'T-2', agent_id: 'a2', ...used(5)}),
		]);
		expect([engineer(at(60)), at(60).tokens[1]]).toEqual([[0, 2], 25]);
	});
});

describe('phantoms', () => {
	const begun = hookStart(0, 'engineer', {tool_use_id: 'c1', spawn_id: 'p1'});
	const phantom = hookComplete(1, 'engineer', {
		agent_source: 'paired_start',
		paired_spawn_id: 'p1',
	});

	test('an unknown helper is no run', async () => {
		const at = await story([begun, hookComplete(1, 'unknown', {paired_spawn_id: 'p1'})]);
		expect(at(5).states).toEqual({engineer: 'working'});
	});

	test("one that took a spawn's start leaves it running until its true completion", async () => {
		const at = await story([begun, phantom, hookComplete(16, 'engineer', {tool_use_id: 'c1'})]);
		expect([engineer(at(15)), engineer(at(16))]).toEqual([
			[1, 1],
			[0, 1],
		]);
	});

	test('with no true completion, the run ends quietly when it would have stalled', async () => {
		const at = await story([begun, phantom]);
		expect(at(29).states.engineer).toBe('working');
		expect(at(31)).toMatchObject({states: {engineer: 'idle'}, open: [], stalls: [0, 0], lost: 0});
	});

	test('where the start has no call to wait for, the completion is believed', async () => {
		const at = await story([hookStart(0, 'engineer', {spawn_id: 'p1'}), phantom]);
		expect(engineer(at(2))).toEqual([0, 1]);
	});
});

test("a resumed agent's running total replaces its earlier one", async () => {
	const total = (minute, output) =>
		hookComplete(minute, 'engineer', {
			agent_id: 'a1',
			tokens: {output, cache_creation: 30, cache_creation_5m: 10, cache_creation_1h: 20},
		});
	const at = await story([hookStart(0, 'engineer', {spawn_id: 'p1'}), total(5, 20), total(50, 70)]);
	expect([at(10).tokens, at(60).tokens]).toEqual([
		[0, 20, 30, 0],
		[0, 70, 30, 0],
	]);
	expect([engineer(at(60)), at(60).stalls]).toEqual([
		[0, 1],
		[0, 0],
	]);
});

test("an old hook's start is a run that never runs, stalls or opens work", async () => {
	const at = await story([hookStart(0, 'engineer')]);
	expect(engineer(at(1))).toEqual([0, 1]);
	expect(at(2 * day)).toMatchObject({open: [], completed: 0, lost: 0, stalls: [0, 0]});
});

test('totals and internal stops are valid and ignored; what is not logged is not zero', async () => {
	const at = await story([
		dino(0, 'session_total', null, used(9)),
		dino(1, 'subagent_stop_internal', 'x'),
	]);
	expect(at(5)).toMatchObject({
		stalls: [0, 0],
		tokens: null,
		nudges: null,
		json: {agents: [], cyber: null},
	});
	expect(at(5).json.sources).toMatchObject([{format: 'dinostack', rows: 2}]);
});

describe('stalls', () => {
	const begun = start(0, 'engineer', {task: 'T-1'});

	test('begin after 30 minutes with no completion, and work is lost after a day', async () => {
		const at = await story([begun]);
		expect(at(29.9).stalls).toEqual([0, 0]);
		expect(at(42).json.stalls.open).toMatchObject([
			{
				started_at: stamp(30),
				source: 'derived',
				evidence: expect.stringContaining('no completion after 42m'),
			},
		]);
		expect(at(day)).toMatchObject({states: {engineer: 'idle'}, stalls: [0, 1], open: [], lost: 1});
	});

	test('are measured per spawn, and end with the completion', async () => {
		const other = [start(20, 'engineer', {task: 'T-2'}), complete(25, 'engineer', {task: 'T-2'})];
		const at = await story([begun, ...other, complete(40, 'engineer', {task: 'T-1'})]);
		expect([at(31).stalls, at(40).stalls]).toEqual([
			[1, 1],
			[0, 1],
		]);
	});

	test('follow the limit that is set', async () => {
		const at = await story([begun], {rules: {stallAfter: 300_000}});
		expect([at(4).stalls, at(5).stalls]).toEqual([
			[0, 0],
			[1, 1],
		]);
	});

	test('lost work that completes after all is completed', async () => {
		const at = await story([begun, complete(day + 60, 'engineer', {task: 'T-1'})]);
		expect([at(day + 1), at(day + 61)]).toMatchObject([{lost: 1}, {lost: 0, completed: 1}]);
	});
});

test('the task on a completion uncrosses two starts that were paired by time', async () => {
	const at = await story([
		start(0, 'engineer', {task: 'one'}),
		start(0.01, 'engineer', {task: 'two'}),
		hookStart(0.05, 'engineer', {tool_use_id: 'call-two'}),
		hookStart(0.06, 'engineer', {tool_use_id: 'call-one'}),
		hookComplete(5, 'engineer', {tool_use_id: 'call-two', agent_id: 'b'}),
		complete(5.1, 'engineer', {task: 'two', agent_id: 'b'}),
	]);
	expect(at(40)).toMatchObject({open: ['one'], completed: 1, stalls: [1, 1]});
	expect(at(40).json.stalls.open).toMatchObject([{work: 'one'}]);
});

test('a stall that a completion ends has resumed', async () => {
	const rows = [start(0, 'engineer', {task: 'T-1'}), complete(40, 'engineer', {task: 'T-1'})];
	const {query} = snapshotAt(await load(scratch().write('log.jsonl', rows)), minutes(50));
	expect(query.all('stalls')).toMatchObject([{end: minutes(40), outcome: 'resumed'}]);
});

describe('a spawn that failed', () => {
	const spawn = (minute, role, data, id = `call-${minute}`) => [
		start(minute, role, {task: 'T-1', tool_use_id: id}),
		complete(minute + 1, role, {task: 'T-1', tool_use_id: id, ...data}),
	];
	const failed = {status: 'failed'};
	const hook = (minute) => hookComplete(minute, 'engineer', {tool_use_id: 'call-0', ...used(1)});

	test.each([
		['completes nothing', spawn(0, 'engineer', failed), 0],
		['completes nothing, however it is worded', spawn(0, 'engineer', {status: 'TIMED_OUT'}), 0],
		[
			'completes nothing, though its hook came first',
			[...spawn(0, 'engineer', failed), hook(0.9)],
			0,
		],
		[
			'completes nothing, though its hook came last',
			[...spawn(0, 'engineer', failed), hook(1.1)],
			0,
		],
		[
			'may be tried again',
			[...spawn(0, 'engineer', failed), ...spawn(2, 'engineer', {status: 'ok'})],
			1,
		],
		[
			'does not undo the work that it was to review',
			[...spawn(0, 'engineer'), ...spawn(2, 'skeptic', failed)],
			1,
		],
	])('%s', async (_, rows, completed) => {
		expect((await story(rows))(10)).toMatchObject({open: [], completed, cancelled: 1 - completed});
	});
});
