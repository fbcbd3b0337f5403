// The ways in which a turn or a sub-agent ends without the usual line.
import {describe, expect, test} from 'vitest';
import {
	chatPath,
	header,
	message,
	prompt,
	reply,
	step,
	store,
	subagentPath,
	written,
} from '../../support/gemini-chats.js';
import {stamp} from '../../support/rows.js';
import {readSessionFiles} from '../../support/session-files.ts';
import {marker} from '../../support/transcripts.js';

const readFiles = (files) => readSessionFiles(files, 'session1');
const read = (...lines) => readFiles({[chatPath()]: [header(0), prompt(0), ...lines]});
const notice = (minute, text) => written(minute, 'info', text);
const tokens = {input: 5, output: 1};
const withCalls = (minute, returnedAt, ...statuses) =>
	message(minute, 'gemini', '', {
		model: 'gemini-2.5-pro',
		tokens,
		toolCalls: statuses.map((status, id) => ({
			id: `c${id}`,
			name: 'codebase_investigator',
			status,
			timestamp: stamp(returnedAt),
		})),
	});

test.each([
	[
		'are written after the notice',
		[notice(1, 'Request cancelled.'), withCalls(1.01, 1, 'cancelled')],
	],
	[
		'are written after it, beside one that ran',
		[notice(1, 'Request cancelled.'), withCalls(1.01, 1, 'success', 'cancelled')],
	],
	['have no notice', [withCalls(0.5, 1, 'cancelled', 'cancelled')]],
])('cancelled calls that %s end the turn, and keep their tokens', async (_, lines) => {
	const {state, at, json} = await read(lines, prompt(30), reply(31, {}));
	expect([state(20), state(30.5), state(32)]).toEqual(['your_turn', 'working', 'your_turn']);
	expect(at(32)).toMatchObject({stalls: [0, 0], tokens: [5, 1, 0, 0]});
	expect(json(32).nudges.interventions).toBe(1);
});

/** A later copy of a reply, in which all its calls are cancelled. */
const cancelled = (earlier, minute) => ({
	...earlier,
	toolCalls: earlier.toolCalls.map((call) => ({
		...call,
		status: 'cancelled',
		timestamp: stamp(minute),
	})),
});

test('calls end the turn in whichever order they are cancelled', async () => {
	const asked = withCalls(1, 1, 'scheduled', 'cancelled');
	expect((await read(asked, cancelled(asked, 2))).state(20)).toBe('your_turn');
});

test('a cancelled call that is written after the next prompt does not end its turn', async () => {
	const asked = withCalls(1, 1, 'scheduled');
	const {state} = await read(
		asked,
		notice(2, 'Request cancelled.'),
		prompt(2),
		cancelled(asked, 2),
	);
	expect(state(3)).toBe('working');
});

test('a turn that goes on after a notice is followed to its end', async () => {
	const {state} = await read(
		notice(1, 'A loop was detected.'),
		withCalls(2, 2, 'success'),
		reply(4),
	);
	expect([1.5, 3, 5].map((minute) => state(minute))).toEqual([
		'waiting (failed)',
		'working',
		'your_turn',
	]);
});

test('one refused call among others does not end the turn', async () => {
	expect((await read(withCalls(1, 2, 'success', 'cancelled'))).state(3)).toBe('working');
});

test.each([
	[
		'Sending this message (9 tokens) might exceed the context window limit (8 tokens left).',
		'waiting (failed)',
	],
	[
		'Sending this message (9 tokens) might exceed the remaining context window limit (8 tokens).',
		'waiting (failed)',
	],
	['The session has reached the maximum number of turns: 5.', 'waiting (failed)'],
	['A potential loop was detected. The request has been halted.', 'waiting (failed)'],
	['Agent execution stopped: by a hook', 'your_turn'],
	['Loop detection has been disabled for this session. Retrying request...', 'working'],
	['Context compressed from 80% to 20%.', 'working'],
])('after the notice "%s" the session is %s', async (text, state) => {
	expect((await read(withCalls(1, 1, 'success'), notice(2, text))).state(3)).toBe(state);
});

describe('a sub-agent that never calls complete_task', () => {
	const child = (...lines) => ({
		[subagentPath('child')]: [header(1.1, 'child', 'subagent'), prompt(1.1), reply(2), ...lines],
	});
	const {begun, ended} = step(1, ['codebase_investigator', {}]);
	const parent = (...lines) => ({[chatPath()]: [header(0), prompt(0), begun, ...lines]});

	test.each([
		['its summary', {...parent(), ...child({$set: {summary: marker, lastUpdated: stamp(5)}})}, 1],
		['the return of its parent’s call', {...parent(ended(5)), ...child()}, 1],
		['an interrupt of its parent', {...parent(notice(5, 'Request cancelled.')), ...child()}, 0],
	])('ends with %s', async (_, files, completed) => {
		const {state, at, kept} = await readFiles(files);
		expect([state(4, 'child'), state(6, 'child')]).toEqual(['working', 'idle']);
		expect(at(6)).toMatchObject({open: [], completed});
		expect(await kept()).not.toContain(marker);
	});
});

describe('an older chat with the id of an earlier one', () => {
	const chat = (minute, kind, ...messages) => ({
		[`${store()}/chats/session-2026-03-02T12-0${minute}-session1.json`]: JSON.stringify({
			...header(minute),
			kind,
			messages,
		}),
	});
	const typed = (minute) => message(minute, 'user', marker);
	const answer = (minute) => message(minute, 'gemini', marker, {model: 'gemini-2.5-pro', tokens});

	test.each([undefined, 'subagent'])(
		'is a sub-agent if it starts in mid-turn, with kind %s',
		async (kind) => {
			const {json, at} = await readFiles({
				...chat(0, undefined, typed(0), withCalls(0.5, 4, 'success'), answer(5)),
				...chat(1, kind, typed(1), withCalls(2, 2, 'success'), typed(3)),
			});
			expect(json(40).agents.map(({parent, state}) => [parent, state])).toEqual([
				[null, 'your_turn'],
				['session1', 'idle'],
			]);
			expect(at(40)).toMatchObject({
				nudges: 0,
				stalls: [0, 0],
				completed: 1,
				tokens: [15, 3, 0, 0],
			});
		},
	);

	test.each([
		['after a finished turn', [answer(1)], [typed(2), answer(3)], 1],
		['with a reply, after a compression in mid-turn', [withCalls(1, 1, 'success')], [answer(3)], 0],
	])('is the same session if it starts %s', async (_, first, second, nudges) => {
		const {at} = await readFiles({
			...chat(0, undefined, typed(0), ...first),
			...chat(2, undefined, ...second),
		});
		expect([at(4).states, at(4).nudges]).toEqual([{session1: 'your_turn'}, nudges]);
	});
});
