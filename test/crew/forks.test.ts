import {describe, expect, test} from 'vitest';
import {readTranscripts} from '../support/sessions.ts';
import {minutesBy} from '../support/totals.ts';
import {transcript} from '../support/transcripts.js';

// The ids sort against the order of descent, so that no test passes by them.
const [original, fork, second] = ['c', 'b', 'a'].map((id) => transcript(id));
const turn = (s, minute, output) => [s.prompt(minute), s.answer(minute + 1, {usage: [0, output]})];
const history = turn(original, 0, 1);

const outputsOf = ({json}) =>
	Object.fromEntries(json(60).agents.map(({id, tokens}) => [id, tokens?.output]));

describe.each([
	['is marked', (line) => ({forkedFrom: {sessionId: line.sessionId, messageUuid: line.uuid}})],
	['is not marked', () => ({})],
])('where a copy %s', (_, markOf) => {
	const copy = (lines, sessionId) => lines.map((line) => ({...line, sessionId, ...markOf(line)}));
	const forked = [...copy(history, 'b'), ...turn(fork, 10, 20)];
	const forkedAgain = [...copy(forked, 'a'), ...turn(second, 20, 300)];

	test('the copy counts once if the original is missing', async () => {
		expect(outputsOf(await readTranscripts(forked))).toEqual({b: 21});
		expect(outputsOf(await readTranscripts([...forked, ...forkedAgain]))).toEqual({b: 21, a: 300});
	});

	test('a fork that has only copied is not listed', async () => {
		expect(
			Object.values(outputsOf(await readTranscripts([...history, ...copy(history, 'b')]))),
		).toEqual([1]);
	});

	test('nothing counts twice when the original goes on later', async () => {
		const crew = await readTranscripts([...history, ...forked, ...turn(original, 30, 4000)]);
		expect(crew.json(60).tokens.output).toBe(4021);
		expect(crew.at(60).nudges).toBe(1);
	});

	test('a copy with its counts set to zero takes nothing from the original', async () => {
		const zeroed = copy(history, 'b').map((line) => ({
			...line,
			message: {...line.message, usage: {input_tokens: 0, output_tokens: 0}},
		}));
		const crew = await readTranscripts([...history, ...zeroed, ...turn(fork, 10, 20)]);
		expect(outputsOf(crew)).toEqual({c: 1, b: 20});
	});

	test('a fork that is taken in mid-turn works only from its own first step', async () => {
		const begun = [
			original.prompt(0),
			original.call(1, 't1', 'Bash', {}, {usage: [0, 1]}),
			original.result(2, 't1'),
		];
		const crew = await readTranscripts([
			...[...begun, original.answer(3, {usage: [0, 4000]})],
			...[...copy(begun, 'b'), fork.call(5, 't2', 'Bash', {}, {usage: [0, 20]})],
			...[fork.result(6, 't2'), fork.answer(7, {usage: [0, 300]})],
		]);
		expect(outputsOf(crew)).toEqual({c: 4001, b: 320});
		const {b, c} = minutesBy('agent', crew.inputs, 60);
		expect([c.working, b.working]).toEqual([3, 2]);
		expect(crew.at(4).states).toEqual({c: 'your_turn'});
	});
});

test('an original that goes on after its marked fork keeps their history', async () => {
	const copied = history.map((line) => ({...line, sessionId: 'b', forkedFrom: {sessionId: 'c'}}));
	const lines = [...history, ...copied, ...turn(fork, 10, 20), ...turn(original, 30, 4000)];
	expect(outputsOf(await readTranscripts(lines))).toEqual({c: 4001, b: 20});
});

test('a marked fork of a fork has only its own turn', async () => {
	const copy = (lines, sessionId) =>
		lines.map((line) => ({...line, sessionId, forkedFrom: {sessionId: line.sessionId}}));
	const forked = [...copy(history, 'b'), ...turn(fork, 10, 20)];
	const forkedAgain = [...copy(forked, 'a'), ...turn(second, 20, 300)];
	const crew = await readTranscripts([...history, ...forked, ...forkedAgain]);
	expect(outputsOf(crew)).toEqual({c: 1, b: 20, a: 300});
	expect(crew.at(60).nudges).toBe(0);
});

test('an unmarked fork of a fork has only its own turn', async () => {
	const copy = (lines, sessionId) => lines.map((line) => ({...line, sessionId}));
	const forked = [...copy(history, 'b'), ...turn(fork, 10, 20)];
	const forkedAgain = [...copy(forked, 'a'), ...turn(second, 20, 300)];
	const crew = await readTranscripts([...history, ...forked, ...forkedAgain]);
	expect(outputsOf(crew)).toEqual({c: 1, b: 20, a: 300});
});

test('status sees a fork that has had no prompt of its own', async () => {
	const begun = [original.prompt(0), original.call(1, 't1', 'Bash'), original.result(2, 't1')];
	const copied = begun.map((line) => ({...line, sessionId: 'b', forkedFrom: {sessionId: 'c'}}));
	const lines = [...begun, original.answer(3), ...copied, fork.call(5, 'q', 'AskUserQuestion')];
	const statesOf = async (needs) => (await readTranscripts(lines, {needs})).at(6).states;
	expect(await statesOf('present')).toEqual(await statesOf(undefined));
});

test('status leaves out a fork that has only its copy, though the original has gone on', async () => {
	const begun = [original.prompt(0), original.call(1, 't1', 'AskUserQuestion')];
	const copied = begun.map((line) => ({...line, sessionId: 'b', forkedFrom: {sessionId: 'c'}}));
	const lines = [...begun, original.result(2, 't1'), original.answer(3), ...copied];
	const {states} = (await readTranscripts(lines, {needs: 'present'})).at(6);
	expect(Object.keys(states)).toEqual(['c']);
});
