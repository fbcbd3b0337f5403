import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {seeded} from '../support/arbitraries.ts';
import {snapshotAt} from '../support/crew.ts';
import * as codex from '../support/rollouts.js';
import {minutes, stamp} from '../support/rows.js';
import {report, reportedStories, track} from '../support/tracking.ts';
import {transcript} from '../support/transcripts.js';

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const b = transcript('s1', {agentId: 'a2'});
const day = 24 * 60;
const milliseconds = (count) => count / 60_000;

const failed = (minute, error) => ({...s.text(minute), isApiErrorMessage: true, error});
const launched = (minute) => [
	s.spawn(minute, 'c1'),
	s.returned(minute, 'c1', 'a1', 'async_launched'),
	a.brief(minute, 'c1'),
];

const logs = {
	thinking: [s.thinking(1)],
	edit: [s.call(1, 'c1', 'Edit')],
	question: [s.call(1, 'c1', 'AskUserQuestion')],
	plan: [s.call(1, 'c1', 'ExitPlanMode')],
	finished: [s.answer(1)],
	failed: [failed(1, 'unknown')],
	limit: [failed(1, 'rate_limit')],
	subagent: [launched(1), s.answer(1)],
	exited: [s.answer(1), s.command(1, 'exit')],
};

/** Each row is where the log stops, and each column what the process then says. */
const table = `
	          nothing      alive        busy     permission  question  idle       menu       gone
	thinking  working      working      working  permission  question  your_turn  working    idle
	edit      permission?  permission?  working  permission  question  your_turn  working    idle
	question  question     question     working  question    question  question   question   idle
	plan      plan         plan         working  plan        plan      plan       plan       idle
	finished  your_turn    your_turn    working  permission  question  your_turn  your_turn  idle
	failed    failed       failed       working  permission  question  failed     failed     idle
	limit     limit        limit        working  permission  question  limit      limit      idle
	subagent  working      working      working  permission  question  working    working    idle
	exited    idle         your_turn    working  permission  question  your_turn  your_turn  idle
`;

const [statuses, ...rows] = table
	.trim()
	.split('\n')
	.map((row) => row.trim().split(/\s+/));

describe.each([true, false])('live: %s', (isLive) => {
	test.each(rows)('the state after "%s", by what the process says', (log, ...expected) => {
		const states = statuses.map((status) => {
			const said = status === 'nothing' ? [] : [report(3, status, {since: 1.01})];
			const {state, json} = track([s.prompt(0), logs[log], ...said], {isLive});
			const needs = /^waiting|your_turn/.test(state(4)) ? 1 : 0;
			expect(json(4).needs_you, status).toHaveLength(needs);
			return state(4).replace(/waiting \((.*)\)/, '$1');
		});
		expect(states).toEqual(expected);
	});
});

describe('a report that is read late', () => {
	const hung = [s.prompt(0), s.call(1, 'c1', 'Deploy')];

	test('dates a prompt by the process, and takes back the stall in every view', () => {
		const {json, state} = track([hung, report(40, 'permission', {since: 1.1})]);
		expect(json(40)).toMatchObject({
			needs_you: [{type: 'wait', reason: 'permission', started_at: stamp(1.1), source: 'recorded'}],
			stalls: {total: 0},
		});
		expect([1, 5, 39].map((minute) => state(minute))).toEqual([
			'working',
			'waiting (permission)',
			'waiting (permission)',
		]);
	});

	test('dates a prompt by its call where the process gives no time', () => {
		const {json} = track([hung, report(40, 'permission')]);
		expect(json(41)).toMatchObject({needs_you: [{started_at: stamp(1)}], stalls: {total: 0}});
	});

	test('counts a busy process’s silence from when it got busy', () => {
		const {state, at} = track([hung, report(40, 'busy', {since: 35})]);
		expect([state(49), state(50)]).toEqual(['working', 'stalled']);
		expect(at(49).stalls).toEqual([0, 1]);
	});

	test('keeps one stall where the process has been busy all along', () => {
		const {json} = track([hung, report(40, 'busy', {since: 0})]);
		expect(json(41).stalls).toMatchObject({total: 1, open: [{started_at: stamp(16)}]});
	});

	test('ends a dead session a minute after its last line, its sub-agents’ included', () => {
		const lines = [s.prompt(0), s.spawn(1, 'c1'), a.brief(1, 'c1'), a.thinking(5)];
		const {at, json} = track([lines, report(90, 'gone')]);
		expect(at(5.9).states).toEqual({s1: 'working', a1: 'working'});
		expect(at(6)).toMatchObject({states: {s1: 'idle', a1: 'idle'}, lost: 1});
		expect(json(90)).toMatchObject({needs_you: [], stalls: {total: 0}});
	});

	test('ends it now, if that is sooner', () => {
		const {state} = track([s.prompt(0), s.answer(1), report(1.2, 'gone')]);
		expect([state(1.1), state(1.2)]).toEqual(['your_turn', 'idle']);
	});

	test('ends the sub-agents of an earlier process', () => {
		const resumed = report(31, 'idle', {since: 30, startedAt: 30});
		const {at} = track([s.prompt(0), launched(1), s.answer(2), resumed]);
		expect(at(32).states).toEqual({s1: 'your_turn', a1: 'idle'});
	});
});

test('a session that was seen to end lasted until then', () => {
	const lines = [s.prompt(0), s.answer(1), report(1, 'idle', {since: 1})];
	const {state} = track([lines, report(200, 'gone')]);
	expect([state(199), state(200)]).toEqual(['your_turn', 'idle']);
});

test('a living session stays your turn, but leaves "needs you" after a silent day', () => {
	const {state, json, all} = track([s.prompt(0), s.answer(1), report(120, 'idle', {since: 1})]);
	expect([state(100), state(120), state(2 * day)]).toEqual(['idle', 'your_turn', 'your_turn']);
	expect(json(120).needs_you).toMatchObject([{started_at: stamp(1)}]);
	expect(json(2 * day).needs_you).toEqual([]);
	expect(all('waits', 2 * day)).toHaveLength(1);
});

test('a source that stops answering leaves the log to decide', () => {
	const lines = [s.prompt(0), report(0, 'busy', {since: 0}), s.call(1, 'c1', 'Edit')];
	const {state} = track([lines, report(5, 'unknown')]);
	expect([state(4), state(5)]).toEqual(['working', 'waiting (permission?)']);
});

test('compacting and renaming leave a finished turn the same one', () => {
	const {state, json, all} = track([
		[s.prompt(0), s.answer(2), report(2, 'idle', {since: 2})],
		[report(5, 'busy', {since: 5}), s.system(8, 'compact_boundary'), s.command(8, 'compact')],
		[report(8, 'idle', {since: 8}), report(9, 'menu', {since: 9})],
	]);
	expect([4, 6, 8, 10].map((minute) => state(minute))).toEqual([
		'your_turn',
		'working',
		'your_turn',
		'your_turn',
	]);
	expect(json(10)).toMatchObject({needs_you: [{started_at: stamp(2)}], nudges: {total: 0}});
	expect(all('waits', 10)).toHaveLength(1);
});

test('a turn that is cancelled with no line ends with the process’s word, and is no news', () => {
	const {state, all, json} = track([
		[s.prompt(0), report(0, 'busy', {since: 0}), report(3, 'idle', {since: 3})],
		[s.prompt(5), report(5, 'busy', {since: 5})],
	]);
	expect([state(2), state(3), state(5)]).toEqual(['working', 'your_turn', 'working']);
	expect(all('waits', 4)[0].note.turnLength).toBeUndefined();
	expect(json(6)).toMatchObject({agents: [{runs: 2}], nudges: {interventions: 0, total: 1}});
});

test('a resumed session’s old turn or failure is no news', () => {
	for (const last of [s.answer(5), failed(5, 'unknown')]) {
		const {state, all} = track([
			s.prompt(0),
			last,
			report(6, 'gone'),
			report(9, 'idle', {since: 9}),
		]);
		expect(state(9)).toBe('your_turn');
		expect(all('waits', 9).at(-1).note.turnLength).toBeUndefined();
	}
});

test('lines and reports of one change may come in either order', () => {
	/** Each change is a line and a report, of which either may be dated first or read first. */
	const orders = fc.array(fc.tuple(fc.boolean(), fc.integer({min: -40, max: 40})), {
		minLength: 4,
		maxLength: 4,
	});
	const tools = fc.constantFrom(['Edit', 'permission'], ['AskUserQuestion', 'question']);
	const property = fc.property(orders, tools, (choices, [tool, status]) => {
		const changes = [
			[2, s.prompt(2), 'busy'],
			[3, s.call(3, 'c1', tool), status],
			[6, s.result(6, 'c1'), 'busy'],
			[9, s.answer(9), 'idle'],
		];
		const {all, state, json} = track([
			[s.prompt(0), s.answer(1), report(1, 'idle', {since: 1})],
			changes.map(([minute, line, said], index) => {
				const [isLineFirst, offset] = choices[index];
				const since = minute + milliseconds(offset);
				const pair = [line, report(minute + milliseconds(50), said, {since})];
				return isLineFirst ? pair : pair.reverse();
			}),
		]);
		expect([2.5, 4, 7, 10].map((minute) => state(minute))).toEqual([
			'working',
			`waiting (${status})`,
			'working',
			'your_turn',
		]);
		expect(all('waits', 10).map(({kind}) => kind)).toEqual(['your_turn', 'waiting', 'your_turn']);
		expect(all('waits', 10).at(-1).note.turnLength).toBeGreaterThan(minutes(6.9) - minutes(0));
		expect(json(10)).toMatchObject({agents: [{runs: 2}], nudges: {total: 1, interventions: 0}});
	});
	fc.assert(property, seeded(200));
});

test.each([
	['by its time', (minute) => [report(minute, 'permission', {since: minute})]],
	['by its call', (minute) => (minute === 1 ? [report(minute, 'permission')] : [])],
])('a prompt straight after another is a need of its own, told %s', (_, reports) => {
	const {all} = track([
		[s.prompt(0), s.call(1, 'c1', 'Edit'), reports(1)],
		[s.result(2, 'c1'), s.call(2, 'c2', 'Edit'), reports(2)],
	]);
	expect(all('waits', 3).map(({start, end}) => [start, end])).toEqual([
		[minutes(1), minutes(2)],
		[minutes(2), undefined],
	]);
});

describe('a session’s prompt', () => {
	const two = [s.prompt(0), s.spawn(1, 'c1', {}, {id: 'm'}), s.spawn(1, 'c2', {}, {id: 'm'})];
	const briefed = [...two, a.brief(1, 'c1'), b.brief(1, 'c2')];
	const prompted = report(2, 'permission', {since: 2});

	test.each([
		['the only one with a call', [a.call(2, 't1', 'Deploy')], 'waiting'],
		['the one with a quick call', [a.call(2, 't1', 'Edit'), b.call(2, 't2', 'Deploy')], 'waiting'],
		[
			'neither of two with slow calls',
			[a.call(2, 't1', 'Bash'), b.call(2, 't2', 'Bash')],
			'working',
		],
	])('is shared with %s, and is one need', (_, calls, first) => {
		for (const order of [
			[calls, prompted],
			[prompted, calls],
		]) {
			const {at, json} = track([briefed, order]);
			expect(at(10).states).toEqual({s1: 'waiting', a1: first, a2: 'working'});
			expect(json(10).needs_you).toMatchObject([{agent: 's1', reason: 'permission'}]);
			expect(json(60).stalls.open.map(({agent}) => agent)).not.toContain('a1');
		}
	});

	test('leaves its sub-agent the whole stall limit once it is answered', () => {
		const answered = report(50, 'busy', {since: 50});
		const {state} = track([briefed, a.call(2, 't1', 'Deploy'), prompted, answered]);
		expect([49, 64, 65].map((minute) => state(minute, 'a1'))).toEqual([
			'waiting (permission)',
			'working',
			'stalled',
		]);
	});
});

test('a sub-agent that its process reports on waits by itself, while its idle parent works', () => {
	const {at, json} = track([
		[codex.header(0, 's1'), codex.prompt(0), codex.answer(1), report(1, 'idle')],
		[codex.childHeader(1, 't1', 's1'), codex.prompt(1), codex.call(2, 'c1', 'exec_command')],
		report(2, 'permission', {id: 't1'}),
	]);
	expect(at(30).states).toEqual({s1: 'working', t1: 'waiting'});
	expect(json(30).needs_you).toMatchObject([{agent: 't1', reason: 'permission'}]);
});

test('a process names its session and its pane', () => {
	const {agent} = track([
		s.prompt(0),
		report(1, 'busy', {title: 'Tide tables', panes: ['%4']}),
		report(2, 'busy', {name: 'tides', panes: ['%4', '%5']}),
		report(3, 'gone'),
	]);
	expect([0, 1, 2, 3].map((minute) => [agent(minute).name, agent(minute).pane])).toEqual([
		['main', null],
		['Tide tables', '%4'],
		['tides', null],
		['tides', null],
	]);
});

test('a failure that the process reports is one wait, and none for the next turn', () => {
	const {all, state} = track([
		[codex.header(0, 's1'), codex.prompt(0), report(0, 'busy'), report(1, 'failed')],
		codex.event(1.01, 'task_complete', {error: {codex_error_info: 'usage_limit_exceeded'}}),
		[codex.prompt(5), report(5.01, 'busy')],
	]);
	expect([2, 5, 6].map((minute) => state(minute))).toEqual([
		'waiting (limit)',
		'working',
		'working',
	]);
	expect(all('waits', 6)).toHaveLength(1);
});

test('a reported prompt is in the feed, although it was read a moment after it began', () => {
	const lines = [
		s.prompt(0),
		s.call(1, 'c1', 'Deploy'),
		report(1.01, 'permission', {since: 1.005}),
	];
	const {crew} = track(lines).inputs;
	expect(crew.nextChange(minutes(1))).toBe(minutes(1.005));
});

test('a prompt that replaces a call that awaited permission has the whole stall limit', () => {
	const {state} = track([s.prompt(0), s.call(1, 'c1', 'Edit'), s.prompt(40)]);
	expect([39, 54, 55].map((minute) => state(minute))).toEqual([
		'waiting (permission?)',
		'working',
		'stalled',
	]);
});

test('a log in which sub-agents spawn each other is read to its end', () => {
	const {at} = track([
		[s.prompt(0), a.prompt(1), b.prompt(1), a.spawn(2, 'c1'), b.spawn(2, 'c2')],
		[a.returned(3, 'c1', 'a2', 'async_launched'), b.returned(3, 'c2', 'a1', 'async_launched')],
	]);
	expect(at(4).states).toEqual({s1: 'working', a1: 'working', a2: 'working'});
});

test('whatever the process says in a random log, an agent has one run and one need at a time', () => {
	const property = fc.property(reportedStories, fc.boolean(), ({story, choices, items}, isLive) => {
		const {json, inputs} = track(items, {isLive});
		for (const [index, {time}] of story.entries()) {
			const {agents, stalls} = json(time + 0.06);
			const waits = snapshotAt(inputs, minutes(time + 0.06)).waits.filter(
				({kind}) => kind === 'waiting',
			);
			for (const {id, running} of agents) {
				const needs = [...waits, ...stalls.open].filter(({agent}) => agent === id);
				expect(Math.max(running, needs.length)).toBeLessThan(2);
			}
			// A later report may date its prompt further back, so only the present is sure.
			if (index < story.length - 1) continue;
			const state = agents.find(({id}) => id === 's1')?.state;
			const expected = {permission: 'waiting', question: 'waiting', gone: 'idle'}[
				choices[index]?.[0]
			];
			if (state && expected) expect(state).toBe(expected);
			// A process that has been busy and silent for a day is given up like any other.
			if (choices[index]?.[0] === 'busy' && choices[index][1])
				expect(['working', 'stalled', undefined]).toContain(state);
		}
	});
	fc.assert(property, seeded(100));
});

test('a long turn may alert although its process said idle before its last line was read', () => {
	const {all} = track([
		[codex.header(0, 's1'), codex.prompt(0), report(0, 'busy'), codex.item(5, 'reasoning')],
		[report(5.001, 'idle'), codex.event(5, 'task_complete')],
	]);
	expect(all('waits', 6)[0].note.turnLength).toBeGreaterThan(60_000);
});

test('a compaction is a run of its own', () => {
	const {all} = track([
		s.prompt(0),
		s.answer(2),
		report(5, 'busy', {since: 5}),
		report(8, 'idle', {since: 8}),
	]);
	expect(all('runs', 9).at(-1)).toMatchObject({start: minutes(5), end: minutes(8)});
});

test('a resumed session is your turn from when its process started', () => {
	const resumed = report(60, 'idle', {since: 60, startedAt: 60});
	const {json, all} = track([s.prompt(0), s.answer(2), report(3, 'gone'), resumed]);
	expect(json(61).needs_you).toMatchObject([{started_at: stamp(60)}]);
	expect(all('waits', 61).at(-1).note.turnLength).toBeUndefined();
});

test.each([
	['was closed, and is open again', {type: 'cost-state', sessionId: 's1'}, 'your_turn'],
	[
		'counted agents that never showed',
		s.system(1, 'turn_duration', {pendingWorkflowCount: 1}),
		'your_turn',
	],
])('an idle process whose session %s', (_, line, expected) => {
	expect(track([s.prompt(0), s.answer(1), line, report(2, 'idle', {since: 1})]).state(3)).toBe(
		expected,
	);
});

test('a first report that is idle and has no time may lag behind the prompt', () => {
	const {state} = track([s.prompt(0), report(milliseconds(50), 'idle')]);
	expect([state(milliseconds(100)), state(1)]).toEqual(['working', 'your_turn']);
});
