import fc from 'fast-check';
import {expect, test} from 'vitest';
import {jsonAt, load} from '../../support/crew.js';
import * as codex from '../../support/rollouts.js';
import {complete, minutes, start} from '../../support/rows.js';
import {scratch} from '../../support/scratch.js';
import {stepThrough} from '../../support/stepping.js';
import {transcript, transcriptPath} from '../../support/transcripts.js';

const s = transcript();
const statuses = ['pending', 'in_progress', 'completed'];
const into = (file) => (lines) => [lines].flat().map((line) => [file, line]);
const session = into(transcriptPath());
const rollout = into(codex.rolloutPath('x1'));
const events = into('shop/.agentic/events.jsonl');
const child = (n, lines) =>
	into(transcriptPath('s1', `a${n}`))(lines(transcript('s1', {agentId: `a${n}`})));

/** Each takes a time and a small number. Any order of them must be read without a fault. */
const moves = [
	(t) => session(s.prompt(t)),
	(t) => session(s.queued(t)),
	(t) => session(s.answer(t)),
	(t) => session(s.interrupt(t)),
	(t, n) => session(s.text(t, {id: `m${n}`, usage: [n, Math.round(t), 0, 0]})),
	(t, n) => session(s.command(t, ['exit', 'review', 'cost'][n])),
	(t, n) => session(s.call(t, `t${n}`, ['Bash', 'Edit', 'AskUserQuestion'][n])),
	(t, n) => session(s.result(t, `t${n}`)),
	(t, n) => session(s.failure(t, `t${n}`)),
	(t) => session(s.system(t, 'api_error')),
	(t, n) => session(s.todos(t, {A: statuses[n], [`B${n}`]: 'pending'})),
	(t, n) => session(s.spawn(t, `c${n}`)),
	(t, n) => session(s.returned(t, `c${n}`, `a${n}`)),
	(t, n) => session(s.returned(t, `c${n}`, `a${n}`, 'async_launched')),
	(t, n) => session(s.notified(t, `a${n}`)),
	(t, n) => child(n, (a) => a.brief(t, `c${n}`)),
	(t, n) => child(n, (a) => a.call(t, `u${n}`, n ? 'Bash' : 'Read')),
	(t, n) => child(n, (a) => a.text(t)),
	(t, n) => child(n, (a) => a.answer(t)),
	(t, n) => events(start(t, 'engineer', {task: `T-${n}`, tool_use_id: `c${n}`})),
	(t, n) => events(complete(t, 'engineer', {agent_id: `a${n}`, tokens: {output: 7}})),
	(t) => rollout(codex.prompt(t)),
	(t) => rollout(codex.answer(t)),
	(t, n) => rollout(codex.call(t, `c${n}`, 'shell')),
	(t, n) => rollout(codex.count(t, [400 * n + 150, 0, 1], [Math.round(t), 0, 1])),
];

const stories = fc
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

function begin() {
	const place = scratch();
	place.write(codex.rolloutPath('x1'), [codex.header(0, 'x1')]);
	const add = (story) => {
		for (const [file, line] of story.flatMap(({lines}) => lines)) place.append(file, [line]);
	};
	return {add, paths: [place.at('home'), place.write('shop/.agentic/events.jsonl', '')]};
}

async function loadStory(story) {
	const {add, paths} = begin();
	add(story);
	return load(paths);
}

/** Less what names the scratch folder or counts the rows to come. */
function seen(inputs, minute) {
	const json = {...jsonAt(inputs, minutes(minute)), sources: undefined};
	return JSON.parse(JSON.stringify(json, (key, value) => (key === 'origin' ? undefined : value)));
}

const runs = {seed: 5, numRuns: Number(process.env.PROPERTY_RUNS ?? 60)};

test('logs cut at a time give the same snapshot as the whole logs at that time', () =>
	fc.assert(
		fc.asyncProperty(stories, fc.nat(), async (story, choice) => {
			const kept = 2 + (choice % (story.length - 2));
			const [whole, cut] = [await loadStory(story), await loadStory(story.slice(0, kept))];
			// With no row at all, a source has not yet said what it records.
			fc.pre(cut.crew.parts.length === whole.crew.parts.length);
			for (const time of [story[kept - 1].time, story[kept].time - 0.01]) {
				expect(seen(cut, time)).toEqual(seen(whole, time));
			}
		}),
		runs,
	));

test('logs that are followed as they grow end up as if read whole', () =>
	fc.assert(
		fc.asyncProperty(stories, async (story) => {
			const {add, paths} = begin();
			const {inputs, look} = await stepThrough(paths);
			for (const move of story) {
				add([move]);
				await look();
			}
			inputs.files.close();
			const whole = await loadStory(story);
			for (const later of [0, 20, 1439, 1441]) {
				const time = story.at(-1).time + later;
				expect(seen(inputs, time)).toEqual(seen(whole, time));
			}
		}),
		{...runs, numRuns: runs.numRuns / 3},
	));
