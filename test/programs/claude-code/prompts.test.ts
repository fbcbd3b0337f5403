import {expect, test} from 'vitest';
import {track} from '../../support/tracking.ts';
import {transcript} from '../../support/transcripts.js';

const s = transcript();
const from = (kind, text) => s.user(2, text, {origin: {kind}});
const nudgesOf = (lines) => {
	const {total, interventions} = track(lines).json(20).nudges;
	return [total, interventions];
};

test.each([
	['a person’s words that begin as a hook’s do', from('human', 'Stop hook feedback is noisy'), 1],
	['words about hooks', s.user(2, 'Stop hooking into the logger'), 1],
	['an editor’s context, then words', s.user(2, '<ide_selection>x</ide_selection> Why?'), 1],
	['a picture', s.user(2, [{type: 'image'}]), 1],
	['an automatic prompt', from('auto-continuation', 'Carry on'), 0],
	['a peer’s message', from('peer', 'Hello'), 0],
	['a hook’s refusal', s.user(2, 'Operation stopped by hook: no'), 0],
	['an agent’s notification', s.user(2, '<agent-notification></agent-notification>'), 0],
	['an editor’s context alone', s.user(2, [{type: 'text', text: '<ide_file>x</ide_file>'}]), 0],
	['a command’s output', s.user(2, '<bash-stdout>x</bash-stdout>'), 0],
])('a line with %s', (_, line, nudges) => {
	expect(nudgesOf([s.prompt(0), s.answer(1), line, s.answer(3)])).toEqual([nudges, 0]);
});

const queue = (minute, operation, content) =>
	s.line(minute, 'queue-operation', {operation, content});
const typed = queue(2, 'enqueue', 'Faster');
const attached = (origin) => {
	const line = s.queued(3, 'Faster');
	return {...line, attachment: {...line.attachment, origin}};
};

test.each([
	['removed', [typed, queue(3, 'remove')], 1],
	['removed, then attached', [typed, queue(3, 'remove'), attached()], 1],
	['attached, then removed', [typed, attached(), queue(3, 'remove')], 1],
	[
		'typed twice',
		[typed, typed, queue(3, 'remove'), queue(3, 'remove'), attached(), attached()],
		2,
	],
	['delivered after the turn', [typed, s.answer(3), queue(3, 'dequeue'), s.prompt(3, 'Faster')], 1],
	['taken back', [typed, queue(3, 'popAll'), queue(3, 'remove')], 0],
	['a peer’s', [typed, queue(3, 'remove'), attached({kind: 'peer'})], 0],
	['a command', [queue(2, 'enqueue', '/model opus'), queue(3, 'remove')], 0],
	['a path', [queue(2, 'enqueue', '/srv/shop is the one'), queue(3, 'remove')], 1],
	['a notification', [queue(2, 'enqueue', '<task-notification>'), queue(3, 'remove')], 0],
	['left in the queue', [typed, queue(2, 'enqueue', '<task-notification>'), queue(3, 'remove')], 0],
])('a queued prompt that is %s', (_, lines, count) => {
	expect(nudgesOf([s.prompt(0), s.thinking(1), lines, s.answer(4)])).toEqual([count, count]);
});

test('a prompt that passes through the queue between turns is a follow-up', () => {
	const passing = [queue(2, 'enqueue', 'Next'), queue(2, 'dequeue'), s.prompt(2, 'Next')];
	expect(nudgesOf([s.prompt(0), s.answer(1), passing])).toEqual([1, 0]);
});

const result = (fields) => ({type: 'tool_result', tool_use_id: 'c1', ...fields});

test.each([
	['a refusal with words', [result({is_error: true, content: 'No; the user said:\nUse tabs'})], 1],
	[
		'a refusal with words twice',
		[result({is_error: true, content: 'the user said: no'}), {type: 'text', text: 'No'}],
		1,
	],
	['an approval with words', [result(), {type: 'text', text: 'And test it'}], 1],
	['a refusal without', [result({is_error: true, content: "The user doesn't want this"})], 0],
	['output that quotes a user', [result({content: 'the user said: hello'})], 0],
	[
		'a reminder beside a result',
		[result(), {type: 'text', text: '<system-reminder>x</system-reminder>'}],
		0,
	],
	['a tool that was loaded', [result(), {type: 'text', text: 'Tool loaded.'}], 0],
])('%s', (_, content, count) => {
	expect(nudgesOf([s.prompt(0), s.call(1, 'c1', 'Edit'), s.user(2, content)])).toEqual([
		count,
		count,
	]);
});

test.each([
	['the same session', s, {s1: 'working'}],
	['a new session', transcript('s2'), {s1: 'idle', s2: 'working'}],
])('a plan that is handed over to %s leaves no interrupt', (_, heir, states) => {
	const {at, all} = track([
		[s.prompt(0), s.call(1, 'c1', 'ExitPlanMode'), s.failure(2, 'c1'), s.interrupt(2)],
		[heir.prompt(2.01, 'Implement the following plan:\n\nAll of it'), heir.thinking(3)],
	]);
	expect(at(4)).toMatchObject({states, nudges: 0});
	expect(all('marks', 4)).toEqual([]);
});
