// What a process was seen to do stays, for as long as it was seen and no longer.
import fs from 'node:fs';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {mergeStretches} from '../../source/processes/stretches.ts';
import {seeded} from '../support/arbitraries.ts';
import * as codex from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {minutesBy} from '../support/totals.ts';
import {report, track} from '../support/tracking.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';
import {visitedMachine} from '../support/visits.ts';

const day = 24 * 60;
const s = transcript();

/** Claude Code asks at minute 1 whether it may run a command, of which its transcript says nothing. */
function atPrompt(tool = 'Deploy') {
	const m = visitedMachine();
	const child = m.start('claude');
	const says = (status, minute) =>
		m.pidFile(child, 's1', status, {
			statusUpdatedAt: minutes(minute),
			waitingFor: 'permission prompt',
		});
	writeTranscripts(m.place, [s.prompt(0), s.call(1, 't1', tool)]);
	const pidFile = says('waiting', 1);
	const status = (minute) => m.visit(minute, {needs: 'present'});
	return {m, says, status, exit: () => fs.rmSync(pidFile)};
}

test('a prompt that only `status` saw is a wait ever after, and no stall', async () => {
	const {m, says, status, exit} = atPrompt();
	for (let minute = 1.5; minute <= 21; minute += 0.75) await status(minute);
	says('busy', 21.1);
	await status(21.25);
	writeTranscripts(m.place, [s.result(22, 't1'), s.answer(23)]);
	exit();
	const expectWait = async (visit) => {
		const {waits, total, json, agent} = await visit;
		expect(waits).toEqual([['permission', 1206]]);
		expect([total.time.stalled, json(60).stalls.total]).toEqual([0, 0]);
		expect([agent(20).state, agent(21.5).state]).toEqual(['waiting', 'working']);
	};
	await expectWait(m.visit(60));
	m.remove();
	await expectWait(m.visit(60));
	expect((await m.visit(60, {history: undefined})).json(60).stalls.total).toBe(1);
	// By now its two files have been made one.
	await status(4 * day);
	await expectWait(m.visit(4 * day));
	expect(fs.readdirSync(`${m.history.folder}/2026-03`)).toHaveLength(1);
	m.remove('home');
	await expectWait(m.visit(4 * day));
});

test('no second prompt is guessed for a call whose prompt was seen to be answered', async () => {
	const {m, says, status, exit} = atPrompt('Bash');
	await status(2);
	says('busy', 2);
	await status(2.25);
	writeTranscripts(m.place, [s.result(10, 't1'), s.answer(11)]);
	exit();
	expect((await m.visit(60)).waits).toEqual([['permission', 60]]);
});

test('after the last look the transcript decides', async () => {
	const {m, status, exit} = atPrompt();
	await status(3);
	writeTranscripts(m.place, [s.result(10, 't1'), s.answer(11)]);
	exit();
	const {waits, agent} = await m.visit(60);
	expect([waits, agent(5).state]).toEqual([[['permission', 120]], 'working']);
});

test('a prompt that is seen again much later is the same wait', async () => {
	const {m, status} = atPrompt();
	await status(3);
	const {waits, json} = await m.visit(40);
	expect([waits, json(40).stalls.total]).toEqual([[['permission', 39 * 60]], 0]);
});

test('a wait ends where it was last seen if its transcript is deleted meanwhile', async () => {
	const {m, status} = atPrompt();
	await status(3);
	await status(3.5);
	m.remove('home');
	const {waits, total, agent} = await m.visit(day);
	expect([waits, total.time.working, agent(10).state]).toEqual([
		[['permission', 150]],
		60_000,
		'idle',
	]);
});

test('a session whose process ended stays ended when it is resumed', async () => {
	const {m, says, status, exit} = atPrompt();
	says('busy', 0);
	await status(1.5);
	exit();
	await status(1.75);
	writeTranscripts(m.place, [s.prompt(300), s.answer(301)]);
	const {json, total} = await m.visit(400);
	expect([json(400).stalls.total, total.time.working]).toEqual([0, 165_000]);
});

test('a session that is wrongly taken to be gone loses no time by it', async () => {
	const {m, status, exit} = atPrompt();
	exit();
	await status(1.5);
	writeTranscripts(m.place, [s.result(5, 't1'), s.answer(6)]);
	expect((await m.visit(60)).total.time.working).toBe(6 * 60_000);
});

test('a look from a sandbox that hides the process ends no turn', async () => {
	const {m, says, status, exit} = atPrompt();
	const child = m.start('claude');
	says('busy', 0);
	await status(2.75);
	exit();
	await status(3);
	m.pidFile(child, 's1', 'busy', {statusUpdatedAt: minutes(0), startedAt: minutes(-1)});
	const {agent} = await m.visit(4);
	expect([agent(3.5).state, agent(4).doing]).toEqual(['working', 'Deploy']);
});

test('`status` reads no transcript again because a report has changed', async () => {
	const {m, says, status} = atPrompt();
	const bytesRead = async (minute) => {
		const {inputs} = await status(minute);
		return inputs.files.sources.map(({added}) => added);
	};
	await status(1.25);
	says('busy', 1.3);
	writeTranscripts(m.place, [s.result(1.4, 't1')]);
	expect(await bytesRead(1.5)).toEqual([1]);
	says('idle', 1.7);
	writeTranscripts(m.place, [s.interrupt(1.7)]);
	expect(await bytesRead(1.75)).toEqual([1]);
	expect([await bytesRead(2), await bytesRead(10)]).toEqual([[0], [0]]);
});

describe('one prompt is one wait, when its process was watched for only a part of it', () => {
	const waitsIn = (items, minute) =>
		track(items)
			.all('waits', minute)
			.filter(({kind}) => kind === 'waiting')
			.map(({start, end, note}) => [note.askedAt ?? start, end]);
	const seen = (status, id) => [report(2, status, {id}), report(3, 'unknown', {id})];

	test('and the log goes on to guess at it', () => {
		const asked = [s.prompt(0), s.call(1, 't1', 'Edit', {file_path: '/a'})];
		expect(waitsIn([asked, seen('permission'), s.result(8, 't1')], 9)).toEqual([
			[minutes(1), minutes(8)],
		]);
	});

	test('and the log has the question', () => {
		const asked = [s.prompt(0), s.call(1, 't1', 'AskUserQuestion')];
		const reports = [report(2, 'question', {since: 1.1}), report(3, 'unknown')];
		expect(waitsIn([asked, reports, s.result(8, 't1')], 9)).toEqual([[minutes(1.1), minutes(8)]]);
	});

	test('and the log tells later when its command began', () => {
		const asked = [codex.header(0, 'x'), codex.prompt(0), codex.call(1, 'c', 'exec_command')];
		const item = {type: 'CommandExecution', id: 'c', exit_code: 0};
		const completed = codex.event(8, 'item_completed', {item, started_at_ms: minutes(7)});
		const returned = [completed, codex.result(8, 'c')];
		expect(waitsIn([asked, seen('permission', 'x'), returned], 9)).toEqual([
			[minutes(1), minutes(7)],
		]);
	});

	test('and the turn’s length leaves it out, which no later call is blamed for', () => {
		const items = [
			[s.prompt(0), s.call(1, 't1', 'Bash'), report(1.1, 'permission', {since: 1})],
			[report(6, 'busy', {since: 6}), s.result(6.5, 't1'), report(7, 'unknown')],
			[s.call(7.5, 't2', 'Bash'), s.result(10, 't2'), s.answer(11)],
			s.system(11, 'turn_duration', {durationMs: 6 * 60_000}),
		];
		expect(waitsIn(items, 12)).toEqual([[minutes(1), minutes(6)]]);
	});
});

test('a prompt with no time of its own outlives a later look that finds the agent busy', () => {
	const {all} = track([
		[s.prompt(0), s.call(1, 't1', 'Deploy'), report(1.25, 'permission')],
		[report(3, 'unknown'), report(3.25, 'busy')],
	]);
	expect(all('waits', 4)).toMatchObject([{start: minutes(1), end: minutes(3)}]);
});

test('a sub-agent’s prompt counts once, though its process is lost sight of', () => {
	const a = transcript('s1', {agentId: 'a1'});
	const {inputs} = track([
		[s.prompt(0), s.spawn(1, 'c1'), a.brief(1, 'c1'), a.call(2, 't1', 'Bash')],
		[report(2.5, 'permission', {since: 2}), report(5, 'unknown'), a.result(6, 't1')],
	]);
	const {s1, a1} = minutesBy('agent', inputs, 6);
	expect([s1.waiting, a1.waiting]).toEqual([3, 1]);
});

test('the work between two prompts is no wait, though no look fell into it', async () => {
	const {m, says, status} = atPrompt();
	await status(2);
	writeTranscripts(m.place, [s.result(2.1, 't1'), s.call(2.8, 't2', 'Deploy')]);
	says('waiting', 2.8);
	expect((await m.visit(2.9)).waits).toEqual([
		['permission', 60],
		['permission', 6],
	]);
});

test('a session that was last seen at work is no stall once its transcript is gone', async () => {
	const {m, says, status} = atPrompt();
	says('busy', 0);
	await status(3);
	m.remove('home');
	const {incidents, total, agent} = await m.visit(120);
	expect([incidents, total.time.working, agent(120).state]).toEqual([[], 180_000, 'idle']);
});

describe('stretches from several crew-tops', () => {
	const stretch = (status, from, to) => ({agent: 's1', from, to, path: '', report: {status}});

	test('are one if they are equal and under a minute apart', () => {
		const looks = [0, 59_000, 119_000].map((at) => stretch('busy', at, at));
		expect(mergeStretches(looks)).toEqual([stretch('busy', 0, 59_000), looks[2]]);
	});

	test('are one although each dates the start of the process a little differently', () => {
		const look = (at, startedAt) => ({
			...stretch('idle', at, at),
			report: {status: 'idle', startedAt},
		});
		const merged = mergeStretches([look(20_000, 1004), look(25_000, 997), look(30_000, 29_000)]);
		expect(merged.map(({from, to}) => [from, to])).toEqual([
			[20_000, 25_000],
			[30_000, 30_000],
		]);
	});

	test('keep a short prompt that one of them missed between two looks', () => {
		expect(mergeStretches([stretch('busy', 0, 30), stretch('permission', 10, 20)])).toEqual([
			stretch('busy', 0, 10),
			stretch('permission', 10, 20),
			stretch('busy', 20, 30),
		]);
	});

	test('never overlap, and merging them again changes nothing', () => {
		const any = fc
			.tuple(fc.constantFrom('busy', 'idle', 'permission'), fc.nat(300), fc.nat(90))
			.map(([status, from, length]) => stretch(status, from * 1000, (from + length) * 1000));
		fc.assert(
			fc.property(fc.array(any), (stretches) => {
				const merged = mergeStretches(stretches);
				expect(merged.filter(({from}, index) => from < merged[index - 1]?.to)).toEqual([]);
				expect(mergeStretches([...merged, ...merged])).toEqual(merged);
			}),
			seeded(300),
		);
	});
});

test('a prompt with no time of its own counts from the call of the sub-agent that is at it', () => {
	const a = transcript('s1', {agentId: 'a1'});
	const {all} = track([
		[
			s.prompt(0),
			report(0.1, 'busy'),
			s.spawn(1, 'c1'),
			a.brief(1, 'c1'),
			a.call(9, 't1', 'Deploy'),
		],
		[report(9.01, 'permission'), report(10, 'busy')],
	]);
	expect(all('waits', 11).map(({start, end}) => [start, end])).toEqual(
		Array(2).fill([minutes(9), minutes(10)]),
	);
});
