// Random Claude Code, Codex and DinoStack logs of one project, for property tests.
import fc from 'fast-check';
import {load} from './crew.ts';
import * as codex from './rollouts.js';
import {complete, start} from './rows.js';
import {scratch} from './scratch.ts';
import {transcript, transcriptPath} from './transcripts.js';

const s = transcript();
const statuses = ['pending', 'in_progress', 'completed'];
const models = ['opus', 'claude-opus-5-6', 'claude-sonnet-4-5'];
const into = (file) => (lines) => [lines].flat().map((line) => [file, line]);
const session = into(transcriptPath());
const rollout = into(codex.rolloutPath('x1'));
const events = into('shop/.agentic/events.jsonl');
const child = (n, lines) =>
	into(transcriptPath('s1', `a${n}`))(lines(transcript('s1', {agentId: `a${n}`})));

const steps = (who, t) =>
	[1, 2, 3].flatMap((n) => [
		who.text(t),
		who.call(t, `${t} ${n}`, 'Read'),
		who.result(t, `${t} ${n}`),
	]);

/** Each takes a time and a small number. Any order of them must be read without a fault. */
const moves = [
	(t) => session(s.prompt(t)),
	(t) => session(s.queued(t)),
	(t) => session(s.answer(t)),
	(t) => session(s.interrupt(t)),
	(t, n) => session(s.text(t, {id: `m${n}`, model: models[n], usage: [n, Math.round(t), 0, 0]})),
	(t, n) => session(s.command(t, ['exit', 'review', 'cost'][n])),
	(t, n) => session(s.call(t, `t${n}`, ['Deploy', 'Edit', 'AskUserQuestion'][n])),
	(t, n) => session({...s.text(t), isApiErrorMessage: true, error: n ? 'other' : 'rate_limit'}),
	(t, n) => session(s.system(t, 'turn_duration', {pendingBackgroundAgentCount: n})),
	(t, n) =>
		session(s.line(t, 'queue-operation', {operation: n ? 'enqueue' : 'remove', content: 'Go'})),
	(t, n) => session(s.result(t, `t${n}`)),
	(t, n) => session(s.failure(t, `t${n}`)),
	(t) => session(s.system(t, 'api_error')),
	(t) => session(steps(s, t)),
	(t) => session([s.prompt(t), ...steps(s, t), s.answer(t)]),
	(t, n) => child(n, (a) => steps(a, t)),
	(t) =>
		rollout(
			[1, 2, 3].flatMap((n) => [codex.call(t, `${t} ${n}`, 'shell'), codex.result(t, `${t} ${n}`)]),
		),
	(t, n) => session(s.todos(t, {A: statuses[n], [`B${n}`]: 'pending'})),
	(t, n) => session(s.spawn(t, `c${n}`)),
	(t, n) => session(s.returned(t, `c${n}`, `a${n}`)),
	(t, n) => session(s.returned(t, `c${n}`, `a${n}`, 'async_launched')),
	(t, n) => session(s.notified(t, `a${n}`)),
	(t, n) => child(n, (a) => a.brief(t, `c${n}`)),
	(t, n) => child(n, (a) => a.call(t, `u${n}`, ['Read', 'Bash', 'Deploy'][n])),
	(t, n) => child(n, (a) => a.text(t)),
	(t, n) => child(n, (a) => a.answer(t)),
	(t, n) => events(start(t, 'engineer', {task: `T-${n}`, tool_use_id: `c${n}`})),
	(t, n) => events(complete(t, 'engineer', {agent_id: `a${n}`, tokens: {output: 7}})),
	(t) => rollout(codex.prompt(t)),
	(t) => rollout(codex.answer(t)),
	(t) => rollout(codex.event(t, 'task_complete', {error: {codex_error_info: 'cyber_policy'}})),
	(t) => rollout(codex.event(t, 'item_completed', {item: {type: 'Plan'}})),
	(t, n) => rollout(codex.call(t, `c${n}`, 'shell')),
	(t, n) =>
		rollout([
			codex.count(t, [400 * n + 150, 0, 1], [Math.round(t), 0, 1]),
			codex.limits(t, [85 + 5 * n, 300 * Math.ceil(t / 300)]),
		]),
];

export const stories = fc
	.array(
		fc.tuple(
			fc.nat(moves.length - 1),
			fc.nat(2),
			fc.constantFrom(0.1, 0.1, 0.1, 0.75, 3, 20, 70, 1500),
		),
		{minLength: 5, maxLength: 40, size: 'max'},
	)
	.map((choices) => {
		let time = 0;
		return choices.map(([move, n, gap]) => {
			time += gap;
			return {time, lines: moves[move](time, n)};
		});
	});

export function begin() {
	const place = scratch();
	place.write(codex.rolloutPath('x1'), [codex.header(0, 'x1')]);
	const add = (story) => {
		for (const [file, line] of story.flatMap(({lines}) => lines)) place.append(file, [line]);
	};
	return {add, paths: [place.at('home'), place.write('shop/.agentic/events.jsonl', '')]};
}

export async function loadStory(story) {
	const {add, paths} = begin();
	add(story);
	return load(paths);
}
