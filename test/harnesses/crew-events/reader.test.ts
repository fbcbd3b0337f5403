import {describe, expect, test} from 'vitest';
import {commissioned, event, nudge, stamp} from '../../support/rows.js';
import {story} from '../../support/story.ts';

const day = 24 * 60;
const work = 'W-1';
const opened = commissioned(0, work, 'ada', {title: 'Cart', reviewer: 'rex', sprint: 'S1'});
const message = (minute, from, to, kind) => event(minute, 'delivery', {from, to, kind, work});

test('the turn passes to the reviewer and back', async () => {
	const at = await story([
		opened,
		message(10, 'ada', 'rex', 'review request'),
		message(40, 'rex', 'ada', 'review disposition'),
		message(45, 'ada', 'rex', 'review request'),
	]);
	expect([5, 20, 30, 41].map((minute) => at(minute).states)).toEqual([
		{ada: 'working', rex: 'idle'},
		{ada: 'idle', rex: 'working'},
		{ada: 'idle', rex: 'stalled'},
		{ada: 'working', rex: 'idle'},
	]);
	expect(at(46).json.work.open).toMatchObject([
		{title: 'Cart', producer: 'ada', reviewer: 'rex', sprint: 'S1', round: 2},
	]);
});

test.each([
	['converged', 'completed'],
	['completed', 'completed'],
	['terminated', 'cancelled'],
	['cancelled', 'cancelled'],
])('%s closes work as %s, until it is reopened', async (type, outcome) => {
	const at = await story([opened, event(5, type, {work}), event(60, 'reopened', {work})]);
	expect(at(59)).toMatchObject({open: [], [outcome]: 1, stalls: [0, 0]});
	expect(at(61)).toMatchObject({open: [work], [outcome]: 0, states: {ada: 'working'}});
});

describe('a stall', () => {
	test('begins 15 minutes after the last row sent; a nudge is no progress', async () => {
		const beat = (minute) => event(minute, 'progress', {from: 'ada'});
		const at = await story([opened, beat(10), nudge(20), nudge(30), beat(33)]);
		expect(at(32).json.stalls.open).toMatchObject([{agent: 'ada', work, started_at: stamp(25)}]);
		expect(at(34).stalls).toEqual([0, 1]);
		expect(at(34).json.nudges).toMatchObject({
			interventions: 2,
			stalls_nudged: 1,
			stalls_resumed: 1,
		});
	});

	test.each([
		['is given to another', commissioned(22, work, 'bo'), 0],
		['is sent for review', message(22, 'operator', 'rex', 'review request'), 0],
		['is passed on by the agent', commissioned(22, work, 'bo', {from: 'ada'}), 1],
		['is moved by the agent', {...message(22, 'ada', 'rex'), sprint: 'S2'}, 1],
	])('on work that %s', async (_, row, resumed) => {
		const at = await story([opened, nudge(20), row]);
		expect(at(23).stalls).toEqual([0, 1]);
		expect(at(23).json.nudges.stalls_resumed).toBe(resumed);
	});

	test.each([
		['build', {severity: 'info', kind: 3, to: ['x'], model: {}}],
		['progress', {severity: 'info', kind: 3}],
	])('is put off by a %s row, whatever its own fields hold', async (type, fields) => {
		const at = await story([opened, event(10, type, {from: 'ada', ...fields})]);
		expect(at(24)).toMatchObject({states: {ada: 'working', rex: 'idle'}, stalls: [0, 0]});
	});

	test('ends after a day, when the work is lost until it is worked on again', async () => {
		const at = await story([opened, event(day + 60, 'progress', {from: 'ada', work})]);
		expect(at(day)).toMatchObject({open: [], lost: 1, stalls: [0, 1]});
		expect(at(day + 61)).toMatchObject({open: [work], lost: 0});
	});

	test('is not a wait for the operator to review', async () => {
		const at = await story([
			opened,
			message(5, 'ada', 'operator', 'review request'),
			message(90, 'operator', 'ada', 'review disposition'),
		]);
		expect(at(60)).toMatchObject({states: {ada: 'waiting'}, stalls: [0, 0]});
		expect(at(91).states.ada).toBe('working');
	});
});

test('the agent that asks the operator for a review is the one that waits', async () => {
	const at = await story([
		opened,
		message(5, 'ada', 'rex', 'review request'),
		message(6, 'rex', 'operator', 'review request'),
		message(40, 'ada', 'operator', 'review request'),
	]);
	expect(at(30).states).toEqual({ada: 'idle', rex: 'waiting'});
	expect(at(41).states).toEqual({ada: 'waiting', rex: 'idle'});
});

test('a field that the type uses is checked, however the type is spelled', async () => {
	const bad = event(1, 'Finding', {agent: 'ada', kind: 'drift', severity: 'info'});
	await expect(story([opened, bad])).rejects.toThrow('"severity" must be warning or critical');
});

describe('nudges', () => {
	test('are not recorded until an operator appears, and a commission is none', async () => {
		const at = await story([opened, message(2, 'operator', 'ada', 'coding request'), nudge(3)]);
		expect([1, 2, 3].map((minute) => at(minute).nudges)).toEqual([null, 0, 1]);
	});

	test('come from any agent of family human, who is not listed', async () => {
		const human = event(5, 'agent', {agent: 'kim', family: 'human'});
		const at = await story([opened, message(1, 'kim', 'ada'), human, message(6, 'kim', 'ada')]);
		expect([at(7).nudges, at(7).byId.kim]).toEqual([2, undefined]);
	});
});

describe("a watchdog's finding", () => {
	const drift = {agent: 'ada', kind: 'drift'};
	const severities = (crew) => crew.json.findings.open.map(({severity}) => severity);

	test('opens once, takes the latest severity, and stays until cleared', async () => {
		const at = await story([
			opened,
			event(1, 'finding', {...drift, work}),
			event(2, 'finding', {...drift, work, severity: 'critical'}),
			event(3, 'finding_cleared', {...drift, kind: 'other', work}),
			event(300, 'finding_cleared', {...drift, work}),
		]);
		expect([severities(at(1)), severities(at(299))]).toEqual([[null], ['critical']]);
		expect(at(300).findings).toEqual([0, 1]);
	});

	test('is cleared on all work by a row that names none', async () => {
		const raised = [work, 'W-2', undefined].map((id) => event(1, 'finding', {...drift, work: id}));
		const at = await story([...raised, event(5, 'finding_cleared', drift)]);
		expect([at(4).findings, at(5).findings]).toEqual([
			[3, 3],
			[0, 3],
		]);
	});
});

test('an agent row gives the model from its time on, and an unknown type is valid', async () => {
	const model = (minute, name) => event(minute, 'agent', {agent: 'ada', model: name});
	const at = await story([model(0, 'small'), model(5, 'large'), event(6, 'deployed')]);
	expect([at(4).byId.ada.model, at(7).byId.ada.model]).toEqual(['small', 'large']);
	expect(at(7)).toMatchObject({tokens: null, json: {cyber: null, sources: [{rows: 3}]}});
});

test('known words are understood however they are typed', async () => {
	const request = {...message(5, 'ada', 'rex', 'Review_Request'), type: ' Delivery'};
	const at = await story([opened, request, event(9, 'COMPLETED', {work})]);
	expect([at(6).states.rex, at(9).completed]).toEqual(['working', 1]);
});

test.each([day - 30, 2 * day])(
	'asking the operator again at minute %i renews the wait',
	async (again) => {
		const ask = (minute) => message(minute, 'ada', 'operator', 'review request');
		const at = await story([opened, ask(5), ask(again)]);
		expect(at(again + 60).json.needs_you).toMatchObject([{type: 'wait', agent: 'ada', work}]);
	},
);
