import {expect, test} from 'vitest';
import {figures, follow, jsonAt, load, snapshotAt} from '../../support/crew.ts';
import {fixture, scratch} from '../../support/scratch.ts';
import {at, beat, event, finished, recovery, runId, started, transition, writeRun} from './runs.ts';

const figuresAt = (inputs, clock) => figures(jsonAt(inputs, at(clock)));
const stalledAt = (inputs, clock) =>
	jsonAt(inputs, at(clock)).stalls.open.map(({agent, work}) => `${agent} ${work}`);

const planned = [
	transition('09:00', 'RUNNING'),
	started('09:01', 'planner'),
	finished('09:09', 'planner'),
	transition('09:09', 'RUNNING', {task_id: 'task-1'}),
];
const parentState = (more) => ({
	status: 'RUNNING',
	progress_checkpoint: beat('09:10'),
	orchestration_batch: {id: 'tides'},
	...more,
});

const stage = (n) => ({started_at: at('09:10'), task_id: `task-${n}`});
const begun = (n) => [transition('09:10', 'RUNNING'), started('09:10', 'builder', stage(n))];
const finish = (n, clock) => finished(clock, 'builder', {...stage(n), tokens: {output_tokens: n}});
const built = (n, clock) => [...begun(n), finish(n, clock), transition(clock, 'BUILT')];

const writeBuilder = (place, n, run, home = '.autocode') =>
	writeRun({...run, id: `builder-${n}`, home: `${home}/builders/tides/${n}/.autocode`}, place);

function writeBatch(parent, builders, place = scratch()) {
	writeRun(parent, place);
	for (const [index, run] of builders.entries()) writeBuilder(place, index + 1, run, parent.home);
	return place.folder;
}

test('a whole batch', async () => {
	const inputs = await load(fixture('autocode/parallel'));
	expect(figuresAt(inputs, '14:31')).toMatchObject({
		states: {builder: 'stalled', plan_reviewer: 'idle'},
		nudges: 1,
	});
	expect(stalledAt(inputs, '14:31')).toEqual(['builder waning']);
});

test.each(['.autocode', '.autocode/worktrees/moon/.autocode'])(
	"Builders in %s work in the parent's sprint, and stall one by one",
	async (home) => {
		const building = (n, idle_seconds) => ({
			activity: begun(n),
			state: {
				status: 'RUNNING',
				progress_checkpoint: beat('10:00'),
				active_stage: {
					stage: 'builder',
					started_at: at('09:10'),
					activity: {idle_seconds, observed_at: at('10:00')},
				},
			},
		});
		const parent = {activity: planned, state: parentState(), home};
		const inputs = await load(writeBatch(parent, [building(1, 5), building(2, 1200)]));
		const json = jsonAt(inputs, at('10:01'));
		expect(json.sprints).toMatchObject([{id: runId}]);
		expect(figures(json).states).toEqual({builder: 'stalled', planner: 'idle'});
		expect(json.work.open).toMatchObject([
			{id: 'task-1', producer: 'builder', sprint: runId},
			{id: 'task-2', producer: 'builder', sprint: runId},
		]);
		expect(stalledAt(inputs, '10:01')).toEqual(['builder task-2']);
		expect(stalledAt(inputs, '10:20').sort()).toEqual(['builder task-1', 'builder task-2']);
		expect(figuresAt(inputs, '09:05').open).toEqual([runId]);
	},
);

test('BUILT ends a Builder but not the sprint, and the parent is timed from the last one', async () => {
	const builders = [{activity: built(1, '09:35')}, {activity: built(2, '09:20')}];
	const inputs = await load(writeBatch({activity: planned, state: parentState()}, builders));
	expect(figuresAt(inputs, '09:21')).toMatchObject({open: ['task-1'], completed: 1});
	expect(figuresAt(inputs, '09:49')).toMatchObject({
		states: {builder: 'idle'},
		open: ['task-1'],
		stalls: [0, 0],
	});
	expect(jsonAt(inputs, at('09:49')).sprints).toMatchObject([{id: runId}]);
	expect(stalledAt(inputs, '09:50')).toEqual(['planner task-1']);
});

test.each(['09:20', '09:25'])('events, and stages copied at %s, count once', async (clock) => {
	const user_events = [event('09:02', 'goal_approval'), recovery('09:03', '001/planner-01')];
	const parent = {
		activity: [...planned, finish(1, clock), finish(2, clock), transition('09:30', 'COMPLETE')],
		// The batch is over, and the state no longer names it.
		state: {status: 'COMPLETE', user_events},
	};
	const builder = (n, ...own) => ({
		activity: built(n, '09:20'),
		state: {status: 'BUILT', user_events: [...user_events, ...own]},
	});
	const inputs = await load(writeBatch(parent, [builder(1), builder(2, recovery('09:15'))]));
	expect(figuresAt(inputs, '10:00')).toMatchObject({
		open: [],
		completed: 2,
		nudges: 1,
		tokens: [0, 3, 0, 0],
	});
	const {query} = snapshotAt(inputs, at('10:00'));
	expect(query.all('runs').map((run) => run.agent)).toEqual(['planner', 'builder', 'builder']);
	expect(query.all('stalls')).toMatchObject([
		{agent: 'planner'},
		{agent: 'builder', work: 'task-2'},
	]);
});

test('a Builder joins the run that names its batch, though another wrote later', async () => {
	const place = scratch();
	writeRun(
		{activity: [started('09:09:30', 'planner')], id: '20260309-090900-moon-ffff0000'},
		place,
	);
	const parent = {activity: planned, state: parentState({progress_checkpoint: beat('09:11')})};
	const inputs = await load(writeBatch(parent, [{activity: begun(2)}], place));
	expect(jsonAt(inputs, at('09:12')).work.open).toContainEqual(
		expect.objectContaining({id: 'task-2', sprint: runId}),
	);
});

test('a Builder that is left running or paused ends with its parent', async () => {
	const paused = [...begun(2), transition('09:12', 'PAUSED_BUDGET')];
	const parent = {activity: [...planned, transition('09:20', 'COMPLETE')]};
	const inputs = await load(writeBatch(parent, [{activity: begun(1)}, {activity: paused}]));
	expect(figuresAt(inputs, '09:15').states.builder).toBe('waiting');
	expect(figuresAt(inputs, '11:00')).toMatchObject({
		states: {builder: 'idle'},
		open: [],
		stalls: [0, 0],
	});
});

test("of a Builder's checkout, only its runs are read", async () => {
	const place = scratch();
	place.write('.autocode/builders/tides/1/src/runs/x/activity.jsonl', begun(3));
	writeBuilder(place, 1, {activity: begun(1)});
	expect(figuresAt(await load(place.folder), '09:12').open).toEqual(['task-1']);
});

test('a Builder that starts later is followed to its end', async () => {
	const place = scratch();
	const inputs = await follow(writeRun({activity: planned, state: parentState()}, place));
	const seen = () => expect.poll(() => figuresAt(inputs, '09:30'));
	await seen().toMatchObject({stalls: [1, 1]});
	const log = '.autocode/builders/tides/2/.autocode/runs/builder-2/activity.jsonl';
	place.append(log, begun(2));
	await seen().toMatchObject({
		states: {builder: 'working'},
		open: ['task-1', 'task-2'],
		stalls: [0, 0],
	});
	place.append(log, built(2, '09:20').slice(2));
	await seen().toMatchObject({states: {builder: 'idle'}, open: ['task-1'], completed: 1});
});
