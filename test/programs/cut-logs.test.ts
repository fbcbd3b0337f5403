// A log that is cut at a time gives the same tokens, work and nudges then as the whole log does.

import fc from 'fast-check';
import {expect, test} from 'vitest';
import {seeded} from '../support/arbitraries.ts';
import {eventsIn} from '../support/crew.ts';
import * as gemini from '../support/gemini-chats.js';
import * as pi from '../support/pi-sessions.js';
import * as qwen from '../support/qwen-transcripts.js';
import {readSessionFiles} from '../support/session-files.ts';

/** Each move gives the lines that are written at a minute. `memory` is shared within a story. */
const piMoves = [
	(at) => pi.prompt(at, at - 0.5),
	(at) => pi.reply(at),
	(at) => pi.reply(at, 'aborted'),
	...['bash', 'question', 'subagent'].flatMap((tool) => [
		(at) => pi.call(at, tool, tool),
		(at) => pi.result(at, tool, tool),
	]),
	(at, memory) => {
		memory.error = pi.failure(at, 429);
		return memory.error;
	},
	(at, {error}) => pi.entry(at, 'context_edit', {targetId: error?.id}),
];

const geminiMoves = [
	(at) => gemini.prompt(at),
	(at) => gemini.reply(at),
	(at) => gemini.written(at, 'info', 'Request cancelled.'),
	(at) => gemini.written(at, 'error', '[API Error: 400]'),
	...['run_shell_command', 'replace', 'ask_user', 'invoke_agent'].map((tool) => (at, memory) => {
		memory.step = gemini.step(at, [tool]);
		return memory.step.begun;
	}),
	(at, {step}) => step?.ended(at) ?? [],
];

const qwenMoves = [
	(at) => qwen.main.prompt(at),
	(at) => qwen.main.reply(at),
	...[400, 429].map((status) => (at) => qwen.main.error(at, status)),
	...['run_shell_command', 'edit', 'ask_user_question', 'agent'].flatMap((tool) => [
		(at) => qwen.main.call(at, [tool, tool]),
		(at) => qwen.main.result(at, tool),
		(at) => qwen.main.refused(at, tool),
	]),
];

test.each([
	['pi', pi.header(0), piMoves],
	['gemini-cli', gemini.header(0), geminiMoves],
	['qwen-code', qwen.main.prompt(0), qwenMoves],
])('%s', async (_, header, moves) => {
	const move = fc.tuple(fc.constantFrom(...moves), fc.constantFrom(0.1, 1, 20, 40));
	const story = fc.array(move, {minLength: 2, maxLength: 12});
	const agrees = async (steps, seed) => {
		const memory = {};
		let at = 1;
		const timed = steps.map(([play, pause]) => {
			const lines = play(at, memory);
			at += pause;
			return {lines, lastsUntil: at - 0.01};
		});
		const before = timed.slice(0, 1 + (seed % timed.length));
		const [cut, whole] = await Promise.all(
			[before, timed].map(async (part) => {
				const files = {'log.jsonl': [header, part.map(({lines}) => lines)]};
				const {json} = await readSessionFiles(files);
				return eventsIn(json(before.at(-1).lastsUntil));
			}),
		);
		expect(cut).toEqual(whole);
	};
	await fc.assert(fc.asyncProperty(story, fc.nat(), agrees), seeded(60));
});
