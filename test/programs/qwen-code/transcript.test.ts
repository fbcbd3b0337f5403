import {expect, test} from 'vitest';
import {run} from '../../support/command.ts';
import {load} from '../../support/crew.ts';
import {chatPath, main, subagentPath, transcript} from '../../support/qwen-transcripts.js';
import {fixture, scratch} from '../../support/scratch.ts';
import {readSessionFiles} from '../../support/session-files.ts';
import {marker} from '../../support/transcripts.js';

const {prompt, reply, call, result, refused, interrupted, error, billed, title, decided} = main;
const read = (...lines) => readSessionFiles({[chatPath()]: lines}, 's1');
const shell = ['c', 'run_shell_command'];
const edit = ['e', 'edit'];
const bridged = ['q', 'tool_call', {name: 'ask_user_question', arguments: {}}];

test.each([
	['a last reply', [reply(1)], 'your_turn'],
	['housekeeping after the turn', [reply(1), billed(2, {agent: 'notes'})], 'your_turn'],
	['housekeeping that fails', [reply(1), error(2, 400, {agent: 'notes'})], 'your_turn'],
	['a command that has not returned', [call(1, shell)], 'working'],
	['an edit that has not returned', [call(1, edit)], 'waiting (permission?)'],
	['an edit beside a command', [call(1, edit, shell)], 'working'],
	['a question', [call(1, ['q', 'ask_user_question'])], 'waiting (question)'],
	['a question through tool_call', [call(1, bridged)], 'waiting (question)'],
	['a plan', [call(1, ['p', 'exit_plan_mode'])], 'waiting (plan)'],
	['a refusal', [call(1, shell), refused(2, 'c')], 'your_turn'],
	['one refusal of two', [call(1, shell, edit), refused(2, 'c'), result(2, 'e')], 'working'],
	['an interrupt', [call(1, edit, shell), result(2, 'e'), interrupted(2, 'c')], 'your_turn'],
	['a request that is turned down', [error(9.9, 400)], 'waiting (failed)'],
	['an error that may still be retried', [error(5, 500)], 'working'],
	['an error that was not retried', [error(1, 500)], 'waiting (failed)'],
	['a limit', [error(1, 429)], 'waiting (limit)'],
	['a timer', [reply(1), prompt(2, 'cron')], 'working'],
])('after %s', async (_, lines, state) => {
	expect((await read(prompt(0), lines)).state(10)).toBe(state);
});

test('an error that a retry mends was never a wait', async () => {
	const {all} = await read(prompt(0), error(1, 429), error(2, 429), reply(4));
	expect(all('waits', 20).map(({kind}) => kind)).toEqual(['your_turn']);
});

test('an edit that a person approved was a wait from its call', async () => {
	const lines = [call(1, edit), decided(1.1, 'e', 'accept'), result(1.1, 'e'), reply(2)];
	expect((await read(prompt(0), lines)).state(1.05)).toMatch(/^waiting \(permission/);
});

test('a command that was refused is ranked by its name alone', () => {
	const place = scratch();
	const asked = call(1, ['c', 'run_shell_command', {command: `npm test -- ${marker}`}]);
	const file = place.write(chatPath(), [prompt(0), ...asked, refused(3, 'c')]);
	const {stdout} = run(['report', '--commands', file], {place});
	expect(stdout).toMatch(/npm test +\| qwen/);
	expect(stdout).not.toContain(marker);
});

test('only a person nudges', async () => {
	const lines = [prompt(1, 'mid_turn_user_message'), reply(2), prompt(3, 'notification'), reply(4)];
	expect((await read(prompt(0), lines)).json(5).nudges.total).toBe(1);
});

test("it is named by its branch, then by its title, then by the person's name for it", async () => {
	const names = [title(2, 'Tidy', 'auto'), title(3, 'stock', 'manual'), title(4, 'Tidy', 'auto')];
	const {agent} = await read(prompt(0), reply(1), names);
	expect([1, 2, 5].map((minute) => agent(minute).name)).toEqual(['main', 'Tidy', 'stock']);
});

test.each([
	['within the output', {output_token_count: 30, total_token_count: 130}],
	['apart from it', {output_token_count: 10, total_token_count: 130}],
])('cached input counts once, and so does reasoning %s', async (_, counts) => {
	const fields = {...counts, thoughts_token_count: 20, cached_content_token_count: 60};
	const {json} = await read(prompt(0), billed(1, fields));
	expect(json(2).tokens).toMatchObject({input: 40, output: 30, cache_read: 60});
});

const report = `<task-notification>\n<task-id>scout</task-id>\n<status>completed</status>`;

function withBackgroundAgent() {
	const child = transcript('s1', {agentId: 'scout', agentName: 'Explore'});
	const launched = {
		response: {output: 'Launched.\ntask_id: scout'},
		display: {type: 'task_execution', status: 'background'},
	};
	return {
		[chatPath()]: [
			prompt(0),
			...call(1, ['a', 'agent', {prompt: marker, description: 'Count'}]),
			result(1.1, 'a', launched),
			...reply(2),
			billed(3, {agent: 'scout'}),
			prompt(5, 'notification', report),
			billed(6, {subagent_id: 'scout'}),
			reply(6)[1],
			billed(7, {agent: 'notes'}),
		],
		[subagentPath('scout')]: [child.prompt(1.05), ...child.call(3, edit, shell)],
	};
}

test('a sub-agent in the background works until its report, and has only its own tokens', async () => {
	const {state, json, all} = await readSessionFiles(withBackgroundAgent(), 's1');
	expect([state(4), state(4, 'scout')]).toEqual(['working', 'working']);
	expect([state(8), state(8, 'scout')]).toEqual(['your_turn', 'idle']);
	expect(json(8).agents.map(({id}) => id)).toEqual(['s1', 'scout']);
	const spenders = all('usage', 8).map(({agent}) => agent);
	expect(spenders.sort()).toEqual(['s1', 's1', 's1', 's1', 'scout']);
});

test("a fork adds only its own tokens, and none of the original's sub-agents", async () => {
	const files = withBackgroundAgent();
	const fork = transcript('s2');
	const copy = files[chatPath()].map((line) => ({
		...line,
		sessionId: 's2',
		forkedFrom: {sessionId: 's1', messageUuid: line.uuid},
	}));
	files[chatPath('s2')] = [...copy, fork.prompt(10), ...fork.reply(11)];
	const {agents, tokens} = (await readSessionFiles(files)).json(12);
	expect(tokens.output).toBe(60);
	expect(agents.map(({id}) => id).sort()).toEqual(['s1', 's2', 'scout']);
});

// Any line may be a file's first, after a rotation or a `tail`.
test("no line of its own is taken for another program's", async () => {
	const place = scratch();
	const lines = Object.values(withBackgroundAgent()).flat();
	const {reports} = await load(lines.map((line, index) => place.write(`${index}.jsonl`, [line])));
	expect(reports.map(({format}) => format)).toEqual(lines.map(() => 'qwen-code'));
});

test.each(['claude-code', 'gemini-cli'])('the files of %s are not taken for its', async (name) => {
	const {reports} = await load(fixture(name === 'claude-code' ? `demo/${name}` : name));
	expect([...new Set(reports.flatMap(({format}) => format ?? []))]).toEqual([name]);
});
