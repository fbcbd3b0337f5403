import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {seeded} from '../../support/arbitraries.ts';
import {output} from '../../support/command.ts';
import {eventsIn, figures, jsonAt, load, snapshotAt} from '../../support/crew.ts';
import {fixture, scratch} from '../../support/scratch.ts';
import {at, beat, event, finished, recovery, runId, started, transition, writeRun} from './runs.ts';

const read = (run, options) => load(writeRun(run), options);
const figuresAt = (inputs, clock) => figures(jsonAt(inputs, at(clock)));

test('the wait for a goal’s approval is not put down to the task that follows it', () => {
	const [wait] = JSON.parse(output(['incidents', fixture('autocode/project'), '--json'])).incidents;
	expect(wait).toMatchObject({kind: 'plan', work: wait.sprint});
});

test('a whole run folder', async () => {
	const inputs = await load(fixture('autocode/project'));
	expect(jsonAt(inputs, at('14:02')).needs_you).toMatchObject([
		{summary: 'synthetic-tide-tables waiting 1m (plan, goal approval)'},
	]);
	// The builder's second stage took 37 minutes, and the state does not say that it was silent.
	expect(figuresAt(inputs, '15:11')).toEqual({
		states: {builder: 'idle', tester: 'working'},
		open: ['task-1'],
		completed: 0,
		cancelled: 0,
		lost: 0,
		stalls: [0, 1],
		findings: [1, 1],
		nudges: 4,
		tokens: [2000, 400, 0, 7000],
	});
	const later = jsonAt(inputs, at('15:30'));
	expect(later.work.open).toMatchObject([
		{title: 'synthetic tide tables: M1', producer: 'builder', reviewer: 'tester', phase: 'tester'},
	]);
	expect(later.stalls.open).toMatchObject([
		{agent: 'tester', started_at: at('15:23:00.000'), quiet_since: at('15:08:00.000')},
	]);
	const runs = snapshotAt(inputs, at('15:30')).query.all('runs');
	expect(runs.map((run) => run.outcome)).toEqual(['timed out', 'finished', undefined]);
});

describe('statuses', () => {
	const inStatus = (status) =>
		read({
			activity: [started('09:01', 'builder'), finished('09:05', 'builder')],
			state: {status, progress_checkpoint: beat('09:06')},
		});

	test.each([
		['WAITING_FOR_USER', 'waiting'],
		['AWAITING_GOAL_APPROVAL', 'waiting'],
		['BLOCKED_HUMAN', 'waiting'],
		['REWORK_REQUIRED', 'waiting'],
		['PLAN_REWORK_REQUIRED', 'waiting'],
		['PAUSED_BUDGET', 'waiting'],
		[' paused_budget', 'waiting'],
		['WAITING_FOR_DEPENDENCY', 'idle'],
		['RESOLVER_PENDING', 'idle'],
		['A_NEW_STATUS', 'idle'],
		['RUNNING', 'stalled'],
	])('%s leaves the last role %s', async (status, state) => {
		expect(figuresAt(await inStatus(status), '11:00')).toMatchObject({
			states: {builder: state},
			open: [runId],
			stalls: state === 'stalled' ? [1, 1] : [0, 0],
		});
	});

	test.each(['TASK_COMPLETE', 'COMPLETE'])('%s closes the work and the sprint', async (status) => {
		const json = jsonAt(await inStatus(status), at('11:00'));
		expect(figures(json)).toMatchObject({open: [], completed: 1, stalls: [0, 0]});
		expect(json.closed_sprints).toMatchObject([{id: runId, title: 'tide tables'}]);
	});

	test.each(['RUNNING', 'PAUSED_BUDGET'])('%s is given up after a silent day', async (status) => {
		const json = jsonAt(await inStatus(status), '2026-03-10T09:07Z');
		expect(figures(json)).toMatchObject({states: {builder: 'idle'}, open: [], lost: 1});
	});

	test('a state with no heartbeat has the last word', async () => {
		const activity = [transition('09:01', 'RUNNING'), started('09:02', ' GLM')];
		const inputs = await read({activity, state: {status: 'WAITING_FOR_USER'}});
		expect(figuresAt(inputs, '11:00')).toMatchObject({
			states: {planner: 'waiting'},
			stalls: [0, 0],
		});
	});

	test('with no role known, the run itself works or waits', async () => {
		const states = async (state) => figuresAt(await read({state}), '09:05').states;
		expect(await states({status: 'RUNNING', iteration: 1})).toEqual({[runId]: 'working'});
		expect(await states({status: 'BLOCKED_HUMAN'})).toEqual({[runId]: 'waiting'});
		expect(await states({status: 'BLOCKED_HUMAN', stages: [{role: 'astra'}]})).toEqual({
			task_planner: 'waiting',
		});
	});
});

describe('a state whose heartbeat is older than its status', () => {
	const asked = [
		transition('09:00', 'RUNNING'),
		started('09:01', 'builder'),
		finished('09:12', 'builder'),
		transition('09:12', 'WAITING_FOR_USER'),
	];
	const builderAt = (inputs, ...clocks) =>
		clocks.map((clock) => figuresAt(inputs, clock).states.builder);

	test.each([
		['RUNNING', '09:10', 0],
		['RUNNING', '09:13', 0],
		['TASK_COMPLETE', '09:10', 1],
		['TASK_COMPLETE', '09:13', 1],
	])('%s, with a heartbeat at %s, begins when the log says', async (status, clock, completed) => {
		const inputs = await read({
			activity: [...asked, transition('11:00', status)],
			state: {status, progress_checkpoint: beat(clock)},
		});
		expect(builderAt(inputs, '09:11', '10:00')).toEqual(['working', 'waiting']);
		expect(figuresAt(inputs, '10:00').completed).toBe(0);
		expect(figuresAt(inputs, '11:01')).toMatchObject({completed, stalls: [0, 0]});
	});

	test.each([
		['WAITING_FOR_USER', ['Which?'], 'question, 1 pending'],
		['PAUSED_BUDGET', [], 'question'],
	])('%s does not cut into the stage before it', async (status, pending_questions, reason) => {
		const state = {status, pending_questions, progress_checkpoint: beat('09:10')};
		const inputs = await read({activity: asked, state});
		expect(builderAt(inputs, '09:11', '09:12')).toEqual(['working', 'waiting']);
		expect(jsonAt(inputs, at('09:20')).needs_you).toMatchObject([
			{summary: `builder waiting 8m on ${runId} (${reason})`},
		]);
	});

	test('with no log, the silence counts from the answer', async () => {
		const user_events = [event('11:00', 'answer')];
		const inputs = await read({
			state: {status: 'RUNNING', progress_checkpoint: beat('09:12'), user_events},
		});
		expect(figuresAt(inputs, '11:14').stalls).toEqual([0, 0]);
		expect(figuresAt(inputs, '11:15').stalls).toEqual([1, 1]);
	});
});

test.each([
	['plan_reviewer', 'plan_reviewer'],
	['sol', 'tester'],
	[null, 'task_planner'],
])('a stage whose route_role is %s is done by %s', async (route_role, agent) => {
	const stage = {stage: 'astra_finalize', role: 'astra', route_role, started_at: at('09:01')};
	const states = async (run) => figuresAt(await read(run), '09:05').states;
	expect(await states({activity: [started('09:01', 'astra', stage)]})).toEqual({
		[agent]: 'working',
	});
	expect(await states({state: {status: 'RUNNING', active_stage: stage}})).toEqual({
		[agent]: 'working',
	});
	expect(await states({state: {status: 'BLOCKED_HUMAN', stages: [stage]}})).toEqual({
		[agent]: 'waiting',
	});
});

test('a task id stays plain for the run that used it first', async () => {
	const place = scratch();
	const build = (clock) => started(clock, 'builder', {task_id: 'task-1'});
	writeRun({activity: [started('09:00', 'planner'), build('09:20')]}, place);
	const inputs = await load(
		writeRun({activity: [build('09:10')], id: '20260309-091000-moon-ffff0000'}, place),
	);
	expect(figuresAt(inputs, '09:15').open).toEqual([runId, 'task-1']);
	expect(figuresAt(inputs, '09:25').open).toEqual(['task-1', 'tide-tables/task-1']);
});

describe('stalls', () => {
	const running = (activity, more) => ({
		status: 'RUNNING',
		progress_checkpoint: beat('10:00'),
		active_stage: {stage: 'builder', role: 'builder', started_at: at('09:01'), activity},
		...more,
	});
	const starts = async (run, options) =>
		jsonAt(await read(run, options), at('11:00')).stalls.open.map((stall) => stall.started_at);
	const idle = (seconds, activity) => ({activity, idle_seconds: seconds, observed_at: at('10:00')});

	test('a dead runner stalls 15 minutes after its heartbeat, whoever nudges it', async () => {
		const state = running(undefined, {user_events: [event('10:10', 'run_message')]});
		expect(await starts({state})).toEqual([at('10:15:00.000')]);
		expect(await starts({state}, {rules: {stallAfter: 60_000}})).toEqual([at('10:01:00.000')]);
	});

	test('a heartbeat does not hide a silent stage, dated or not', async () => {
		const state = running(idle(1200.004, 'waiting_for_provider'), {current_task: {id: 't'}});
		expect(await starts({state})).toEqual([at('09:55:00.000')]);
		state.active_stage.started_at = undefined;
		expect(await starts({state})).toEqual([at('09:55:00.000')]);
	});

	test.each([
		[{idle_limit_seconds: 300}, '09:55'],
		[{idle_limit_seconds: 300, tool_elapsed_seconds: 600, tool_limit_seconds: 480}, '09:58'],
		[{}, '09:50'],
	])("Autocode's own verdict keeps its start through heartbeats: %j", async (limits, start) => {
		for (const minute of [0, 1, 9]) {
			const clock = `10:0${minute}`;
			const activity = {...idle(600 + minute * 60, 'stalled'), ...limits, observed_at: at(clock)};
			const state = running(activity, {progress_checkpoint: beat(clock)});
			expect(await starts({state})).toEqual([at(`${start}:00.000`)]);
		}
	});

	test('a command does not revive a dead runner', async () => {
		const invoked = {at: at('10:50'), event: 'invocation', program: 'autocode'};
		const activity = [started('09:01', 'builder'), invoked];
		expect(await starts({state: running(), activity})).toEqual([at('10:15:00.000')]);
		expect(await starts({activity})).toEqual([at('09:31:00.000')]);
	});

	test("a limit may be set by a role's old name", async () => {
		const rules = {stallAfterByAgent: new Map([['terra', 40 * 60_000]])};
		expect(await starts({state: running()}, {rules})).toEqual([at('10:40:00.000')]);
	});

	test('an activity log alone allows a stage 30 minutes, and records no nudges', async () => {
		const inputs = await read({activity: [started('09:00', 'builder')]});
		expect(figuresAt(inputs, '09:29')).toMatchObject({stalls: [0, 0], nudges: null, tokens: null});
		expect(figuresAt(inputs, '09:30').stalls).toEqual([1, 1]);
	});

	test.each([
		['before', '09:09:59'],
		['after', '09:40'],
	])('a timeout counts once with its recovery dated %s the finish', async (_, clock) => {
		const inputs = await read({
			activity: [started('09:01', 'builder'), finished('09:10', 'builder', {timed_out: true})],
			state: {status: 'COMPLETE', user_events: [recovery(clock)]},
		});
		expect(figuresAt(inputs, '11:00').stalls).toEqual([0, 1]);
	});

	test('a timeout ends the stall that it explains', async () => {
		const activity = [started('09:00', 'builder'), finished('09:50', 'builder', {timed_out: true})];
		expect(figuresAt(await read({activity}), '09:55').stalls).toEqual([0, 1]);
	});
});

test('a finish logged after the next start belongs to the earlier stage', async () => {
	const inputs = await read({
		activity: [
			started('09:00', 'builder', {started_at: at('09:00'), task_id: 'a'}),
			started('09:10', 'builder', {started_at: at('09:10'), task_id: 'b'}),
			finished('09:10', 'builder', {started_at: at('09:00'), task_id: 'a', exit_code: 1}),
		],
	});
	expect(snapshotAt(inputs, at('09:15')).query.all('runs')).toMatchObject([
		{work: 'a', outcome: 'failed'},
		{work: 'b', end: undefined},
	]);
	expect(figuresAt(inputs, '09:15')).toMatchObject({open: ['b'], completed: 1});
});

test('runs in worktrees are found, and equal task ids stay apart', async () => {
	const place = scratch();
	const activity = [started('09:00', 'builder', {task_id: 'task-1'})];
	writeRun({activity}, place);
	const home = '.autocode/worktrees/moon/.autocode';
	writeRun({activity, home, id: '20260309-090000-moon-ffff0000'}, place);
	place.write('.autocode/worktrees/moon/src/runs/x/activity.jsonl', activity);
	const json = jsonAt(await load(place.folder), at('09:05'));
	expect(json.agents).toMatchObject([{id: 'builder', running: 2}]);
	expect(new Set(json.work.open.map((item) => item.id)).size).toBe(2);
	expect(json.sprints).toHaveLength(2);
});

test('a bad field or event does not lose the rest of a state', async () => {
	const user_events = [event('09:01', 'answer'), 'answer'];
	const inputs = await read({state: {status: 'BLOCKED_HUMAN', iteration: 'one', user_events}});
	expect(figuresAt(inputs, '10:00')).toMatchObject({states: {[runId]: 'waiting'}, nudges: 1});
	const pointers = inputs.reports[0].problems.map((problem) => problem.pointer);
	expect(pointers).toEqual(['iteration', 'user_events[1]']);
});

test('a large state is told from the keys that sort first', async () => {
	const state = {acceptance_criteria: [], contract_history: ['x'.repeat(100_000)]};
	const inputs = await read({state: {...state, status: 'BLOCKED_HUMAN'}});
	expect(figuresAt(inputs, '10:00').states).toEqual({[runId]: 'waiting'});
});

test('an activity log cut at a time gives the work, tokens and nudges of the whole log then', async () => {
	const role = fc.constantFrom('builder', 'sol', undefined);
	const fields = fc.record(
		{
			task_id: fc.constantFrom('a', 'b'),
			timed_out: fc.boolean(),
			tokens: fc.constant({output_tokens: 5}),
		},
		{requiredKeys: []},
	);
	const status = fc.constantFrom('RUNNING', 'PAUSED_BUDGET', 'COMPLETE', 'RESOLVER_PENDING');
	const line = fc.oneof(
		fc.tuple(fc.constantFrom(started, finished), role, fields),
		fc.tuple(fc.constant(transition), status),
	);
	const steps = fc.array(fc.tuple(fc.constantFrom(1, 40, 2000), line), {
		minLength: 2,
		maxLength: 12,
	});
	const place = scratch();
	const seen = async (activity, time) => {
		const json = jsonAt(await load(writeRun({activity}, place)), time);
		return [json.work, eventsIn(json)];
	};
	const property = fc.asyncProperty(steps, fc.nat(), async (list, cut) => {
		let time = Date.parse(at('09:00'));
		const rows = list.map(([minutes, [make, ...rest]]) => {
			time += minutes * 60_000;
			return {...make('09:00', ...rest), at: new Date(time).toISOString()};
		});
		const kept = 1 + (cut % (rows.length - 1));
		const justBefore = Date.parse(rows[kept].at) - 1;
		expect(await seen(rows.slice(0, kept), justBefore)).toEqual(await seen(rows, justBefore));
	});
	await fc.assert(property, seeded(100));
});
