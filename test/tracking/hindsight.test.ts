import {describe, expect, test} from 'vitest';
import {load} from '../support/crew.ts';
import * as codex from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {readTranscripts} from '../support/sessions.ts';
import {minutesBy} from '../support/totals.ts';
import {transcript} from '../support/transcripts.js';

const s = transcript();
const timeOf = async (lines) => minutesBy('agent', (await readTranscripts(lines)).inputs, 200).s1;
const turnLength = (minute, worked) =>
	s.system(minute, 'turn_duration', {durationMs: worked * 60_000});
const decided = (line, source, decision = 'accept') => ({
	...line,
	permissionDecision: {source, decision},
});

describe('Claude Code', () => {
	const slowCommand = [
		s.prompt(0),
		s.call(1, 'b', 'Bash', {timeout: 600_000}),
		s.result(9, 'b'),
		s.answer(10),
	];

	test('what a turn’s recorded length leaves out was a wait at its slow call', async () => {
		expect(await timeOf([...slowCommand, turnLength(10, 4)])).toEqual({working: 4, waiting: 6});
	});

	test('a length that leaves nothing out leaves the slow call as work', async () => {
		expect(await timeOf([...slowCommand, turnLength(10, 10)])).toEqual({working: 10});
	});

	test('a question is not taken out of the turn twice', async () => {
		const lines = [
			...[s.prompt(0), s.call(1, 'q', 'AskUserQuestion'), s.result(6, 'q')],
			...[s.call(6, 'b', 'Bash'), s.result(9, 'b'), s.answer(10), turnLength(10, 5)],
		];
		expect(await timeOf(lines)).toEqual({working: 5, waiting: 5});
	});

	test('a replay shows the wait that it proves', async () => {
		const {agent} = await readTranscripts([...slowCommand, turnLength(10, 4)]);
		expect(agent(2).state).toBe('waiting');
	});

	test('a call that a person refused waited for all its time', async () => {
		const refusal = decided(s.failure(9, 'b'), 'user_reject', 'reject');
		const lines = [s.prompt(0), s.call(1, 'b', 'Bash'), refusal, s.answer(10)];
		expect(await timeOf(lines)).toEqual({working: 2, waiting: 8});
	});

	test('a call did not wait while the model was still writing the rest of its response', async () => {
		const inResponse = (minute, id, tool) => s.call(minute, id, tool, {}, {id: 'one response'});
		const lines = [s.prompt(0), inResponse(1, 'r', 'Read'), inResponse(2, 'w', 'Write')];
		expect(await timeOf([...lines, s.result(2, 'r'), s.result(2, 'w'), s.answer(3)])).toEqual({
			working: 3,
		});
	});

	test('a tool that never prompts is never guessed to, and hides no prompt behind it', async () => {
		const inResponse = (minute, id, tool) => s.call(minute, id, tool, {}, {id: 'one response'});
		const {agent} = await readTranscripts([
			s.prompt(0),
			inResponse(1, 't', 'TodoWrite'),
			inResponse(3, 'w', 'Write'),
		]);
		expect([agent(2).state, agent(4).state]).toEqual(['working', 'waiting']);
	});

	test('a call that a rule allowed never waited, whatever was guessed', async () => {
		const lines = [
			s.prompt(0),
			s.call(1, 'e', 'Edit'),
			decided(s.result(9, 'e'), 'config'),
			s.answer(10),
		];
		const {agent} = await readTranscripts(lines);
		expect(agent(8).state).toBe('working');
		expect(await timeOf(lines)).toEqual({working: 10});
	});
});

describe('Codex', () => {
	async function timeOfRollout(lines) {
		const rows = [
			codex.header(0, 'x1'),
			...codex.prompt(0),
			codex.call(1, 'c', 'exec_command'),
			...lines,
		];
		return minutesBy('agent', await load(scratch().write(codex.rolloutPath('x1'), rows)), 200).x1;
	}

	test('a command waited until it began, and that silence was no stall', async () => {
		const item = {type: 'CommandExecution', command: ['true'], exit_code: 0};
		const ended = codex.event(43, 'item_completed', {item, started_at_ms: minutes(41)});
		expect(await timeOfRollout([ended, codex.result(43, 'c'), ...codex.answer(44)])).toEqual({
			working: 4,
			waiting: 40,
		});
	});

	test('a command that a person turned down waited for all its time', async () => {
		const refusal = codex.result(6, 'c', 'exec command rejected by user');
		expect(await timeOfRollout([refusal, ...codex.answer(7)])).toEqual({working: 2, waiting: 5});
	});
});
