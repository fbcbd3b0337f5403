import fc from 'fast-check';
import {expect, test} from 'vitest';
import {seeded} from '../../support/arbitraries.ts';
import {
	answer,
	by,
	call,
	decided,
	line,
	prompt,
	requested,
	result,
	sessionFolder,
	shutdown,
	spawn,
	start,
	usage,
	workspace,
	writeSession,
} from '../../support/copilot.js';
import {load, rowsOf, snapshotAt} from '../../support/crew.ts';
import {minutes} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {viewsOf} from '../../support/sessions.ts';
import {marker} from '../../support/transcripts.js';

async function open(paths) {
	const views = viewsOf(await load(paths));
	return {
		...views,
		state: (minute, id) => {
			const {state, reason} = views.agent(minute, id);
			return reason ? `${state} ${reason}` : state;
		},
		all: (table, minute) => snapshotAt(views.inputs, minutes(minute)).query.all(table),
	};
}

const read = (...lines) => open(writeSession(scratch(), [start(0), ...lines]));
const resume = (minute, fields) => line(minute, 'session.resume', fields);
const error = (minute, fields) => line(minute, 'session.error', {message: marker, ...fields});

test.each([
	[
		'a model call’s end',
		[call(2, 'c1'), result(3, 'c1'), line(3, 'assistant.turn_end')],
		'working',
	],
	['a call that nothing asks about', call(2, 'c1', 'edit', {path: 'a.ts'}), 'working'],
	['a reply with no calls', answer(2), 'your_turn'],
	['the first chunk of a reply', answer(2, {chunkIndex: 0, chunkCount: 2}), 'working'],
	['a request for permission', [call(2, 'c1'), requested(2, 'c1')], 'waiting permission'],
	['a request before its call', [requested(2, 'c1'), call(2, 'c1')], 'waiting permission'],
	[
		'a request that a hook answered',
		[call(2, 'c1'), requested(2, 'c1', {resolvedByHook: true})],
		'working',
	],
	['an approval', [call(2, 'c1'), requested(2, 'c1'), decided(3, 'c1')], 'working'],
	[
		'a cancelled request',
		[call(2, 'c1'), requested(2, 'c1'), line(3, 'abort'), decided(3, 'c1', 'cancelled')],
		'your_turn',
	],
	['a question', call(2, 'c1', 'ask_user', {message: marker}), 'waiting question'],
	['an answered question', [call(2, 'c1', 'ask_user'), result(3, 'c1')], 'working'],
	['a plan', call(2, 'c1', 'exit_plan_mode', {summary: marker}), 'waiting plan'],
	['an error', error(2, {errorType: 'query', statusCode: 400}), 'waiting failed'],
	['a rate limit', error(2, {errorType: 'rate_limit', statusCode: 429}), 'waiting limit'],
	['a spent quota', error(2, {errorType: 'quota', statusCode: 402}), 'waiting limit'],
	[
		'a notification',
		[answer(2), line(3, 'system.notification'), line(3, 'assistant.turn_start')],
		'working',
	],
	[
		'autopilot’s end',
		[call(2, 'c1', 'task_complete'), result(2, 'c1'), line(2, 'session.task_complete')],
		'your_turn',
	],
	['/compact', [answer(2), line(3, 'session.compaction_start', {trigger: 'manual'})], 'working'],
	[
		'the end of /compact',
		[
			answer(2),
			line(3, 'session.compaction_start', {trigger: 'manual'}),
			line(4, 'session.compaction_complete'),
		],
		'your_turn',
	],
	[
		'the end of a compaction in mid-turn',
		[
			line(3, 'session.compaction_start', {trigger: 'threshold'}),
			line(4, 'session.compaction_complete'),
		],
		'working',
	],
	[
		'the person’s own command',
		[answer(2), line(3, 'tool.user_requested', {toolCallId: 'c1'}), call(3, 'c1')[1]],
		'your_turn',
	],
	[
		'a prompt that was taken back',
		line(2, 'session.usage_checkpoint', {
			promptCacheBreakState: [{pendingRewriteSources: ['rewind']}],
		}),
		'your_turn',
	],
	['any other checkpoint', line(2, 'session.usage_checkpoint'), 'working'],
	['an exit', [call(2, 'c1'), requested(2, 'c1'), shutdown(3)], 'idle'],
	['a resume after a kill', [call(2, 'c1'), requested(2, 'c1'), resume(3)], 'idle'],
	['a resume by a second process', [call(2, 'c1'), resume(3, {alreadyInUse: true})], 'working'],
	['a turn after a resume', [answer(2), shutdown(2), resume(3), prompt(4), answer(5)], 'your_turn'],
])('the state after %s', async (_, lines, state) => {
	expect((await read(prompt(1), lines)).state(12)).toBe(state);
});

test('a session that has had no prompt is not listed', async () => {
	expect((await read(line(0, 'session.model_change', {newModel: 'gpt-5'}))).json(1).agents).toEqual(
		[],
	);
});

test('waits are recorded and exact, and a stall is never taken for a prompt', async () => {
	const crew = await read(
		prompt(1),
		[call(2, 'c1'), requested(3, 'c1'), decided(30, 'c1'), result(32, 'c1')],
		[call(33, 'c2', 'ask_user'), result(35, 'c2'), call(36, 'c3')],
	);
	const waits = crew.all('waits', 60).toSorted((a, b) => a.start - b.start);
	expect(waits).toMatchObject([
		{start: minutes(3), end: minutes(30), provenance: 'recorded', note: {tool: 'bash'}},
		{start: minutes(33), end: minutes(35), provenance: 'recorded', note: {reason: 'question'}},
	]);
	expect(crew.all('stalls', 60).map(({note}) => note.evidence)).toEqual(['bash has not returned']);
});

test('only a person’s later prompts are nudges', async () => {
	const crew = await read(
		[prompt(1), call(2, 'c1'), prompt(3, {delivery: 'steering'}), result(4, 'c1'), answer(5)],
		[prompt(5, {delivery: 'queued'}), answer(6), prompt(6, {delivery: 'steering'}), answer(7)],
		[prompt(8, {isAutopilotContinuation: true}), prompt(8, {source: 'skill-pdf'}), answer(9)],
		[prompt(10), call(11, 'c2'), requested(11, 'c2')],
		[decided(12, 'c2', 'denied-interactively-by-user', marker), result(12, 'c2', {success: false})],
	);
	expect(crew.json(9).nudges).toMatchObject({total: 3, interventions: 3});
	expect(crew.json(13).nudges).toMatchObject({total: 5, interventions: 4});
	expect(
		crew
			.all('calls', 13)
			.map(({outcome}) => outcome)
			.sort(),
	).toEqual(['refused', 'returned']);
});

test('a command that exits with 1 has failed, although its call succeeds', async () => {
	const attempts = [2, 3, 4].map((minute) => [
		call(minute, `c${minute}`, 'bash', {command: marker, description: `Try ${minute}`}),
		result(minute, `c${minute}`, {shellExecution: {exitCode: 1}}),
	]);
	const crew = await read(prompt(1), ...attempts);
	expect(crew.json(5).findings.by_kind).toEqual({repeated_failure: 1});
	expect(
		crew
			.all('calls', 5)
			.map(({note}) => note.description)
			.sort(),
	).toEqual(['Try 2', 'Try 3', 'Try 4']);
});

test.each([
	['edit', {path: '/projects/shop/cart.ts'}, {edit_collision: 1}],
	['apply_patch', '*** Begin Patch\n*** Update File: cart.ts\n*** End Patch', {edit_collision: 1}],
	['view', {path: '/projects/shop/cart.ts'}, {}],
])('two sessions use %s on one file', async (tool, input, findings) => {
	const place = scratch();
	const logs = ['s1', 's2'].map((id) =>
		writeSession(place, [start(0, id), prompt(1), call(2, id, tool, input), result(2, id)], id),
	);
	expect((await open(logs)).json(3).findings.by_kind).toEqual(findings);
});

test('a sub-agent works, asks and ends under its parent', async () => {
	const crew = await read(
		[prompt(1), spawn(2, 'c1', 'a1')],
		by('a1', usage(3, [100, 10], {model: 'gpt-5'}), call(3, 'c2'), requested(4, 'c2')),
		by('a1', decided(30, 'c2'), result(31, 'c2'), answer(32)),
		by('a1', line(32, 'subagent.completed', {toolCallId: 'c1', totalTokens: 9999})),
		[result(32, 'c1'), answer(33)],
	);
	expect(crew.agent(3, 'a1')).toMatchObject({name: 'counter', parent: 's1', model: 'gpt-5'});
	expect([3, 29, 34].map((minute) => crew.at(minute).states)).toEqual([
		{s1: 'working', a1: 'working'},
		{s1: 'working', a1: 'waiting'},
		{s1: 'your_turn', a1: 'idle'},
	]);
	expect(crew.at(34)).toMatchObject({
		completed: 1,
		nudges: 0,
		stalls: [0, 0],
		tokens: [100, 10, 0, 0],
	});
});

test.each([
	['subagent.completed', {completed: 1, cancelled: 0}],
	['subagent.failed', {completed: 0, cancelled: 1}],
])('a background sub-agent outlives its parent’s turn, until %s', async (type, work) => {
	const crew = await read(
		[prompt(1), spawn(2, 'c1', 'a1'), result(2, 'c1'), answer(3)],
		by('a1', call(4, 'c2'), line(9, type, {toolCallId: 'c1', error: marker})),
	);
	expect(crew.at(8).states).toEqual({s1: 'working', a1: 'working'});
	expect(crew.at(10)).toMatchObject({states: {s1: 'your_turn', a1: 'idle'}, ...work});
});

test('a sub-agent with no id is known by its call, and its last reply ends no other turn', async () => {
	const crew = await read(
		[prompt(1), call(2, 'c1', 'task', {prompt: marker})],
		line(2, 'subagent.started', {toolCallId: 'c1', agentName: 'explore'}),
		answer(4, {parentToolCallId: 'c1'}),
	);
	expect(crew.at(3).states).toEqual({s1: 'working', c1: 'working'});
	expect(crew.at(5).states).toEqual({s1: 'working', c1: 'idle'});
});

test('lines about a sub-agent that they do not name leave the session’s turn alone', async () => {
	const crew = await read(
		[prompt(1), call(2, 'c1', 'task', {prompt: marker})],
		[line(2, 'subagent.started', {}), line(3, 'subagent.failed', {})],
	);
	expect(crew.at(4).states).toEqual({s1: 'working'});
});

test('records give tokens, context and list price, and a shutdown adds nothing', async () => {
	const crew = await read(
		[prompt(1), usage(2, [9500, 100, 2000, 7000]), answer(2)],
		line(3, 'session.compaction_complete', {
			postCompactionTokens: 1000,
			tokenLimit: 10_000,
			compactionTokensUsed: {model: 'claude-sonnet-4.5', inputTokens: 50, outputTokens: 5},
		}),
		shutdown(4, [9500, 100, 2000, 7000]),
	);
	expect(crew.at(2.5).tokens).toEqual([500, 100, 2000, 7000]);
	expect(crew.json(2.5).cost.usd).toBeCloseTo(
		(500 * 3 + 100 * 15 + 2000 * 3.75 + 7000 * 0.3) / 1e6,
		6,
	);
	expect(crew.json(2.5).findings.by_kind).toEqual({context_pressure: 1});
	expect([2.5, 3.5].map((minute) => crew.agent(minute).context_pct)).toEqual([95, 10]);
	expect(crew.at(5).tokens).toEqual([550, 105, 2000, 7000]);
});

test('with no records, the last shutdown gives the tokens, at the price of short calls', async () => {
	const crew = await read(
		[prompt(1), answer(2), shutdown(3, [400_000, 10])],
		[resume(4), prompt(5), answer(6), shutdown(7, [1_000_000, 30])],
	);
	expect(crew.json(2.5)).toMatchObject({tokens: null, cost: null, agents: [{tokens: null}]});
	expect(crew.at(4).tokens).toEqual([400_000, 10, 0, 0]);
	expect(crew.at(8).tokens).toEqual([1_000_000, 30, 0, 0]);
	expect(crew.json(8).cost.usd).toBeCloseTo(3.00045, 6);
});

test('a fork counts only what follows its copy', async () => {
	const place = scratch();
	const history = [prompt(1), usage(2, [100, 10]), answer(2), prompt(3), answer(4)];
	const own = [resume(5), prompt(6), usage(7, [200, 20]), answer(7)];
	const parent = writeSession(place, [start(0), ...history]);
	const fork = writeSession(place, [start(5, 's2'), ...history, ...own], 's2');
	expect((await open([parent, fork])).at(8)).toMatchObject({nudges: 1, tokens: [300, 30, 0, 0]});
	expect((await open(fork)).at(8)).toMatchObject({nudges: 0, tokens: [200, 20, 0, 0]});
});

test('the model and the branch follow their changes', async () => {
	const crew = await read(
		[prompt(1), answer(2), line(3, 'session.model_change', {newModel: 'gpt-5'})],
		[line(3, 'session.context_changed', {cwd: '/projects/shop', branch: 'tidy'}), prompt(4)],
	);
	expect(crew.agent(2)).toMatchObject({model: 'claude-sonnet-4.5', name: 'main'});
	expect(crew.agent(5)).toMatchObject({model: 'gpt-5', name: 'tidy'});
});

test.each([
	[workspace(), 'main'],
	[workspace('"2026: stocktake"'), '2026: stocktake'],
	[`\uFEFF${workspace('2026').replaceAll('\n', '\r\n')}`, '2026'],
	[`name: |-\n  ${marker}\n  user_named: true\nuser_named: false\n`, 'main'],
	['name: [cut', 'main'],
])('only a name that the person gave is shown: %j', async (text, name) => {
	const place = scratch();
	place.write(`${sessionFolder()}/workspace.yaml`, text);
	const crew = await open(writeSession(place, [start(0), prompt(1)]));
	expect(crew.agent(2).name).toBe(name);
});

test('bad lines are skipped and counted, and the folder stands in for a lost first line', async () => {
	const place = scratch();
	place.write(`${sessionFolder()}/workspace.yaml`, workspace());
	place.write(`${sessionFolder()}/events.jsonl`, '{"type":"session.start","da\n');
	const bad = [{...line(2, 'abort'), timestamp: 'noon'}, usage(2, ['many', 1])];
	const crew = await open(
		writeSession(place, [prompt(1), bad, line(2, 'hook.start'), usage(3, [7, 1])]),
	);
	expect(crew.json(4).sources).toMatchObject([{format: 'copilot-cli', rows: 5, skipped: 3}]);
	expect(crew.agent(4)).toMatchObject({name: 'main', state: 'working', tokens: {input: 7}});
});

const withoutPaths = (json) =>
	JSON.stringify({...json, sources: []}, null, 1).replaceAll(/"[^"]*events\.jsonl/g, '"');

const steps = [
	(at) => prompt(at),
	(at) => answer(at),
	(at) => prompt(at, {delivery: 'steering'}),
	(at) => line(at, 'abort'),
	(at) => error(at, {statusCode: 429}),
	(at) => [shutdown(at, [Math.round(at), 1]), resume(at)],
	(at) => usage(at, [9500, 1]),
	(at, n) => call(at, `c${n}`),
	(at, n) => call(at, `c${n}`, 'ask_user', {message: marker}),
	(at, n) => requested(at, `c${n}`),
	(at, n) => decided(at, `c${n}`, 'denied-interactively-by-user', marker),
	(at, n) => result(at, `c${n}`),
	(at, n) => spawn(at, `c${n}`, `a${n}`),
	(at, n) => by(`a${n}`, requested(at, 'own')),
	(at, n) => by(`a${n}`, answer(at)),
];

test('a log that is cut gives the snapshot of the whole log at that time, and keeps no text', async () => {
	const step = fc.tuple(fc.constantFrom(...steps), fc.constantFrom(0.01, 1, 20), fc.nat(1));
	const property = fc.asyncProperty(
		fc.array(step, {size: 'medium', maxLength: 20}),
		fc.nat(),
		async (story, pick) => {
			let now = 0;
			const times = story.map(([, gap]) => (now += gap));
			const lines = story.map(([make, , n], index) => make(times[index], n));
			const count = pick % (story.length + 1);
			const at = (times[count] ?? now + 30) - 0.005;
			const [whole, cut] = [
				await read(prompt(0), ...lines),
				await read(prompt(0), ...lines.slice(0, count)),
			];
			expect(withoutPaths(cut.json(at))).toEqual(withoutPaths(whole.json(at)));
			const rows = await rowsOf(whole.inputs);
			expect(JSON.stringify(rows)).not.toContain(marker);
		},
	);
	await fc.assert(property, seeded(40));
});

test('an error between turns fails nothing', async () => {
	const error = (minute) => line(minute, 'session.error', {errorType: 'mcp'});
	const {state, json} = await read(error(0.5), prompt(1), answer(2), error(3));
	expect([json(0.7).agents, state(4)]).toEqual([[], 'your_turn']);
});

test('autopilot’s empty message is no nudge, and one with words is', async () => {
	const inAutopilot = (minute, content) => [
		prompt(minute, {content, agentMode: 'autopilot'}),
		answer(minute),
	];
	const {at} = await read(inAutopilot(1, marker), inAutopilot(2, ''), inAutopilot(3, marker));
	expect([at(2.5).nudges, at(4).nudges]).toEqual([0, 1]);
});
