import fs from 'node:fs';
import {expect, test} from 'vitest';
import {snapshot} from '../../support/command.ts';
import {figures, jsonAt, load, snapshotAt} from '../../support/crew.ts';
import {fixture, scratch} from '../../support/scratch.ts';
import {at, event, recovery} from './runs.ts';

const read = (events, options) => load(scratch().write('events.jsonl', events), options);
const noon = at('12:00');

test('nudges go by actor, and approvals and answers are follow-ups', async () => {
	const inputs = await read([
		event('09:00', 'permission_answer'),
		event('09:01', 'workflow_approval', {actor: 'user'}),
		event('09:02', 'goal_approval', {actor: 'workflow_policy'}),
		event('09:03', 'builder_retry'),
		event('09:04', 'builder_retry', {actor: 'runner'}),
		event('09:05', 'failure_retry_authorized', {actor: undefined, stage: 'terra'}),
		event('09:06', 'something_new', {actor: undefined}),
		event('09:07', 'something_new', {actor: 'user_intervention', attempt_id: '002/validator-01'}),
	]);
	const {nudges, sources} = jsonAt(inputs, noon);
	expect(nudges).toMatchObject({total: 5, follow_ups: 2, interventions: 3});
	expect(nudges.by_recipient).toEqual({run: 3, builder: 1, tester: 1});
	expect(sources).toMatchObject([{format: 'autocode', rows: 8, skipped: 0}]);
});

test('an undated event takes the time before it, or after it if it is first', async () => {
	const binding = (run) => ({kind: 'dependency_binding', actor: 'user_cli', producer_run: run});
	const rows = [binding('a'), event('09:00', 'answer'), binding('b'), event('10:00', 'answer')];
	const inputs = await read(rows);
	const counts = ['08:59', '09:00', '10:00'].map((clock) => jsonAt(inputs, at(clock)).nudges.total);
	expect(counts).toEqual([0, 3, 4]);
});

test('a list printed twice counts once, with what was rewritten in between', async () => {
	const list = (kind, status) => [
		event('09:00', 'answer', {question_id: 'q1'}),
		event('09:00', 'answer', {question_id: 'q2'}),
		{kind: 'dependency_binding', actor: 'user_cli', status},
		event('09:05', kind, {id: 'm1'}),
		recovery('09:10'),
	];
	const inputs = await read([...list('run_message', 'waiting'), ...list('plan_message', 'met')]);
	expect(figures(jsonAt(inputs, noon))).toMatchObject({nudges: 4, stalls: [0, 1]});
});

test('a timeout is an ended stall of unknown length, and silence is none', async () => {
	const inputs = await read([recovery('09:00'), recovery('09:10', '001/an-unknown-stage-01')]);
	expect(snapshotAt(inputs, noon).query.all('stalls')).toMatchObject([
		{agent: 'builder', end: Date.parse(at('09:00')), note: {lengthUnknown: true}},
		{agent: 'run'},
	]);
});

test('only a third recovery within an hour is a repeated failure, and once', async () => {
	const findings = async (...clocks) =>
		jsonAt(await read(clocks.map((clock) => recovery(clock))), noon).findings.by_kind;
	expect(await findings('09:00', '09:40', '10:01')).toEqual({});
	expect(await findings('09:00', '09:40', '10:00', '10:05')).toEqual({repeated_failure: 1});
});

test('changed checks stay open for an hour, unless the rule is off', async () => {
	const rows = [event('09:00', 'protected_tests_revised')];
	const inputs = await read(rows);
	expect(figures(jsonAt(inputs, at('09:59'))).findings).toEqual([1, 1]);
	expect(figures(jsonAt(inputs, at('10:00'))).findings).toEqual([0, 1]);
	const rules = {findings: {checks_changed: {enabled: false}}};
	expect(jsonAt(await read(rows, {rules}), noon).findings.total).toBe(0);
});

test('the run is an agent only until a role is known, and a model keeps its name', async () => {
	const route = {role: 'sol', from: 'gpt-5.6-terra', to: 'gpt-5.6-sol'};
	const inputs = await read([event('09:00', 'answer'), event('09:30', 'route_assignment', route)]);
	expect(jsonAt(inputs, at('09:10')).agents).toMatchObject([{id: 'run'}]);
	expect(jsonAt(inputs, noon).agents).toMatchObject([{id: 'tester', model: 'gpt-5.6-sol'}]);
	expect(snapshotAt(inputs, noon).query.all('marks')).toMatchObject([
		{kind: 'model', note: {text: 'changed model from gpt-5.6-terra to gpt-5.6-sol'}},
	]);
});

test('an accepted completion ends the run', async () => {
	const inputs = await read([event('09:00', 'answer'), event('10:00', 'completion_accept')]);
	expect(figures(jsonAt(inputs, noon))).toMatchObject({open: [], completed: 1});
});

test('a bad line is skipped with its cause, and an odd payload is not bad', async () => {
	const inputs = await read([
		event('09:00', 'answer', {role: 7, from: {}, id: [[]], attempt_id: null}),
		{kind: 'answer', actor: 'user_cli', at: 'noon'},
		{actor: 'user_cli'},
	]);
	expect(jsonAt(inputs, noon).nudges.total).toBe(1);
	expect(inputs.reports[0].problems).toMatchObject([
		{line: 2, cause: expect.stringContaining('"at" must be an ISO 8601 time')},
		{line: 3, cause: '"kind" is missing'},
	]);
});

test('piped events that a run folder also lists count once', () => {
	const input = fs.readFileSync(fixture('autocode/events.jsonl'));
	const when = ['--at', at('15:10')];
	expect(snapshot(['-', ...when], {input}).nudges.total).toBe(5);
	const both = snapshot(['-', fixture('autocode/project'), ...when, '--agent', 'terra'], {input});
	expect(figures(both)).toMatchObject({nudges: 1, stalls: [0, 1], open: ['task-1']});
	expect(snapshot(['-', fixture('autocode/project'), ...when], {input}).nudges.total).toBe(5);
});
