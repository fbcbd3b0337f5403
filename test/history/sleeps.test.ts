import fs from 'node:fs';
import {setTimeout} from 'node:timers/promises';
import {describe, expect, test} from 'vitest';
import {incidentDuration} from '../../source/crew/incidents/incidents.ts';
import {HistoryStore} from '../../source/history/history-store.ts';
import {stoppedClock} from '../support/clock.ts';
import {load} from '../support/crew.ts';
import {commissioned, minutes} from '../support/rows.js';
import {ago, machine} from '../support/running.ts';
import {viewsOf} from '../support/sessions.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';
import {visitedMachine} from '../support/visits.ts';

const s = transcript();

function sleptMachine(lines, ...sleeps) {
	const m = visitedMachine();
	writeTranscripts(m.place, lines);
	new HistoryStore(m.history).machine.update(() => ({
		folders: [],
		searches: [],
		sleeps: sleeps.map(([start, end]) => ({start: minutes(start), end: minutes(end)})),
	}));
	return m;
}

const inMinutes = ({total: {time}}) =>
	[time.working, time.waiting, time.stalled].map((length) => length / 60_000);
const calling = [s.prompt(0), s.call(1, 't1', 'Deploy')];

describe('time asleep', () => {
	test('is neither work nor a stall', async () => {
		const m = sleptMachine([...calling, s.result(482, 't1'), s.answer(483)], [2, 480]);
		const visit = await m.visit(500);
		expect([inMinutes(visit), visit.incidents]).toEqual([[5, 0, 0], []]);
	});

	test('puts a stall off, and is no part of its silence', async () => {
		const visit = await sleptMachine(calling, [6, 106], [200, 300]).visit(310);
		expect([115.9, 116].map((minute) => visit.agent(minute).state)).toEqual(['working', 'stalled']);
		expect(visit.incidents.map((stall) => incidentDuration(stall, minutes(310)) / 60_000)).toEqual([
			109,
		]);
		expect(inMinutes(visit)).toEqual([1, 0, 109]);
	});

	test('is still a wait for one who was asked', async () => {
		const asking = [s.prompt(0), s.call(1, 'q', 'AskUserQuestion')];
		expect(inMinutes(await sleptMachine(asking, [2, 100]).visit(101))).toEqual([1, 100, 0]);
	});

	test('makes no call overdue', async () => {
		const editing = [s.prompt(0), s.call(1, 't1', 'Edit', {file_path: '/a'})];
		const visit = await sleptMachine(editing, [1.01, 100]).visit(100.01);
		expect(visit.agent(100.01).state).toBe('working');
	});

	test('was none if any log has a line in it', async () => {
		const other = transcript('s2');
		const m = sleptMachine([...calling, other.prompt(50), other.answer(51)], [2, 100]);
		expect((await m.visit(101)).agent(101).state).toBe('stalled');
	});

	test('says nothing of a named log, which may be from another machine', async () => {
		const m = sleptMachine([], [2, 100]);
		const log = m.place.write('ci/events.jsonl', [commissioned(0, 'W-1')]);
		const {agent} = viewsOf(await load(log, {history: m.history}));
		expect(agent(101, 'ada').state).toBe('stalled');
	});
});

describe('a live screen', () => {
	async function watching(...args) {
		const m = machine();
		const clock = stoppedClock(m.place);
		const file = m.claude('s1', (t) => [t.prompt(ago(1)), t.call(ago(0.5), 't1', 'Deploy')]);
		const terminal = m.screen(args, {env: clock.env});
		await terminal.shows(/1 working/);
		const later = (...command) => m.run(command, {env: clock.env}).then(({stdout}) => stdout);
		const sleeps = async () => JSON.parse(await later('history', '--json')).sleeps;
		return {m, clock, file, terminal, later, sleeps};
	}

	test('rings no stall on waking, and every command then knows of the sleep', async () => {
		const {m, clock, terminal, later, sleeps} = await watching();
		clock.moveTo(480);
		await expect.poll(sleeps).toBe(1);
		expect([terminal.bells, terminal.raw.includes('stalled')]).toEqual([0, false]);
		expect(await later('status')).toMatch(/^1 working/);
		const {total} = JSON.parse(await later('stats', '--json'));
		expect(total.working_s).toBeCloseTo(60, -1);

		// An export has the same figures, with no history to tell it.
		await later('export', '-o', m.place.at('night.json'));
		const exported = await later('stats', '--json', '--no-history', m.place.at('night.json'));
		expect(JSON.parse(exported).total.working_s).toBe(total.working_s);

		clock.passTo(495, terminal);
		await terminal.shows(/NEEDS YOU .*stalled 15m/);
	});

	test('keeps a sleep though it is closed at once', async () => {
		const {clock, terminal, sleeps} = await watching();
		clock.moveTo(480);
		await terminal.shows(/newest row 8h ago/);
		terminal.type('q');
		await terminal.exited();
		expect(await sleeps()).toBe(1);
	});

	test('does so with the history off too', async () => {
		const {m, clock, terminal} = await watching('--no-history');
		clock.moveTo(480);
		await terminal.shows(/newest row 8h ago[\s\S]*1 working/);
		expect(fs.existsSync(m.place.at('home/.local/state/crew-top/history'))).toBe(false);
	});

	test.each([
		['it was stopped', ({clock, terminal}) => clock.passTo(480, terminal)],
		[
			'a log of another project was written in the gap',
			({m, clock}) => {
				const file = m.claude('s2', (t) => [t.prompt(ago(-200))], {folder: m.folderOf('blog')});
				fs.utimesSync(file, 0, minutes(ago(-200)) / 1000);
				clock.moveTo(480);
			},
		],
		[
			'a log has a line in the gap',
			({m, clock}) => {
				m.claude('s2', (t) => [t.prompt(ago(-200)), t.answer(ago(-201))]);
				clock.moveTo(480);
			},
		],
	])('takes it for no sleep if %s', async (_, pass) => {
		const screen = await watching();
		pass(screen);
		await screen.terminal.shows(/NEEDS YOU .*stalled 8h/);
		await expect.poll(() => screen.terminal.bells).toBe(1);
		await setTimeout(2500);
		expect(await screen.sleeps()).toBe(0);
	});
});
