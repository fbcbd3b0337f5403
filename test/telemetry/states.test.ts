import {describe, expect, test} from 'vitest';
import {load, snapshotAt} from '../support/crew.ts';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {viewsOf} from '../support/sessions.ts';
import {claudeTelemetry, codexTelemetry, requestsOf} from '../support/telemetry.js';

const read = async (records) =>
	viewsOf(await load(scratch().write('crew.jsonl', requestsOf(records))));
const c = claudeTelemetry('s1');
const x = codexTelemetry('s1');
const stateOf = ({state, reason}) => (reason ? `${state}: ${reason}` : state);
const all = ({inputs}, table) => snapshotAt(inputs, minutes(100)).query.all(table);

const claudeTurn = [c.prompt(0), c.response(1), c.stop(1, 'end_turn'), c.end(2)];
const asksForTool = [c.prompt(0), c.response(1), c.stop(1, 'tool_use')];
const codexTurn = [x.prompt(0), x.response(1), x.end(2)];

describe('the state after one minute, and after twenty', () => {
	test.each([
		['a finished turn', claudeTurn, 'your_turn', 'your_turn'],
		[
			'a title after it',
			[...claudeTurn, c.response(9, {query_source: 'generate_session_title'})],
			'your_turn',
			'your_turn',
		],
		['a model that hangs', [...claudeTurn, c.prompt(10)], 'working', 'stalled'],
		['a call with no decision', asksForTool, 'waiting: permission', 'waiting: permission'],
		['a call decided in mid-stream', [...asksForTool, c.decision(0.9, 'a')], 'working', 'stalled'],
		['a call that was invalid', [...asksForTool, c.response(5)], 'working', 'stalled'],
		['a call decided later', [...asksForTool, c.decision(30, 'a')], 'working', 'stalled'],
		['an error', [c.prompt(0), c.error(1), c.end(1.1)], 'waiting: failed', 'waiting: failed'],
		[
			'an interrupt',
			[c.prompt(0), c.end(5), c.response(5.1, {request_status: 'cancelled'})],
			'your_turn',
			'your_turn',
		],
		[
			'a result just after the end',
			[...asksForTool, c.decision(1.1, 'a'), c.end(5), c.result(5.1, 'a')],
			'your_turn',
			'your_turn',
		],
		[
			'a command that the model never sees',
			[...claudeTurn, c.prompt(9, {command_name: 'cost'})],
			'your_turn',
			'your_turn',
		],
		['/exit', [...claudeTurn, c.prompt(9, {command_name: 'exit'})], 'idle', 'idle'],
		[
			'a script’s turn',
			[c.prompt(0), c.response(1, {query_source: 'sdk'}), c.end(2)],
			'idle',
			'idle',
		],
		['Codex: a finished turn', codexTurn, 'your_turn', 'your_turn'],
		[
			'Codex: silence after a response',
			[...codexTurn, x.prompt(9), x.response(10)],
			'working',
			'stalled',
		],
		[
			'Codex: a last request that failed',
			[x.prompt(0), x.request(1, 500), x.end(9)],
			'waiting: failed',
			'waiting: failed',
		],
		[
			'Codex: a retry that went through',
			[x.prompt(0), x.request(1, 500), x.request(2), x.response(3), x.end(4)],
			'your_turn',
			'your_turn',
		],
		['no spans: a response', [c.prompt(0), c.response(1)], 'idle', 'idle'],
		['no spans: a prompt', [c.prompt(0)], 'working', 'idle'],
		[
			'no spans: a running tool',
			[c.prompt(0), c.decision(0.9, 'a'), c.response(1)],
			'working',
			'stalled',
		],
		[
			'no spans: a tool that returned',
			[x.prompt(0), x.response(1), x.decision(2, 'a'), x.result(3, 'a')],
			'working',
			'idle',
		],
		[
			'no spans: a result that was lost',
			[x.prompt(0), x.decision(2, 'a'), x.request(3), x.response(4)],
			'idle',
			'idle',
		],
		['no spans: an error', [c.prompt(0), c.error(1)], 'waiting: failed', 'waiting: failed'],
		[
			'no spans: a retry that never came',
			[x.prompt(0), x.request(1, 500)],
			'working',
			'waiting: failed',
		],
	])('%s', async (_, records, soon, later) => {
		const {agent} = await read(records);
		expect([1, 20].map((minute) => stateOf(agent(minute)))).toEqual([soon, later]);
	});
});

test('a traced turn waits for its end only if spans are in the input at all', async () => {
	const traced = codexTelemetry('s1', {trace: 'aa'});
	const logs = [traced.prompt(0), traced.response(1)];
	expect((await read(logs)).agent(20).state).toBe('idle');
	expect((await read([...logs, codexTelemetry('other').end(2)])).agent(20).state).toBe('stalled');
});

test.each([
	[
		'Claude Code',
		[...asksForTool, c.decision(121, 'a', {source: 'user_temporary'}), c.result(125, 'a')],
		'Bash',
	],
	[
		'Codex',
		[x.prompt(0), x.response(1), x.decision(121, 'a', 'User'), x.result(125, 'a')],
		'exec_command',
	],
])(
	'an answered prompt in %s is one wait, and its call is in the trail once',
	async (_, records, tool) => {
		const views = await read(records);
		const waits = all(views, 'waits').filter(({kind}) => kind === 'waiting');
		expect(waits.map(({start, end, note}) => [end - start, note.tool])).toEqual([[120_000, tool]]);
		expect(all(views, 'calls').map(({kind, start, end}) => [kind, end - start])).toEqual([
			[tool, 4000],
		]);
	},
);

test('a call that needed no decision lasts as long as its result says', async () => {
	const views = await read([
		x.prompt(0),
		x.result(9, 'a', {tool_name: 'wait_agent', duration_ms: 7000}),
	]);
	expect(all(views, 'calls').map(({start, end}) => end - start)).toEqual([7000]);
});

test('a prompt after an interrupt is an intervention, and one after a whole turn is not', async () => {
	const {json} = await read([...codexTurn, x.prompt(10), x.interrupt(15), x.prompt(20)]);
	expect(json(1).nudges).toMatchObject({total: 2, interventions: 1});
});

test('a background sub-agent keeps its session working, and its result is no nudge', async () => {
	const child = claudeTelemetry('s1', {agent: 'a1'});
	const {at, agent} = await read([
		...claudeTurn,
		child.decision(3, 'a'),
		child.response(3.1),
		child.result(100, 'a'),
		child.event(101, 'subagent_completed', {is_async: true}),
		c.prompt(101.1),
		c.response(102),
		c.end(103),
	]);
	expect(at(1)).toMatchObject({states: {s1: 'working', a1: 'working'}, open: ['a1']});
	expect(at(2)).toMatchObject({states: {s1: 'your_turn', a1: 'idle'}, completed: 1, nudges: 0});
	expect(agent(2, 'a1')).toMatchObject({name: 'explorer', parent: 's1'});
});

test('a Codex conversation is the sub-agent of the one whose spawn_agent names it', async () => {
	const child = codexTelemetry('kid');
	const output = JSON.stringify({agent_id: 'kid', nickname: 'Noether'});
	const {agent} = await read([
		...codexTurn,
		x.prompt(10),
		child.prompt(11.9),
		x.result(12, 'a', {tool_name: 'spawn_agent', output, duration_ms: 200}),
		child.response(600),
		child.response(1100),
	]);
	expect(agent(20, 'kid')).toMatchObject({name: 'Noether', parent: 's1', state: 'working'});
	expect(agent(20).state).toBe('working');
});

describe('a read-only Codex conversation that never asks', () => {
	const settings = {approval_policy: 'never', sandbox_policy: 'read-only'};
	const second = (options) => {
		const other = codexTelemetry('s2', options);
		const records = [
			other.event(0.1, 'conversation_starts', settings),
			other.prompt(0.2),
			other.response(0.5),
		];
		return [other, [...codexTurn, ...records]];
	};

	test('is a title call, whose tokens go to the session', async () => {
		const {json} = await read(second()[1]);
		expect(json(1).agents.map(({id, tokens}) => [id, tokens.output])).toEqual([['s1', 10]]);
	});

	test.each([{service: 'codex_exec'}, {host: 'elsewhere'}])(
		'is a session with %j',
		async (options) => {
			expect((await read(second(options)[1])).json(1).agents).toHaveLength(2);
		},
	);

	test('is a session once it calls a tool', async () => {
		const [other, records] = second();
		expect((await read([...records, other.decision(3, 'a')])).agent(1, 's2').state).toBe('working');
	});
});

test('a recorded cost counts, and cached tokens are not input', async () => {
	expect((await read(claudeTurn)).json(1).cost.usd).toBe(0.25);
	expect((await read(codexTurn)).at(1).tokens).toEqual([10, 5, 0, 100]);
});

test('a Codex session with no project takes its folder’s name', async () => {
	const bare = codexTelemetry('s1', {project: undefined, trace: 'aa'});
	const {agent} = await read([bare.prompt(0), bare.sampled(70, 'C:\\src\\till'), bare.end(71)]);
	expect([agent(1).name, agent(2).name]).toEqual(['codex@ci-2', 'till@ci-2']);
});
