import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {jsonAt} from '../../support/crew.js';
import {minutes} from '../../support/rows.js';
import {scratch} from '../../support/scratch.js';
import {stepThrough} from '../../support/stepping.js';
import {transcript, transcriptPath, writeTranscripts} from '../../support/transcripts.js';

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const endedPid = () => spawnSync(process.execPath, ['-e', '']).pid;

/** A process ends by the real clock, so these sessions are dated from half an hour ago. */
async function running(lines) {
	const place = scratch();
	const start = Math.round((Date.now() - minutes(30)) / 60_000);
	writeTranscripts(place, lines(start));
	const {look} = await stepThrough(place.at(transcriptPath()));
	return {
		report: (minute, status, {pid = process.pid, sessionId = 's1'} = {}) =>
			place.write(
				`home/claude/sessions/${pid}.json`,
				JSON.stringify({pid, sessionId, status, updatedAt: minutes(start + minute)}),
			),
		async now() {
			const json = jsonAt(await look(), Date.now());
			const states = json.agents.map(({id, state, doing}) => [id, `${state} ${doing}`]);
			return {...json, states: Object.fromEntries(states)};
		},
	};
}

test('a process that waits for permission is waiting, and no stall', async () => {
	const {report, now} = await running((t) => [s.prompt(t), s.call(t + 1, 'c1', 'Bash')]);
	expect((await now()).states).toEqual({s1: 'stalled Bash'});
	report(1.1, 'waiting');
	expect(await now()).toMatchObject({
		states: {s1: 'waiting Bash'},
		needs_you: [{summary: expect.stringContaining('(permission)'), source: 'recorded'}],
		stalls: {total: 0},
	});
	report(28, 'busy');
	expect((await now()).states).toEqual({s1: 'working Bash'});
});

test('a sub-agent whose call awaits permission does not stall', async () => {
	const {report, now} = await running((t) => [
		s.prompt(t),
		s.spawn(t, 'c1'),
		a.brief(t, 'c1'),
		a.call(t + 1, 'c2', 'Bash'),
	]);
	report(1.1, 'waiting');
	expect((await now()).states).toEqual({s1: 'waiting Agent', a1: 'working Bash'});
});

test('a background sub-agent’s prompt outlasts its session’s turn', async () => {
	const {report, now} = await running((t) => [
		s.prompt(t),
		s.spawn(t, 'c1'),
		s.returned(t, 'c1', 'a1', 'async_launched'),
		a.brief(t, 'c1'),
		a.call(t + 1, 'c2', 'Bash'),
		s.answer(t + 2),
	]);
	report(1.1, 'waiting');
	expect((await now()).states).toEqual({s1: 'waiting null', a1: 'working Bash'});
});

test('a busy process is not suspected of waiting', async () => {
	const {report, now} = await running((t) => [s.prompt(t + 24), s.call(t + 25, 'c1', 'Edit')]);
	report(24, 'busy');
	expect((await now()).states).toEqual({s1: 'working Edit'});
});

test('an idle process has finished its turn, though no line says so', async () => {
	const {report, now} = await running((t) => [s.prompt(t)]);
	report(1, 'idle');
	expect((await now()).states).toEqual({s1: 'your_turn null'});
});

test('a process that died takes its turn and its sub-agents with it', async () => {
	const {report, now} = await running((t) => [s.prompt(t), s.spawn(t, 'c1'), a.brief(t, 'c1')]);
	report(0, 'busy', {pid: endedPid()});
	expect(await now()).toMatchObject({
		states: {s1: 'idle process gone', a1: 'idle process gone'},
		needs_you: [],
		work: {open: [], lost: 1},
	});
});

test('a dead process does not end a session that another has resumed', async () => {
	const {report, now} = await running((t) => [s.prompt(t + 25)]);
	report(0, 'waiting', {pid: endedPid()});
	report(25, 'busy');
	expect((await now()).states).toEqual({s1: 'working null'});
});

test.each([
	['its pid file is removed', (file) => fs.rmSync(file)],
	['its process moves to another session', (_, report) => report(5, 'idle', {sessionId: 's2'})],
])('a session is nobody’s turn once %s', async (_, leave) => {
	const {report, now} = await running((t) => [s.prompt(t), s.answer(t + 1)]);
	const file = report(1, 'idle');
	expect((await now()).states).toEqual({s1: 'your_turn null'});
	leave(file, report);
	expect((await now()).states).toEqual({s1: 'idle exited'});
});

test.each([
	['a text', (t) => [s.prompt(t + 20), s.text(t + 25)]],
	['a command', (t) => [s.prompt(t), s.answer(t + 1), s.command(t + 20, 'review')]],
])('after %s, a busy process is working until it says otherwise', async (_, lines) => {
	const {report, now} = await running(lines);
	report(20.1, 'busy');
	expect(await now()).toMatchObject({states: {s1: 'working null'}, needs_you: []});
	report(28, 'idle');
	expect((await now()).states).toEqual({s1: 'your_turn null'});
});
