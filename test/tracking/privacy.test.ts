import {expect, test} from 'vitest';
import {run} from '../support/command.ts';
import {load, rowsOf} from '../support/crew.ts';
import * as codex from '../support/rollouts.js';
import {minutes, stamp} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {marker, transcript, transcriptPath, writeTranscripts} from '../support/transcripts.js';

/** The ids, names, titles and keywords that crew-top may read. Every other text is marked. */
const metadata = new Set(
	`type subtype timestamp uuid sessionId agentId cwd gitBranch branch id tool_use_id call_id turn_id
	role model effort stop_reason commandMode phase source name subagent_type agentType status owner to
	taskId subject aiTitle originalModel fallbackModel parent_thread_id agent_nickname arguments`.split(
		/\s+/,
	),
);

/** A call's description or path, which only an agent's details on the screen may show. */
const trail = 'TRAIL';

/** Marks every text that is not metadata, and adds an unknown field to every object. */
function plant(value, key) {
	if (Array.isArray(value)) return value.map((item) => plant(item, key));
	if (typeof value === 'string') {
		return metadata.has(key) || /^(Title|TRAIL)/.test(value) ? value : `${value} ${marker}`;
	}
	if (typeof value !== 'object' || value === null) return value;
	const fields = Object.entries(value).map(([name, field]) => [name, plant(field, name)]);
	return {...Object.fromEntries(fields), unknown: marker};
}

const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const thrice = (lines) => ['f1', 'f2', 'f3'].flatMap(lines);

const transcripts = [
	{type: 'ai-title', sessionId: 's1', aiTitle: 'Title of the session'},
	{type: 'last-prompt', sessionId: 's1', lastPrompt: ''},
	{type: 'summary', summary: '', leafUuid: ''},
	s.prompt(0),
	s.thinking(1),
	...s.todos(1, {'Title of a todo': 'in_progress'}),
	s.call(2, 't1', 'TaskCreate', {subject: 'Title of a task', description: '', activeForm: ''}),
	s.result(2, 't1', {task: {id: '1'}}),
	s.call(2, 't2', 'SendMessage', {to: 'ada', message: '', summary: ''}),
	s.result(2, 't2'),
	s.system(3, 'api_error', {error: {status: 429, message: ''}}),
	s.system(3, 'model_refusal_fallback', {originalModel: 'opus', fallbackModel: 'sonnet'}),
	s.spawn(4, 'c1', {description: 'Title of an errand', name: 'ada'}),
	s.returned(4, 'c1', 'a1', 'async_launched'),
	a.brief(4, 'c1'),
	a.call(5, 't3', 'Bash', {command: '', description: trail}),
	s.queued(5),
	s.interrupt(6),
	s.command(7, 'review'),
	{...s.text(8), isApiErrorMessage: true, error: ''},
	s.notified(9, 'other'),
	...thrice((id) => [
		s.call(10, id, 'Edit', {file_path: trail, new_string: ''}),
		s.failure(10, id),
	]),
	s.call(11, 't4', 'AskUserQuestion', {questions: [{question: '', header: ''}]}),
];

const rollout = [
	codex.header(0, 'x1'),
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
];

/** Lines that are skipped, and so are spoken of by `check`. */
const bad = (lines) => `${jsonLines(lines)}{"type":"user","message":"${marker}\n${marker}\n`;

function planted() {
	const place = scratch();
	writeTranscripts(place, plant(transcripts));
	place.append(transcriptPath(), bad([{...s.prompt(12), message: marker}]));
	place.write(
		transcriptPath('s1', 'a1').replace('.jsonl', '.meta.json'),
		JSON.stringify(plant({agentType: 'Plan', worktreePath: ''})),
	);
	const waiting = {sessionId: 's1', status: 'waiting', waitingFor: '', updatedAt: minutes(39)};
	place.write('home/claude/sessions/1.json', JSON.stringify(plant({pid: process.pid, ...waiting})));
	place.write(codex.rolloutPath('x1'), plant(rollout));
	place.append(codex.rolloutPath('x1'), bad([codex.event(6, 'token_count', {info: marker})]));
	return place;
}

test('no private text is kept in the rows that the crew is made from', async () => {
	const rows = await rowsOf(await load(planted().at('home')));
	const kept = JSON.stringify(rows);
	for (const title of ['the session', 'a todo', 'a task', 'an errand', 'a step']) {
		expect(kept).toContain(`Title of ${title}`);
	}
	expect(kept).toContain(trail);
	expect(kept).not.toContain(marker);
});

const at = ['--at', stamp(40)];

test.each([
	[['snapshot', ...at], 0, /ada/],
	[['snapshot', '--json', ...at], 0, /Title of a todo/],
	[['status', ...at], 0, /stalled/],
	[['report', ...at], 0, /ada/],
	[['report', '--html', ...at], 0, /ada/],
	[['export', ...at], 0, /Title of an errand/],
	[['check'], 1, /not valid JSON/],
	[['check', '--json'], 1, /not valid JSON/],
])('no private text reaches %j', (args, exitStatus, sign) => {
	const place = planted();
	const {status, stdout, stderr} = run([...args, place.at('home')], {place});
	expect(status).toBe(exitStatus);
	expect(stdout).toMatch(sign);
	expect(stdout + stderr).not.toContain(marker);
	expect(stdout + stderr).not.toContain(trail);
});
