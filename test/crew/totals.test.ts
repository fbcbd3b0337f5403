import fc from 'fast-check';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {timeSpans, timeUses} from '../../source/crew/totals/time-spent.ts';
import {groupings, totalsBy} from '../../source/crew/totals/totals.ts';
import {crewEventsLog, dinostackLog, seeded} from '../support/arbitraries.ts';
import {load, snapshotAt} from '../support/crew.ts';
import {commissioned, complete, minutes, start} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {loadStory, stories} from '../support/session-stories.ts';
import {readTranscripts} from '../support/sessions.ts';
import {minutesBy} from '../support/totals.ts';
import {transcript} from '../support/transcripts.js';

const s = transcript();
const day = 24 * 60;
const loadRows = (rows) => load(scratch().write('events.jsonl', rows));

async function byAgent(lines, minute, view) {
	return minutesBy('agent', (await readTranscripts(lines)).inputs, minute, view);
}

describe('a session’s time', () => {
	test('a question is waiting from its call to its answer', async () => {
		const lines = [s.prompt(0), s.call(2, 'q', 'AskUserQuestion'), s.result(32, 'q'), s.answer(35)];
		expect(await byAgent(lines, 100)).toEqual({s1: {working: 5, waiting: 30}});
	});

	test('a guessed prompt counts from its call, not from the moment of the guess', async () => {
		const lines = [s.prompt(0), s.call(2, 'e', 'Edit')];
		expect(await byAgent(lines, 12)).toEqual({s1: {working: 2, waiting: 10}});
	});

	test('a stall counts from the last sign of progress', async () => {
		const lines = [s.prompt(0), s.thinking(5), s.answer(45)];
		expect(await byAgent(lines, 100)).toEqual({s1: {working: 5, stalled: 40}});
	});

	test('a failed turn waits until the next prompt', async () => {
		const failure = {...s.text(3), isApiErrorMessage: true, error: 'other'};
		const lines = [s.prompt(0), failure, s.prompt(23), s.answer(24)];
		expect(await byAgent(lines, 100)).toEqual({s1: {working: 4, waiting: 20}});
	});

	test.each([
		[5 * 60, {working: 2, awaiting: 5 * 60 - 1}],
		[2 * day, {working: 2}],
	])('a prompt at minute %i is awaited only within a day', async (next, expected) => {
		const lines = [s.prompt(0), s.answer(1), s.prompt(next), s.answer(next + 1)];
		expect(await byAgent(lines, 3 * day)).toEqual({s1: expected});
	});

	test('a turn that is not heard from for a day counts up to its last line', async () => {
		expect(await byAgent([s.prompt(0), s.thinking(4)], 3 * day)).toEqual({s1: {working: 4}});
	});

	test('a parent that only waits for its sub-agent is not working as well', async () => {
		const a = transcript('s1', {agentId: 'a1'});
		const lines = [
			...[s.prompt(0), s.spawn(1, 'c1'), a.brief(1, 'c1'), a.answer(11)],
			...[s.returned(11, 'c1', 'a1'), s.answer(13)],
		];
		expect(await byAgent(lines, 100)).toEqual({s1: {working: 3}, a1: {working: 10}});
	});

	test('the window cuts what was going on at its start', async () => {
		const lines = [s.prompt(0), s.call(2, 'q', 'AskUserQuestion'), s.result(32, 'q'), s.answer(35)];
		expect(await byAgent(lines, 100, {since: minutes(22)})).toEqual({
			s1: {working: 3, waiting: 10},
		});
	});
});

describe('a harness’s time', () => {
	test('two runs of one role at once each count', async () => {
		const inputs = await loadRows([
			start(0, 'engineer', {task: 'T-1'}),
			start(5, 'engineer', {task: 'T-2'}),
			complete(10, 'engineer', {task: 'T-1'}),
			complete(20, 'engineer', {task: 'T-2'}),
		]);
		expect(minutesBy('agent', inputs, 60)).toEqual({engineer: {working: 25}});
	});

	test('an agent that holds two items spends its time once', async () => {
		const inputs = await loadRows([commissioned(0, 'W-1'), commissioned(0, 'W-2')]);
		expect(minutesBy('agent', inputs, 10)).toEqual({ada: {working: 10}});
	});
});

describe('days and weeks', () => {
	const minuteOf = (time) => (Date.parse(time) - minutes(0)) / 60_000;

	/** A question that stands from one time to another, in the zone of Berlin. */
	async function waitedBy(grouping, from, until) {
		vi.stubEnv('TZ', 'Europe/Berlin');
		onTestFinished(() => vi.unstubAllEnvs());
		const [asked, answered] = [minuteOf(from), minuteOf(until)];
		const lines = [s.prompt(asked), s.call(asked, 'q', 'AskUserQuestion'), s.result(answered, 'q')];
		return minutesBy(grouping, (await readTranscripts(lines)).inputs, answered);
	}

	test('a span is split at local midnight', async () => {
		expect(await waitedBy('day', '2026-03-03T23:30+01:00', '2026-03-04T01:00+01:00')).toEqual({
			'2026-03-03': {waiting: 30},
			'2026-03-04': {waiting: 60},
		});
	});

	test('the day on which summer time begins has 23 hours', async () => {
		expect(await waitedBy('day', '2026-03-28T23:50+01:00', '2026-03-30T00:10+02:00')).toEqual({
			'2026-03-28': {waiting: 10},
			'2026-03-29': {waiting: 23 * 60},
			'2026-03-30': {waiting: 10},
		});
	});

	test('a week is keyed by its Monday', async () => {
		expect(await waitedBy('week', '2026-03-08T23:00+01:00', '2026-03-09T00:30+01:00')).toEqual({
			'2026-03-02': {waiting: 60},
			'2026-03-09': {waiting: 30},
		});
	});
});

const sum = (numbers) => numbers.reduce((total, each) => total + (each ?? 0), 0);
const figuresOf = ({time, tokens, cost}) => [
	...timeUses.map((use) => time[use] ?? 0),
	...(tokens ?? [0, 0, 0, 0]),
	cost?.usd ?? 0,
];
const fraction = fc.double({min: 0, max: 1.2, noNaN: true});
const timeAt = (share, lastMinute) => Math.round(minutes(share * lastMinute));

const ofRows = (log) =>
	log.map((rows) => ({
		lastMinute: rows.at(-1)[0],
		read: () => loadRows(rows.map(([, row]) => row)),
	}));
const ofStories = stories.map((story) => ({
	lastMinute: story.at(-1).time,
	read: () => loadStory(story),
	story,
}));

describe.each([
	['transcripts', ofStories],
	['DinoStack logs', ofRows(dinostackLog)],
	['crew events', ofRows(crewEventsLog)],
])('random %s', (_, logs) => {
	test('every grouping has the same total, which is the sum of its rows', () =>
		fc.assert(
			fc.asyncProperty(logs, fraction, fraction, async ({read, lastMinute}, a, b) => {
				const [since, at] = [Math.min(a, b), Math.max(a, b)].map((x) => timeAt(x, lastMinute));
				const {query} = snapshotAt(await read(), at, {since});
				const whole = figuresOf(totalsBy(query, 'day').total);
				for (const grouping of groupings) {
					const {rows, total} = totalsBy(query, grouping);
					expect(figuresOf(total)).toEqual(whole);
					for (const [index, figure] of whole.entries())
						expect(sum(rows.map((row) => figuresOf(row)[index]))).toBeCloseTo(figure, 6);
				}
			}),
			seeded(40),
		));

	test('a window holds exactly the part of the whole that lies in it', () =>
		fc.assert(
			fc.asyncProperty(logs, fraction, async ({read, lastMinute}, share) => {
				const inputs = await read();
				const [since, at] = [timeAt(share, lastMinute), timeAt(1.2, lastMinute)];
				const whole = timeSpans(snapshotAt(inputs, at).query);
				const {time} = totalsBy(snapshotAt(inputs, at, {since}).query, 'day').total;
				for (const use of timeUses) {
					const parts = whole.filter((span) => span.use === use && span.end > since);
					const inside = sum(parts.map(({start, end}) => end - Math.max(start, since)));
					expect([use, time[use] ?? 0]).toEqual([use, inside]);
				}
			}),
			seeded(40),
		));
});

test('no second of a session counts twice', () =>
	fc.assert(
		fc.asyncProperty(stories, async (story) => {
			const spans = timeSpans(
				snapshotAt(await loadStory(story), minutes(story.at(-1).time + 5)).query,
			);
			for (const session of ['s1', 'x1']) {
				const own = spans.filter(({agent}) => agent === session).sort((a, b) => a.start - b.start);
				for (const [index, span] of own.slice(1).entries())
					expect(span.start).toBeGreaterThanOrEqual(own[index].end);
			}
		}),
		seeded(60),
	));

test('the parts of a session’s turns and of the gaps between them sum to its whole length', () => {
	const gap = fc.constantFrom(0.5, 2, 20, 90);
	const turn = fc.array(fc.tuple(fc.constantFrom('Edit', 'Bash', 'AskUserQuestion'), gap, gap));
	return fc.assert(
		fc.asyncProperty(fc.array(fc.tuple(gap, turn), {minLength: 1}), async (turns) => {
			let now = 0;
			const after = (length) => {
				now += length;
				return now;
			};
			const lines = turns.flatMap(([pause, calls], index) => [
				s.prompt(after(index && pause)),
				...calls.flatMap(([tool, before, lasts], serial) => [
					s.call(after(before), `${index}.${serial}`, tool),
					s.result(after(lasts), `${index}.${serial}`),
				]),
				s.answer(after(1)),
			]);
			expect(sum(Object.values((await byAgent(lines, now + 5)).s1))).toBeCloseTo(now, 6);
		}),
		seeded(40),
	);
});
