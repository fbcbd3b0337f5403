import {afterEach, beforeEach, describe, expect, test, vi} from 'vitest';
import {Dismissals} from '../../source/alerts/dismissals.ts';
import {startAlerts} from '../../source/commands/screen/live-alerts.ts';
import {Hosts} from '../../source/hosts/hosts.ts';
import {addWait, inputsOf, timelineOf} from '../support/timelines.ts';

const commandInputs = vi.hoisted(() => []);

vi.mock('../../source/alerts/alert-command.ts', () => ({
	AlertCommand: class {
		run = ({input}) => commandInputs.push(JSON.parse(input));
	},
}));

const launch = Date.UTC(2026, 2, 10, 9);
const agents = {s1: {label: 'Fix login'}, s2: {label: 'Add tax'}, sub: {parent: 's1'}};

beforeEach(() => {
	commandInputs.length = 0;
	vi.useFakeTimers({now: launch});
});
afterEach(() => vi.useRealTimers());

/** Alerts with no screen behind them. Each `show` rebuilds the crew with these waits in it. */
function watch(...atLaunch) {
	const crewWith = (waits) => {
		const timeline = timelineOf(agents);
		for (const [agent, offset, options] of waits)
			addWait(timeline, agent, launch + offset, options);
		return inputsOf(timeline).crew;
	};
	let crew = crewWith(atLaunch);
	const seen = {bells: 0, title: undefined};
	const check = startAlerts({
		settings: {bell: true, command: 'mocked'},
		screen: {write: () => seen.bells++, setTitle: (title) => Object.assign(seen, {title})},
		dismissals: new Dismissals(undefined),
		hosts: new Hosts([]),
		crew: () => crew,
		onTrouble() {},
	});
	return {
		seen,
		counts: () => [seen.bells, commandInputs.length],
		show(waits, duration = 5000) {
			crew = crewWith(waits);
			check();
			vi.advanceTimersByTime(duration);
		},
	};
}

test('a prompt rings once it has been gathered, and the command hears why', () => {
	const {show, counts} = watch();
	show([['s1', 0, {reason: 'limit', resetsAt: launch + 3_600_000}]], 299);
	expect(counts()).toEqual([0, 0]);
	vi.advanceTimersByTime(2);
	expect(counts()).toEqual([1, 1]);
	expect(commandInputs[0]).toMatchObject({
		kind: 'waiting',
		reason: 'limit',
		resets_at: '2026-03-10T10:00:00.000Z',
		summary: expect.stringMatching(/^Fix login \(claude\) waiting <1m \(limit, resets /),
	});
});

test('a wait that was written in advance rings when it begins', () => {
	const {show, counts} = watch();
	show([['s1', 90_000, {isInferred: true}]], 90_000);
	expect(counts()).toEqual([0, 0]);
	vi.advanceTimersByTime(1000);
	expect(counts()).toEqual([1, 1]);
});

describe('one need rings once', () => {
	const inferred = ['sub', 0, {isInferred: true, work: 'T-1'}];
	const shared = ['sub', 0, {sharedWith: 's1', work: 'T-1'}];
	test.each([
		['its reason changes', [['s1', 0, {isInferred: true}]], [['s1', 0, {reason: 'plan'}]]],
		['a rebuild moves its start', [['s1', 0]], [['s1', 10]]],
		['a rebuild renumbers its work', [['s1', 0, {work: 1}]], [['s1', 0, {work: 2}]]],
		['it goes and comes back', [['s1', 0]], [], [['s1', 0]]],
		[
			'its session confirms the guess',
			[inferred],
			[
				['sub', 0, {isInferred: true, work: 'T-1', end: launch + 4000}],
				['sub', 4000, {sharedWith: 's1'}],
				['s1', 4000],
			],
		],
		['its session takes it over', [inferred], [shared, ['s1', 4000]]],
		[
			'its session stops reporting it',
			[shared, ['s1', 0]],
			[inferred, ['s1', 0, {end: launch + 10}]],
		],
	])('when %s', (_, ...steps) => {
		const {show, counts} = watch();
		for (const waits of steps) show(waits);
		expect(counts()).toEqual([1, 1]);
	});

	test('when its session takes it over while it is being gathered', () => {
		const {show, counts, seen} = watch();
		show([inferred], 100);
		show([shared, ['s1', 50]]);
		expect([...counts(), seen.title]).toEqual([1, 1, '(1) crew-top']);
	});

	test('when it was away at the end of its gathering', () => {
		const {show, counts} = watch();
		show([['s1', 0]], 100);
		show([]);
		expect(counts()).toEqual([0, 0]);
		show([['s1', 0]]);
		expect(counts()).toEqual([1, 1]);
	});
});

test('a wait that follows one that ended is a new need, with no gap between them', () => {
	const {show, counts} = watch();
	show([['s1', 0]]);
	show([
		['s1', 0, {end: launch + 4000}],
		['s1', 4000],
	]);
	expect(counts()).toEqual([2, 2]);
});

test('the bell is spaced out and the command is not', () => {
	const {show, counts} = watch();
	show([['s1', 0]], 500);
	show(
		[
			['s1', 0],
			['s2', 500],
		],
		500,
	);
	expect(counts()).toEqual([1, 2]);
	vi.advanceTimersByTime(5000);
	expect(counts()).toEqual([2, 2]);
});

test('a need that ends while the bell rests does not ring', () => {
	const {show, counts} = watch();
	show([['s1', 0]], 500);
	show(
		[
			['s1', 0],
			['s2', 500],
		],
		500,
	);
	show([['s1', 0]]);
	expect(counts()).toEqual([1, 2]);
});

test('what was there at the launch stays silent when its start moves', () => {
	const {show, counts} = watch(['s1', -500]);
	show([['s1', 0]]);
	expect(counts()).toEqual([0, 0]);
});

test.each([
	['known.jsonl', -1, 1],
	['late.jsonl', -1, 0],
	['late.jsonl', 1, 1],
])('a wait in %s from %i ms after the launch gives %i alerts', (path, offset, alerts) => {
	const {show, counts} = watch();
	show([['s1', offset, {path}]]);
	expect(counts()).toEqual([alerts, alerts]);
});

test.each([
	[60_000, 0],
	[60_001, 1],
])('a turn of %i ms gives %i alerts', (turnLength, alerts) => {
	const {show, counts} = watch();
	show([['s1', 0, {kind: 'your_turn', turnLength}]]);
	expect(counts()).toEqual([alerts, alerts]);
});

test('a wait with no end leaves the title after a silent day', () => {
	const {show, seen} = watch();
	show([['s1', 0]], 86_000_000);
	expect(seen.title).toBe('(1) crew-top');
	vi.advanceTimersByTime(500_000);
	expect(seen.title).toBe('crew-top');
});
