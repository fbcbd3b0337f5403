// A synthetic session of each program, in that program's own folder, with every private text marked.
import Sqlite from 'libsql';
import * as copilot from './copilot.js';
import * as gemini from './gemini-chats.js';
import {databasePath, OpenCodeDatabase} from './opencode.js';
import {version1, version2} from './opencode-tables.js';
import * as pi from './pi-sessions.js';
import {plant, trail} from './private-text.ts';
import * as qwen from './qwen-transcripts.js';
import * as codex from './rollouts.js';
import {minutes} from './rows.js';
import {jsonLines} from './scratch.ts';
import {marker, transcript, transcriptPath, writeTranscripts} from './transcripts.js';

export const remote = `https://${marker}:${marker}@example.com/ada/shop.git?token=${marker}`;
/** Each session edits a file of its own, since a finding may name one at which two collide. */
const fileOf = (id) => `${trail}/${id}.ts`;
const patch = `*** Begin Patch\n*** Update File: ${fileOf('x1')}\n+${marker}\n*** End Patch`;
const todo = 'Title of a todo';
const errand = 'Title of an errand';

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const thrice = (lines) => ['f1', 'f2', 'f3'].flatMap(lines);

const transcripts = [
	{type: 'ai-title', sessionId: 's1', aiTitle: 'Title of the session'},
	{type: 'last-prompt', sessionId: 's1', lastPrompt: ''},
	{type: 'summary', summary: '', leafUuid: ''},
	s.prompt(0),
	s.thinking(1),
	...s.todos(1, {[todo]: 'in_progress'}),
	s.call(2, 't1', 'TaskCreate', {subject: 'Title of a task', description: '', activeForm: ''}),
	s.result(2, 't1', {task: {id: '1'}}),
	s.call(2, 't2', 'SendMessage', {to: 'ada', message: '', summary: ''}),
	s.result(2, 't2'),
	s.system(3, 'api_error', {error: {status: 429, message: ''}}),
	s.system(3, 'model_refusal_fallback', {originalModel: 'opus', fallbackModel: 'sonnet'}),
	s.spawn(4, 'c1', {description: errand, name: 'ada'}),
	s.returned(4, 'c1', 'a1', 'async_launched'),
	a.brief(4, 'c1'),
	a.call(5, 't3', 'Bash', {command: '', description: trail}),
	s.queued(5),
	s.interrupt(6),
	s.command(7, 'review'),
	{...s.text(8), isApiErrorMessage: true, error: ''},
	s.notified(9, 'other'),
	...thrice((id) => [
		s.call(10, id, 'Edit', {file_path: fileOf('s1'), new_string: ''}),
		s.failure(10, id),
	]),
	s.call(10, 't5', 'Write', {file_path: fileOf('s1'), content: ''}),
	s.result(10, 't5'),
	s.call(11, 't4', 'AskUserQuestion', {questions: [{question: '', header: ''}]}),
];

const rollout = [
	codex.header(0, 'x1', {git: {branch: 'main', repository_url: remote}}),
	...codex.prompt(0),
	codex.call(1, 'p', 'update_plan', {explanation: marker, plan: [{step: 'Title of a step'}]}),
	codex.result(1, 'p'),
	codex.call(1, 'm', 'send_input', {id: 'x2', message: marker}),
	codex.result(1, 'm'),
	codex.event(2, 'error', {message: '', codex_error_info: ''}),
	...codex.answer(2),
	...codex.prompt(3),
	codex.count(3, [950, 0, 1]),
	...thrice((id) => [codex.call(4, id, 'shell'), codex.result(4, id, 'Exit code: 1\n')]),
	codex.item(5, 'custom_tool_call', {call_id: 'c', name: 'apply_patch', input: ''}),
	codex.call(5, 'e', 'shell', {command: ['apply_patch', patch], justification: trail}),
	codex.result(5, 'e'),
];

/** Lines that are skipped, and so are spoken of by `check`. */
const bad = (lines) => `${jsonLines(lines)}{"type":"user","message":"${marker}\n${marker}\n`;

function claudeCode(place) {
	writeTranscripts(place, plant(transcripts));
	place.append(transcriptPath(), bad([{...s.prompt(12), message: marker}]));
	place.write(
		transcriptPath('s1', 'a1').replace('.jsonl', '.meta.json'),
		JSON.stringify(plant({agentType: 'Plan', description: errand, worktreePath: ''})),
	);
	const waiting = {sessionId: 's1', status: 'waiting', waitingFor: '', updatedAt: minutes(39)};
	place.write('home/claude/sessions/1.json', JSON.stringify(plant({pid: process.pid, ...waiting})));
}

function codexRollout(place) {
	place.write(codex.rolloutPath('x1'), plant(rollout));
	place.append(codex.rolloutPath('x1'), bad([codex.event(6, 'token_count', {info: marker})]));
}

function copilotCli(place) {
	const lines = [
		copilot.start(0, 'k1'),
		copilot.prompt(0),
		copilot.usage(1, [10, 5]),
		copilot.call(1, 'c1', 'edit', {path: fileOf('k1'), new_str: ''}),
		copilot.result(1, 'c1'),
		copilot.call(2, 'c2', 'task', {description: errand, prompt: '', agent_type: 'explore'}),
		copilot.by(
			'k2',
			copilot.line(2, 'subagent.started', {toolCallId: 'c2', agentName: 'explore'}),
			copilot.prompt(2, {source: 'agent-k1'}),
			copilot.answer(3),
		),
		copilot.result(3, 'c2'),
		thrice((id) => [
			copilot.call(4, id, 'bash', {command: '', description: trail}),
			copilot.result(4, id, {success: false, error: {message: ''}}),
		]),
		copilot.call(5, 'c3'),
		copilot.requested(5, 'c3'),
		copilot.decided(7, 'c3', 'denied-interactively-by-user', 'No'),
		copilot.line(8, 'session.error', {errorType: '', message: ''}),
	];
	copilot.writeSession(place, plant(lines), 'k1');
	place.write(`${copilot.sessionFolder('k1')}/workspace.yaml`, copilot.workspace());
	const database = new Sqlite(place.at(`${copilot.sessionFolder('k1')}/session.db`));
	database.exec(`CREATE TABLE todos (id, title, description, status, updated_at);
		INSERT INTO todos VALUES ('${marker}', '${todo}', '${marker}', 'pending', '2026-03-02 12:02:00')`);
	database.close();
}

function piSession(place) {
	const lines = [
		pi.header(0, 'p1'),
		pi.prompt(0),
		pi.call(1, 'c1', 'edit', {path: fileOf('p1'), newText: ''}),
		pi.result(1, 'c1', 'edit'),
		pi.call(2, 'c2', 'todo', {text: todo}),
		pi.result(2, 'c2', 'todo', {details: {todos: [{text: todo, done: false}]}}),
		pi.call(3, 'c3', 'subagent', {agent: 'scout', task: ''}),
		pi.result(4, 'c3', 'subagent', {details: {results: [{agent: 'scout', task: ''}]}}),
		...thrice((id) => [pi.call(5, id), pi.result(5, id, 'bash', {isError: true})]),
		pi.entry(6, 'compaction', {summary: ''}),
		pi.failure(7, 500),
	];
	place.write(pi.sessionPath('p1'), plant(lines));
}

function geminiCli(place) {
	const spawn = gemini.step(3, ['invoke_agent', {agent_name: 'scout', prompt: ''}]);
	const shell = ['run_shell_command', {command: '', description: trail}];
	const lines = [
		gemini.header(0, 'gemini01'),
		gemini.prompt(0),
		gemini.quickStep(1, ['replace', {file_path: fileOf('gemini01'), new_string: ''}]),
		gemini.quickStep(2, ['write_todos', {todos: [{description: todo, status: 'pending'}]}]),
		spawn.begun,
		spawn.ended(5, {agentId: 'gemini02'}),
		thrice(() => gemini.quickStep(6, shell, {status: 'error', response: {error: ''}})),
		gemini.written(7, 'error', ''),
	];
	place.write(`${gemini.store()}/.project_root`, '/projects/shop');
	place.write(gemini.chatPath('gemini01'), plant(lines.flat()));
	const child = [
		gemini.header(3, 'gemini02', 'subagent'),
		gemini.prompt(3, ''),
		gemini.quickStep(4, ['complete_task', {result: ''}]),
		{$set: {summary: ''}},
	];
	place.write(gemini.subagentPath('gemini02', 'gemini01'), plant(child.flat()));
}

function qwenCode(place) {
	const [main, child] = [qwen.transcript('q1'), qwen.transcript('q1', {agentId: 'q2'})];
	const todos = {type: 'todo_list', todos: [{content: todo, status: 'pending'}]};
	const lines = [
		main.prompt(0),
		main.call(1, ['e', 'edit', {file_path: fileOf('q1'), new_string: ''}], ['t', 'todo_write']),
		main.result(1, 'e'),
		main.result(1, 't', {display: todos}),
		main.call(3, ['a', 'agent', {description: errand, prompt: marker}]),
		main.billed(4, {agent: 'q2'}),
		main.result(5, 'a'),
		thrice(() => [
			...main.call(6, ['c', 'run_shell_command', {command: '', description: trail}]),
			main.result(6, 'c', {status: 'error', response: {error: ''}}),
		]),
		main.error(7, 400),
	];
	place.write(qwen.chatPath('q1'), plant(lines.flat(2)));
	place.write(qwen.subagentPath('q2', 'q1'), plant([child.prompt(3), ...child.reply(4)]));
}

const openCode = (layout, id) => (place) => {
	const marked = (rowsOf) => (fields) =>
		rowsOf(fields).map(([table, row]) => [table, {...row, data: plant(row.data)}]);
	const database = new OpenCodeDatabase(place.at(databasePath), {
		...layout,
		promptRows: marked(layout.promptRows),
		replyRows: marked(layout.replyRows),
		turnEndRows: marked(layout.turnEndRows),
	});
	const session = database.session(0, id).prompt(0);
	session.use(1, 'edit', {filePath: fileOf(id), newString: ''});
	session.use(2, 'todowrite', {todos: [{content: todo, status: 'pending'}]});
	const reply = session.reply(3);
	const call = reply.call(3, layout.subagent, {...layout.briefInput(''), description: errand});
	// OpenCode makes a sub-agent's title of its description.
	const child = database.session(3, `${id}-child`, {parent_id: id, title: errand});
	child.prompt(3, layout.briefText('')).answer(4);
	call.end(4, {metadata: layout.childMetadata(child.id)});
	reply.end(4);
	for (const minute of [5, 6, 7])
		session.use(minute, layout.shell, {command: '', description: trail}, {error: 'Failed'});
	session.answer(8, {error: 500});
};

/** `titles` are the private ones that the session has. The screen and reports may show them. */
export const plantedSessions = [
	{
		program: 'claude-code',
		id: 's1',
		write: claudeCode,
		titles: [todo, 'Title of a task', errand],
	},
	{program: 'codex', id: 'x1', write: codexRollout, titles: ['Title of a step']},
	{program: 'copilot-cli', id: 'k1', write: copilotCli, titles: [todo, errand]},
	{program: 'pi', id: 'p1', write: piSession, titles: [todo]},
	{program: 'gemini-cli', id: 'gemini01', write: geminiCli, titles: [todo]},
	{program: 'qwen-code', id: 'q1', write: qwenCode, titles: [todo, errand]},
	{program: 'opencode', id: 'v1', write: openCode(version1, 'v1'), titles: [todo, errand]},
	{program: 'opencode', id: 'v2', write: openCode(version2, 'v2'), titles: [todo, errand]},
];

export function plantEverySession(place) {
	for (const {write} of plantedSessions) write(place);
	return place;
}
