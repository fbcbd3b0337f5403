import {describe, expect, test} from 'vitest';
import {stamp} from '../../support/rows.js';
import {readTranscripts} from '../../support/sessions.ts';
import {transcript} from '../../support/transcripts.js';

const s = transcript();
const day = 24 * 60;

test('a turn is work, then the person’s turn for an hour', async () => {
	const {agent} = await readTranscripts([
		s.prompt(0),
		s.call(1, 'c1', 'Bash'),
		s.result(3, 'c1'),
		s.answer(4),
	]);
	expect([0, 2, 3, 4, 63, 64].map((minute) => [agent(minute).state, agent(minute).doing])).toEqual([
		['working', null],
		['working', 'Bash'],
		['working', null],
		['your_turn', null],
		['your_turn', null],
		['idle', null],
	]);
	expect(agent(5)).toMatchObject({name: 'main', runs: 1, model: 'opus', context_pct: null});
});

describe('silence in mid-turn', () => {
	test('stalls at the limit, whatever the person types, and ends with progress', async () => {
		const {json, at} = await readTranscripts([
			s.prompt(0),
			s.call(1, 'c1', 'Deploy'),
			s.queued(10),
			s.prompt(20),
			s.answer(22),
		]);
		expect(at(15.9).stalls).toEqual([0, 0]);
		expect(json(17).stalls.open).toMatchObject([
			{started_at: stamp(16), evidence: expect.stringMatching(/Deploy.*permission/)},
		]);
		expect(at(21).stalls).toEqual([1, 1]);
		expect(at(22).stalls).toEqual([0, 1]);
		expect(json(23).nudges).toMatchObject({interventions: 2, stalls_resumed: 1});
	});

	test('is given up after a day, with the open todos', async () => {
		const {at} = await readTranscripts([s.prompt(0), ...s.todos(1, {A: 'in_progress'})]);
		expect(at(day)).toMatchObject({states: {s1: 'stalled'}, open: ['s1.1']});
		expect(at(day + 1)).toMatchObject({states: {s1: 'idle'}, open: [], lost: 1, stalls: [0, 1]});
	});

	test('names the tool no longer once the run is lost', async () => {
		const {agent} = await readTranscripts([s.prompt(0), s.call(1, 'c1', 'Bash')]);
		expect([day, day + 1].map((minute) => agent(minute).doing)).toEqual(['Bash', null]);
	});

	test('that was given up leaves the next prompt to begin a new turn', async () => {
		const {json} = await readTranscripts([s.prompt(0), s.thinking(1), s.prompt(2 * day)]);
		expect(json(2 * day + 1)).toMatchObject({
			agents: [{state: 'working', runs: 2}],
			nudges: {follow_ups: 1},
		});
	});

	test('is not broken by retries', async () => {
		const retry = (minute, status) => s.system(minute, 'api_error', {error: {status}});
		const {agent} = await readTranscripts([s.prompt(0), retry(1, 529), retry(14, 429)]);
		expect(agent(2)).toMatchObject({state: 'working', doing: 'retrying'});
		expect(agent(15)).toMatchObject({state: 'stalled', doing: 'rate-limited'});
	});

	test('starts anew once a question is answered', async () => {
		const {at} = await readTranscripts([
			s.prompt(0),
			s.call(1, 'c1', 'AskUserQuestion'),
			s.result(90, 'c1'),
		]);
		expect([1, 89, 104, 105].map((minute) => at(minute).states.s1)).toEqual([
			'waiting',
			'waiting',
			'working',
			'stalled',
		]);
		expect(at(104).stalls).toEqual([0, 0]);
	});
});

const stdout = (minute) => s.user(minute, '<local-command-stdout>ok</local-command-stdout>');
const finished = [s.prompt(0), s.answer(1)];

test.each([
	['end_turn', finished],
	['a last text with no stop reason', [s.prompt(0), s.text(1)]],
	['turn_duration', [s.prompt(0), s.thinking(1), s.system(1, 'turn_duration')]],
	['stop_hook_summary', [s.prompt(0), s.thinking(1), s.system(1, 'stop_hook_summary')]],
	['an interrupt', [s.prompt(0), s.call(1, 'c1', 'Bash'), s.interrupt(2)]],
	[
		'an interrupt on a result’s line',
		[
			s.prompt(0),
			s.call(1, 'c1', 'Bash'),
			s.user(2, [{type: 'tool_result', tool_use_id: 'c1'}, ...s.interrupt(2).message.content]),
		],
	],
	['a local command in mid-turn', [s.prompt(0), s.command(1, 'cost'), stdout(1), s.answer(2)]],
	['a local command', [...finished, s.command(2, 'model'), stdout(2)]],
	['a shell command', [...finished, s.user(2, '<bash-input>ls</bash-input>')]],
	['a retry of a compaction', [...finished, s.system(2, 'api_error'), s.command(3, 'compact')]],
	['a summary written later', [...finished, s.system(4, 'away_summary')]],
	['a compaction', [...finished, s.user(2, 'So far', {isCompactSummary: true})]],
	['a notification that gets no answer', [...finished, s.notified(2, 'shell-1')]],
	['a lost result', [s.prompt(0), s.call(0, 'c1', 'Edit'), s.text(0.5)]],
])('after %s it is the person’s turn, and never a stall or a nudge', async (_, lines) => {
	const {at} = await readTranscripts(lines, {rules: {stallAfter: 5 * 60_000}});
	expect(at(10).states).toEqual({s1: 'your_turn'});
	expect(at(2 * day)).toMatchObject({stalls: [0, 0], nudges: 0, lost: 0});
});

test('a text that a call follows has not ended the turn', async () => {
	const {agent} = await readTranscripts([
		s.prompt(0),
		s.text(1, {id: 'm1'}),
		s.call(1.2, 'c1', 'Bash', {}, {id: 'm1'}),
		s.result(2, 'c1'),
		s.text(3, {id: 'm2', stop: 'tool_use'}),
		s.call(6, 'c2', 'Bash', {}, {id: 'm2'}),
		s.result(7, 'c2'),
		s.text(8, {id: 'm3'}),
		s.call(10, 'c3', 'Bash', {}, {id: 'm3'}),
	]);
	for (const minute of [1.1, 5, 10])
		expect(agent(minute)).toMatchObject({state: 'working', runs: 1});
});

test('a session that was left, or that a script runs, is nobody’s turn', async () => {
	const script = transcript('s2', {entrypoint: 'sdk-cli'});
	const {at} = await readTranscripts([
		...[...finished, s.command(5, 'exit')],
		...[script.prompt(0), script.answer(1)],
		transcript('s3').command(0, 'clear'),
	]);
	expect(at(2).states).toEqual({s1: 'your_turn', s2: 'idle'});
	expect(at(5).states).toEqual({s1: 'idle', s2: 'idle'});
});

test('only a person’s prompts after the first are nudges', async () => {
	const {json} = await readTranscripts([
		...finished,
		s.user(2, [
			{type: 'text', text: '<ide_selection>x</ide_selection>'},
			{type: 'text', text: 'And this'},
		]),
		s.line(2.5, 'queue-operation', {operation: 'enqueue', content: 'Faster'}),
		s.queued(3),
		s.interrupt(4),
		s.prompt(5),
		s.answer(6),
		s.user(7, 'Stop hook feedback: no'),
		s.user(7, 'Hello', {isMeta: true}),
		s.user(7, 'Plan', {planContent: 'Plan'}),
		s.user(7, '<teammate-message teammate_id="a">hi</teammate-message>'),
		s.answer(7.1),
		s.command(8, 'cost'),
		s.command(9, 'review'),
		s.answer(10),
	]);
	expect(json(9.5).nudges.total).toBe(3);
	expect(json(10).nudges).toMatchObject({total: 4, interventions: 2, follow_ups: 2});
});

test('a command that revives a dead turn is an intervention', async () => {
	const {json} = await readTranscripts([s.prompt(0), s.command(60, 'review'), s.answer(61)]);
	expect(json(61).nudges).toMatchObject({interventions: 1, stalls_nudged: 1});
});

test('one call failing three times running is a finding, until a call succeeds', async () => {
	const attempt = (minute, command) => [
		s.call(minute, `c${minute}`, 'Bash', {command, description: `Try ${minute}`}),
		s.failure(minute, `c${minute}`),
	];
	const {at} = await readTranscripts([
		s.prompt(0),
		...['a', 'b', 'c', 'c', 'c', 'c'].flatMap((command, index) => attempt(index + 1, command)),
		s.call(7, 'c7', 'Bash'),
		s.result(7, 'c7'),
	]);
	expect([4, 5, 6, 7].map((minute) => at(minute).findings)).toEqual([
		[0, 0],
		[1, 1],
		[1, 1],
		[0, 1],
	]);
});

test('a fallback shows the model asked for against the one served', async () => {
	const {agent} = await readTranscripts([
		s.prompt(0),
		s.system(1, 'model_refusal_fallback', {originalModel: 'opus', fallbackModel: 'sonnet'}),
		s.answer(2, {model: 'sonnet'}),
	]);
	expect(agent(2)).toMatchObject({requested_model: 'opus', served_model: 'sonnet'});
});

test('an interrupt and the prompt after it are the nudge that ends a stall', async () => {
	const {json} = await readTranscripts([
		s.prompt(0),
		s.call(1, 'c1', 'Deploy'),
		s.interrupt(20),
		s.prompt(21),
		s.thinking(23),
	]);
	const effect = (minute) => [
		json(minute).nudges.stalls_nudged,
		json(minute).nudges.stalls_resumed,
	];
	expect([20, 22, 23].map(effect)).toEqual([
		[0, 0],
		[1, 0],
		[1, 1],
	]);
	expect(json(20).needs_you).toMatchObject([
		{summary: 'main (claude) your turn <1m (interrupted)'},
	]);
});
