import {describe, expect, test} from 'vitest';
import {minutes, stamp} from '../../support/rows.js';
import {track} from '../../support/tracking.ts';
import {transcript} from '../../support/transcripts.js';

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const seconds = (count) => count / 60;
const guess = 'waiting (permission?)';

const progress = (minute, call, data, fields) =>
	s.line(minute, 'progress', {parentToolUseID: call, data, ...fields});
const running = (minute, call) => progress(minute, call, {type: 'bash_progress'});
const hook = (minute, call, hookEvent, fields) =>
	progress(minute, call, {type: 'hook_progress', hookEvent}, fields);
const together = (minute, ...tools) =>
	tools.map((tool, index) => s.call(minute, `c${index + 1}`, tool, {}, {id: 'm'}));

describe('a permission prompt is guessed at', () => {
	const earlier = (line) => [s.call(0, 'c0', 'Bash'), line, s.result(0, 'c0')];

	test.each([
		['an edit', 10, [s.call(1, 'c1', 'Edit')]],
		['a search', 10, [s.call(1, 'c1', 'Grep')]],
		['a web page', 70, [s.call(1, 'c1', 'WebFetch')]],
		['a command', 130, [s.call(1, 'c1', 'Bash')]],
		['a command with a timeout', 610, [s.call(1, 'c1', 'Bash', {timeout: 600_000})]],
		['a command for the background', 10, [s.call(1, 'c1', 'Bash', {run_in_background: true})]],
		[
			'a command, where they log progress',
			10,
			[earlier(running(0, 'c0')), s.call(1, 'c1', 'Bash')],
		],
		[
			'a command of version 2.1.42, which logs hooks',
			10,
			[earlier(hook(0, 'c0', 'PreToolUse', {version: '2.1.42'})), s.call(1, 'c1', 'Bash')],
		],
		[
			'a command of version 2.1.100, which logs hooks',
			130,
			[earlier(hook(0, 'c0', 'PreToolUse', {version: '2.1.100'})), s.call(1, 'c1', 'Bash')],
		],
		[
			'a call behind one that took a minute',
			70,
			[together(1, 'Deploy', 'Read'), s.result(2, 'c1')],
		],
		[
			'a call behind one whose hook says it is done',
			13,
			[together(1, 'Read', 'Edit'), hook(1.05, 'c1', 'PostToolUse')],
		],
		['an edit before a spawn', 10, together(1, 'Edit', 'Agent')],
	])('for %s after %i seconds', (_, after, lines) => {
		const {state, at} = track([s.prompt(0), lines]);
		expect([state(1 + seconds(after - 1)), state(1 + seconds(after))]).toEqual(['working', guess]);
		expect(at(600)).toMatchObject({states: {s1: 'waiting'}, stalls: [0, 0]});
	});

	test.each([
		['a command that has started', [s.call(1, 'c1', 'Bash'), running(1.1, 'c1')]],
		['a call behind a running one', together(1, 'Deploy', 'Read')],
		['a call whose hook says it is done', [s.call(1, 'c1', 'Read'), hook(1, 'c1', 'PostToolUse')]],
		[
			'a session that bypasses permissions',
			[{...s.prompt(0.5), permissionMode: 'bypassPermissions'}, s.call(1, 'c1', 'Edit')],
		],
	])('but not for %s', (_, lines) => {
		expect(track([s.prompt(0), lines]).state(14)).toBe('working');
	});

	test('by the latest mode, for sub-agents too', () => {
		const mode = (permissionMode) => ({type: 'permission-mode', sessionId: 's1', permissionMode});
		const {state} = track([
			[mode('bypassPermissions'), s.prompt(0), s.spawn(1, 'c1'), a.brief(1, 'c1')],
			[
				a.call(2, 't1', 'Edit'),
				a.result(5, 't1'),
				s.queued(5),
				mode('default'),
				a.call(6, 't2', 'Edit'),
			],
		]);
		expect([state(4, 'a1'), state(7, 'a1'), state(7)]).toEqual(['working', guess, 'working']);
	});

	test('for a sub-agent that is seen only inside its parent’s lines', () => {
		const inside = (minute, message) =>
			progress(minute, 'c1', {type: 'agent_progress', agentId: 'a1', message});
		const {state, at} = track([
			[s.prompt(0), s.spawn(1, 'c1'), running(1, 'other')],
			[inside(2, a.call(2, 't1', 'Bash')), inside(3, a.result(3, 't1'))],
			[inside(4, a.call(4, 't2', 'Write')), s.returned(9, 'c1', 'a1')],
		]);
		expect([2.9, 3.5, 5, 9].map((minute) => state(minute, 'a1'))).toEqual([
			'working',
			'working',
			guess,
			'idle',
		]);
		expect(at(9)).toMatchObject({completed: 1, tokens: [3, 30, 0, 0]});
	});
});

describe('a turn that fails', () => {
	const error = (fields, text = 'Sorry') => {
		const line = s.text(1, {model: '<synthetic>', content: [{type: 'text', text}]});
		return {...line, isApiErrorMessage: true, ...fields};
	};
	const resetsAt = minutes(300) / 1000;

	test.each([
		[error({error: 'server_error'}), 'failed', null],
		[error({error: 'rate_limit'}), 'limit', null],
		[error({error: 'rate_limit', quotaLimits: {resetsAt}}), 'limit', stamp(300)],
		[error({}, `Claude AI usage limit reached|${resetsAt}`), 'limit', stamp(300)],
	])('waits until the next prompt: %#', (line, reason, resets) => {
		const {json, state} = track([
			[s.prompt(0), line, s.system(1, 'turn_duration')],
			[s.command(5, 'model'), s.prompt(400)],
		]);
		expect(json(399).needs_you).toMatchObject([{type: 'wait', reason, resets_at: resets}]);
		expect(state(400)).toBe('working');
	});

	test('needs nobody where a script runs it', () => {
		const script = {entrypoint: 'sdk-cli'};
		const {state} = track([{...s.prompt(0), ...script}, error(script)]);
		expect(state(2)).toBe('idle');
	});
});

describe('a last text ends the turn', () => {
	test.each([
		['a minute', 1, [s.prompt(10), s.text(11)], 's1', 'your_turn'],
		[
			'4 where ends are marked',
			4,
			[s.prompt(0), s.answer(1), s.prompt(10), s.text(11)],
			's1',
			'your_turn',
		],
		[
			'2 in a sub-agent',
			2,
			[s.prompt(0), s.spawn(10, 'c1'), a.brief(10, 'c1'), a.text(11)],
			'a1',
			'idle',
		],
	])('after %s, and in hindsight at once', (_, wait, lines, id, after) => {
		for (const isLive of [true, false]) {
			const {state, all} = track(lines, {isLive});
			expect([state(10.99 + wait, id), state(11 + wait, id)]).toEqual(['working', after]);
			expect(all('runs', 20).findLast(({agent}) => agent === id).end).toBe(minutes(11));
		}
	});

	test('unless a call of the same response follows, however late', () => {
		const lines = [s.prompt(0), s.text(1, {id: 'm'}), s.call(5, 'c1', 'Deploy', {}, {id: 'm'})];
		const {all, agent} = track(lines);
		expect(agent(6)).toMatchObject({state: 'working', runs: 1});
		expect(all('waits', 6)).toEqual([]);
	});
});

test.each([
	['a Stop hook', [hook(2, 'h', 'Stop')], 'your_turn'],
	[
		'a result that ends the turn',
		[s.call(1, 'c', 'X'), {...s.result(2, 'c'), toolEndsTurn: true}],
		'your_turn',
	],
	['thinking with a stop reason', [s.thinking(2, {stop: 'end_turn'})], 'working'],
	['a made-up message', [s.answer(2, {model: '<synthetic>'})], 'working'],
	['cost-state', [{type: 'cost-state', sessionId: 's1'}], 'idle'],
	['continued-in', [s.line(2, 'continued-in')], 'idle'],
	[
		'/exit as a system line',
		[s.system(2, 'local_command', {content: '<command-name>/exit</command-name>'})],
		'idle',
	],
	['a prompt after cost-state', [{type: 'cost-state', sessionId: 's1'}, s.prompt(3)], 'working'],
	['an interrupt after /exit', [s.command(2, 'exit'), s.interrupt(2)], 'idle'],
])('the state after %s', (_, lines, expected) => {
	expect(track([s.prompt(0), s.thinking(1), lines]).state(10)).toBe(expected);
});

test('a made-up message answers no command', () => {
	const lines = [s.prompt(0), s.answer(1), s.command(2, 'cost'), s.text(2, {model: '<synthetic>'})];
	expect(track(lines).json(3)).toMatchObject({agents: [{runs: 1}], nudges: {total: 0}});
});

test('a limit stays one wait through notifications and further refusals', () => {
	const limit = (minute) => ({...s.text(minute), isApiErrorMessage: true, error: 'rate_limit'});
	const {all, state} = track([
		s.prompt(0),
		limit(1),
		s.notified(5, 'x'),
		s.notified(9, 'y'),
		limit(9),
	]);
	expect([state(8), state(20)]).toEqual(['waiting (limit)', 'waiting (limit)']);
	expect(all('waits', 20)).toMatchObject([{start: minutes(1)}]);
	expect(all('marks', 20)).toHaveLength(1);
});

test('a skill that runs a sub-agent is no prompt, and stalls only once that has ended', () => {
	const steps = [a.prompt(1.1), a.thinking(10), a.thinking(20), a.answer(25)];
	const {state} = track([s.prompt(0), s.call(1, 'c1', 'Skill'), steps]);
	expect([5, 39, 40].map((minute) => state(minute))).toEqual(['working', 'working', 'stalled']);
});

test('a prompt after one that was never answered begins a new turn', () => {
	expect(track([s.prompt(0), s.prompt(60)]).agent(61)).toMatchObject({state: 'working', runs: 2});
});

test('a command that printed its output is not what the agent answers much later', () => {
	const local = [s.command(2, 'model'), s.user(2, '<local-command-stdout>ok')];
	expect(track([s.prompt(0), s.answer(1), local, s.answer(31)]).at(32).nudges).toBe(0);
});
