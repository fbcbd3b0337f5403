import {expect, test} from 'vitest';
import {
	chatPath,
	header,
	message,
	prompt,
	quickStep,
	reply,
	step,
	store,
	subagentPath,
	written,
} from '../../support/gemini-chats.js';
import {stamp} from '../../support/rows.js';
import {readSessionFiles} from '../../support/session-files.ts';
import {marker} from '../../support/transcripts.js';

const readFiles = (files) =>
	readSessionFiles({[`${store()}/.project_root`]: '/projects/shop', ...files}, 'session1');
const context = prompt(0, `<session_context>${marker}`);
const read = (...lines) => readFiles({[chatPath()]: [header(0), context, ...lines]});
const shell = ['run_shell_command'];
const cancelled = (minute) => written(minute, 'info', 'Request cancelled.');
const reopened = {$set: {sessionId: 'session1'}};

test.each([
	['a text', reply(1), 'your_turn'],
	['a command', step(1, shell).begun, 'working'],
	['an edit', step(1, ['replace', {file_path: 'a.ts'}]).begun, 'waiting (permission?)'],
	['a read beside a command', step(1, ['read_file'], shell).begun, 'working'],
	['a question', step(1, ['ask_user']).begun, 'waiting (question)'],
	['a plan', step(1, ['exit_plan_mode']).begun, 'waiting (plan)'],
	['an error', written(1, 'error', '[API Error: 400]'), 'waiting (failed)'],
	['a spent quota', written(1, 'error', '[API Error: RESOURCE_EXHAUSTED]'), 'waiting (limit)'],
	['an error between turns', [reply(1), written(2, 'error', 'Unknown command')], 'your_turn'],
	[
		'the person’s own command',
		[reply(1), prompt(2, 'I ran the following shell command:')],
		'your_turn',
	],
	['a slash command', [reply(1), prompt(2, '/stats')], 'your_turn'],
	['a reminder to go on', [reply(1), prompt(1, '[System: go on]')], 'working'],
])('after %s', async (_, lines, expected) => {
	const {state, at} = await read(prompt(0), lines);
	expect([state(10), at(10).nudges]).toEqual([expected, 0]);
});

test('a session that has had no prompt is not listed', async () => {
	expect((await read()).json(1).agents).toEqual([]);
});

test('a reply ends the turn only once no calls have followed it', async () => {
	const {state, all} = await read(prompt(0), quickStep(1, shell), reply(2));
	expect([1, 1.0004, 1.5, 2, 2.01].map((minute) => state(minute))).toEqual([
		...['working', 'working', 'working', 'working'],
		'your_turn',
	]);
	expect(all('waits', 1.9)).toEqual([]);
});

test('a repeated message counts once, and its results are dated by its calls', async () => {
	const edit = step(1, ['write_file', {file_path: 'a.ts', content: marker}]);
	const {state, json, agent, kept} = await read(prompt(0), edit.begun, edit.ended(5), reply(6));
	expect([state(4), state(5)]).toEqual(['waiting (permission?)', 'working']);
	expect(json(7).tokens).toEqual({input: 2, output: 20, cache_creation: 0, cache_read: 4});
	expect(json(7).cost.usd).toBeGreaterThan(0);
	expect(agent(7)).toMatchObject({name: 'shop', model: 'gemini-2.5-pro', context_tokens: 3});
	expect(await kept()).not.toContain(marker);
});

test('an interrupted turn keeps its tokens, and its late output starts none', async () => {
	const [asked, command] = [prompt(0), step(1, shell)];
	const after = [command.ended(2, {status: 'cancelled'}), {$rewindTo: asked[0].id}];
	const {state, json} = await read(asked, command.begun, cancelled(2), after, prompt(4));
	expect([state(3), json(3).tokens.output]).toEqual(['your_turn', 10]);
	expect(json(4).nudges).toMatchObject({total: 1, interventions: 1});
});

test('a call that the person refused was a wait from start to end', async () => {
	const command = step(1, shell);
	const refusal = command.ended(5, {status: 'cancelled', response: {error: 'User denied it.'}});
	const {all} = await read(prompt(0), command.begun, refusal, cancelled(5));
	expect(all('waits', 6).map(({note}) => note.reason)).toContain('permission');
});

test('a command that exits 1 three times running is a finding', async () => {
	const outcome = {response: {output: `Output: ${marker}\nExit Code: 1\nProcess Group PGID: 7`}};
	const {json} = await read(
		prompt(0),
		[1, 2, 3].map((at) => quickStep(at, shell, outcome)),
	);
	expect(json(4).findings.by_kind).toEqual({repeated_failure: 1});
});

test('write_todos restates the list', async () => {
	const todos = (minute, ...statuses) =>
		quickStep(minute, [
			'write_todos',
			{todos: statuses.map((status, at) => ({description: `Step ${at}`, status}))},
		]);
	const {json} = await read(
		prompt(0),
		todos(1, 'in_progress', 'pending', 'pending'),
		todos(2, 'completed', 'in_progress', 'cancelled'),
	);
	expect(json(3).work).toMatchObject({open: [{title: 'Step 1'}], completed: 1, cancelled: 1});
});

const copies = (minute) =>
	['user', 'gemini', 'user', 'gemini'].map((type) => message(minute, type, [{text: marker}]));

test.each([
	['compressing', [reopened, copies(5), {$patch: {removeIds: ['a']}}]],
	['compressing up to a prompt', [reopened, copies(5).slice(0, 3), {$patch: {removeIds: ['a']}}]],
	['a restated list', [reopened, {$set: {messages: copies(5), lastUpdated: stamp(5)}}]],
	['restoring a saved chat', copies(5)],
	['resuming', [reopened, {$patch: {updates: []}}]],
	['resuming with nothing to patch', [reopened]],
])('%s adds no prompt, and the next one counts', async (_, lines) => {
	const {state, at} = await read(prompt(0), reply(1), lines, prompt(30));
	expect([state(29), at(29).nudges]).toEqual(['your_turn', 0]);
	expect([state(30), at(30).nudges]).toEqual(['working', 1]);
});

test('a summary is the title', async () => {
	const {agent} = await read(prompt(0), reply(1), {$set: {summary: 'Fix the cart'}});
	expect([agent(0).name, agent(2).name]).toEqual(['shop', 'Fix the cart']);
});

test('a sub-agent works until it completes its task, and its result stays private', async () => {
	const spawn = step(1, ['invoke_agent', {agent_name: 'scout', prompt: marker}]);
	const {state, agent, kept} = await readFiles({
		[chatPath()]: [header(0), prompt(0), spawn.begun, spawn.ended(9, {agentId: 'child'})],
		[subagentPath('child')]: [
			[header(1, 'child', 'subagent'), prompt(1.01), reply(2)],
			[quickStep(8, ['complete_task', {result: marker}]), {$set: {summary: marker}}],
		],
	});
	expect(agent(7, 'child')).toMatchObject({name: 'scout', parent: 'session1', state: 'working'});
	expect([state(8.5, 'child'), state(8.5)]).toEqual(['idle', 'working']);
	expect(agent(9, 'child').tokens.output).toBe(20);
	expect(await kept()).not.toContain(marker);
});

test.each([0, 2])('the older form, indented by %i, and its copy count once', async (indent) => {
	const [done] = step(1, shell).ended(20);
	const messages = [prompt(0)[0], done, reply(21)[0], prompt(22)[0], reply(23)[0]];
	const document = {
		[chatPath().slice(0, -1)]: JSON.stringify({...header(0), messages}, null, indent),
	};
	const alone = await readFiles(document);
	expect([alone.state(2), alone.state(24)]).toEqual(['working', 'your_turn']);
	expect(alone.at(24)).toMatchObject({nudges: 1, tokens: [3, 30, 0, 6]});
	const copy = [header(0), messages, reopened, prompt(25), reply(26)];
	const both = await readFiles({...document, [chatPath()]: copy});
	expect(both.at(27)).toMatchObject({nudges: 2, tokens: [4, 40, 0, 8]});
});

test('bad lines are counted, and a file with no header goes by its name', async () => {
	const bad = [{...prompt(1)[0], timestamp: 'soon'}, reply(1, {input: 'many'})];
	const {json, state} = await readFiles({[chatPath()]: [prompt(0), bad, {later: 1}, reply(2)]});
	expect([json(3).sources[0].skipped, state(3)]).toEqual([2, 'your_turn']);
});
