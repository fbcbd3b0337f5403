// What the history adds when logs are deleted, cut back or read only in part.
import fs from 'node:fs';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {seeded} from '../support/arbitraries.ts';
import * as copilot from '../support/copilot.js';
import {databasePath, OpenCodeDatabase, usage} from '../support/opencode.js';
import {layouts} from '../support/opencode-tables.js';
import * as pi from '../support/pi-sessions.js';
import * as codex from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {stories} from '../support/session-stories.ts';
import {transcript, transcriptPath, writeTranscripts} from '../support/transcripts.js';
import {visitedMachine} from '../support/visits.ts';

const day = 24 * 60;
const s = transcript();
const a = transcript('s1', {agentId: 'a1'});
const groupings = ['day', 'model', 'agent', 'sprint', 'project'];

/** All that a snapshot says, but for its sources and the text that is not kept. */
function keptPartOf({sources, ...snapshot}) {
	const open = snapshot.work.open.map((item) => ({...item, title: null}));
	const agents = snapshot.agents.map(({title, ...agent}) =>
		agent.parent ? agent : {...agent, title},
	);
	return {...snapshot, agents, work: {...snapshot.work, open}};
}

function tell(m, story) {
	m.remove('home', 'history');
	m.place.write(codex.rolloutPath('x1'), [codex.header(0, 'x1')]);
	for (const [file, line] of story.flatMap(({lines}) => lines))
		if (file.startsWith('home/')) m.place.append(file, [line]);
}

test('a session gives the same snapshots and totals once its transcript is gone', async () => {
	const m = visitedMachine();
	await fc.assert(
		fc.asyncProperty(stories, async (story) => {
			tell(m, story);
			const now = story.at(-1).time + 2 * day;
			const before = await m.visit(now);
			m.remove('home');
			const after = await m.visit(now);
			expect(after.inputs.historyTrouble).toBeUndefined();
			for (const minute of [
				...story.filter((_, n) => n % 3 === 0).map(({time}) => time + 0.5),
				now,
			])
				expect(keptPartOf(after.json(minute))).toEqual(keptPartOf(before.json(minute)));
			// The first of these fills the cache, and the second reads it.
			for (const _ of [1, 2]) {
				const condensed = await m.visit(now, {needs: 'totals'});
				for (const by of groupings) expect(condensed.totals(by)).toEqual(before.totals(by));
			}
		}),
		seeded(20),
	);
});

test('reading a log as it grows leaves the same totals as reading it once', async () => {
	const m = visitedMachine();
	await fc.assert(
		fc.asyncProperty(stories, fc.nat(), async (story, cut) => {
			const early = story.slice(0, 1 + (cut % story.length));
			const now = story.at(-1).time + 2 * day;
			tell(m, early);
			await m.visit(early.at(-1).time + 0.05, {needs: 'present'});
			for (const [file, line] of story.slice(early.length).flatMap(({lines}) => lines))
				if (file.startsWith('home/')) m.place.append(file, [line]);
			const {total} = await m.visit(now, {history: undefined});
			expect((await m.visit(now)).total).toEqual(total);
			m.remove('home');
			expect((await m.visit(now)).total).toEqual(total);
		}),
		seeded(20),
	);
});

test('prices and stall limits are those of the reading, and not of the run that kept it', async () => {
	const m = visitedMachine();
	const lines = [
		s.prompt(0),
		s.thinking(0.5),
		s.answer(5.5, {model: 'house-1', usage: [0, 2e6, 0, 0]}),
	];
	writeTranscripts(m.place, lines);
	const first = await m.visit(10, {
		rules: {stallAfter: 10_000, prices: {opus: {input: 9, output: 9}}},
	});
	expect(first.json(10).stalls.total).toBe(2);
	m.remove('home');
	const prices = {'house-1': {input: 1, output: 3}, opus: {input: 0, output: 0}};
	const plain = await m.visit(10, {rules: {prices}});
	expect([plain.total.cost.usd, plain.json(10).stalls.total]).toEqual([6, 0]);
	expect((await m.visit(10, {rules: {stallAfter: 120_000}})).json(10).stalls.total).toBe(1);
	for (const output of [3, 5]) {
		const rules = {prices: {...prices, 'house-1': {input: 1, output}}};
		expect((await m.visit(10, {rules, needs: 'totals'})).total.cost.usd).toBe(2 * output);
	}
});

test('two kept sessions still collide at a file, which is no longer named', async () => {
	const m = visitedMachine();
	const edit = (who, at) => [
		who.prompt(0),
		who.call(at, 'e', 'Edit', {file_path: '/projects/shop/cart.ts'}),
		who.result(at, 'e'),
		who.answer(5),
	];
	writeTranscripts(m.place, [...edit(s, 1), ...edit(transcript('s2'), 2)]);
	await m.visit(10);
	m.remove('home');
	expect((await m.visit(10)).incidents).toMatchObject([
		{
			kind: 'edit_collision',
			note: {evidence: 'changed a file 1m after another session at work did'},
		},
	]);
});

describe('a session that is read in part', () => {
	const withSubagent = [
		[s.prompt(0), s.spawn(1, 'c1'), a.brief(1, 'c1'), a.thinking(5), a.answer(10)],
		[s.returned(10, 'c1', 'a1'), s.answer(11)],
	].flat();
	const resumed = [s.prompt(3 * day), s.answer(3 * day + 2)];

	test.each([
		['too old to be opened', (file) => fs.utimesSync(file, 0, minutes(10) / 1000)],
		['deleted', (file) => fs.rmSync(file)],
	])('keeps a sub-agent whose file is %s', async (_, hide) => {
		const m = visitedMachine();
		writeTranscripts(m.place, withSubagent);
		await m.visit(20);
		writeTranscripts(m.place, resumed);
		const whole = await m.visit(3 * day + 5, {history: undefined});
		hide(m.place.at(transcriptPath('s1', 'a1')));
		await m.visit(3 * day + 5, {since: minutes(2 * day), needs: 'present'});
		expect((await m.visit(3 * day + 5)).totals()).toEqual(whole.totals());
		m.remove('home');
		expect((await m.visit(3 * day + 5)).totals()).toEqual(whole.totals());
	});

	test('keeps its end when the file that had that is deleted', async () => {
		const m = visitedMachine();
		const begun = [s.prompt(0), s.answer(1)];
		const s2 = transcript('s2');
		const copy = begun.map((line) => ({...line, sessionId: 's2'}));
		const moved = s.line(2, 'continued-in', {continuedInSessionId: 's2'});
		writeTranscripts(m.place, [...begun, moved, ...copy, s2.prompt(3), s2.answer(9)]);
		const whole = await m.visit(20);
		m.remove(transcriptPath('s2'));
		expect((await m.visit(30)).total).toEqual(whole.total);
	});

	test.each(['parent', 'child'])(
		'counts a pi sub-agent once without the %s’s file',
		async (gone) => {
			const m = visitedMachine();
			const spent = {usage: pi.usage(5, 500)};
			const results = [{messages: [{role: 'assistant', ...spent}]}];
			const parent = pi.sessionPath();
			const files = {parent, child: parent.replace('.jsonl', '/r1/run-0/session.jsonl')};
			m.place.write(files.parent, [
				pi.header(0),
				pi.prompt(0),
				pi.call(1, 'c1', 'subagent', {agent: 'scout'}),
				pi.result(5, 'c1', 'subagent', {details: {runId: 'r1', results}}),
				pi.reply(6),
			]);
			m.place.write(files.child, [pi.header(1, 'own'), pi.prompt(1), pi.reply(4, 'stop', spent)]);
			const whole = await m.visit(20);
			m.remove(files[gone]);
			expect((await m.visit(20.5)).totals()).toEqual(whole.totals());
		},
	);

	test('keeps its own part when only its sub-agent’s file is left', async () => {
		const m = visitedMachine();
		writeTranscripts(m.place, withSubagent);
		const whole = await m.visit(20);
		m.remove(transcriptPath());
		expect((await m.visit(20)).totals()).toEqual(whole.totals());
	});

	test('counts once when it has moved to another id, and its first file is gone', async () => {
		const m = visitedMachine();
		const moved = s.line(12, 'continued-in', {continuedInSessionId: 's2'});
		const s2 = transcript('s2');
		const copy = withSubagent
			.filter(({agentId}) => !agentId)
			.map((line) => ({...line, sessionId: 's2'}));
		writeTranscripts(m.place, [...withSubagent, moved, ...copy, s2.prompt(13), s2.answer(14)]);
		const {total} = await m.visit(20);
		m.remove(transcriptPath(), transcriptPath('s1', 'a1'));
		expect((await m.visit(20)).total.tokens).toEqual(total.tokens);
		m.remove('home');
		expect((await m.visit(20)).total.tokens).toEqual(total.tokens);
	});
});

test('a fork’s copy counts once, whichever transcripts are gone', async () => {
	const m = visitedMachine();
	const begun = [s.prompt(0), s.answer(1)];
	const fork = transcript('f');
	const copy = begun.map((line) => ({...line, sessionId: 'f'}));
	writeTranscripts(m.place, [
		...begun,
		s.prompt(2),
		s.answer(3),
		...copy,
		fork.prompt(5),
		fork.answer(6),
	]);
	const whole = await m.visit(3 * day);
	expect(whole.total.tokens[1]).toBe(30);
	for (const file of [transcriptPath(), transcriptPath('f')]) {
		m.remove(file);
		for (const needs of [undefined, 'totals'])
			expect((await m.visit(3 * day, {needs})).totals()).toEqual(whole.totals());
	}
});

describe('money stays spent', () => {
	const dollar = 1e11;
	const turn = (minute, fields) => [
		copilot.prompt(minute),
		copilot.usage(minute + 0.5, [1000, 100], fields),
		copilot.answer(minute + 0.5),
	];
	const exit = (minute, dollars) =>
		copilot.line(minute, 'session.shutdown', {totalNanoAiu: dollars * dollar});

	/** Copilot CLI puts a shorter file in the log's place, and works out its totals from that. */
	async function afterRewind(kept, cut, next) {
		const m = visitedMachine();
		const lines = [copilot.start(0), ...kept];
		const file = copilot.writeSession(m.place, [...lines, ...cut]);
		await m.visit(10);
		fs.rmSync(file);
		copilot.writeSession(m.place, lines);
		const justAfter = (await m.visit(11)).total;
		copilot.writeSession(m.place, next);
		const atLast = (await m.visit(20)).total;
		m.remove('home');
		expect((await m.visit(20)).total).toEqual(atLast);
		return [justAfter, atLast].map(({tokens, cost}) => [tokens[1], cost.usd]);
	}

	test('after /rewind, where each call has its bill', async () => {
		const billed = (minute, dollars) =>
			turn(minute, {copilotUsage: {totalNanoAiu: dollars * dollar}});
		expect(await afterRewind(billed(1, 1), billed(2, 2), [billed(12, 4), exit(13, 5)])).toEqual([
			[200, 3],
			[300, 7],
		]);
	});

	test('after /rewind past an exit, where only totals are billed', async () => {
		expect(await afterRewind(turn(1), [turn(2), exit(3, 2)], [turn(12), exit(13, 2)])).toEqual([
			[200, 2],
			[300, 3],
		]);
	});

	test('after /rewind past an exit, where only that has tokens', async () => {
		const reply = (minute) => [
			copilot.prompt(minute),
			copilot.answer(minute + 0.5, {outputTokens: 100}),
		];
		const figures = await afterRewind(
			reply(1),
			[reply(2), copilot.shutdown(3, [2000, 200])],
			[reply(12), copilot.shutdown(13, [2000, 200])],
		);
		expect(figures.map(([output]) => output)).toEqual([200, 300]);
	});

	test.each(layouts)('after an undo in OpenCode $name', async (layout) => {
		const m = visitedMachine();
		const database = new OpenCodeDatabase(m.place.at(databasePath), layout);
		const costing = (cost) => ({usage: usage(1, 10, {cost})});
		const session = database.session(0).prompt(0).answer(1, costing(1));
		session.prompt(2).answer(3, costing(2));
		await m.visit(5);
		database.sqlite.exec(`DELETE FROM ${layout.messages} WHERE time_created >= ${minutes(2)}`);
		session.prompt(6).answer(7, costing(4));
		expect((await m.visit(10, {history: undefined})).total.cost.usd).toBe(5);
		for (const _ of [1, 2]) expect((await m.visit(10)).total.cost.usd).toBe(7);
	});
});

describe('a kept session shows', () => {
	async function kept() {
		const m = visitedMachine();
		writeTranscripts(m.place, [s.prompt(0), s.answer(1)]);
		await m.visit(5);
		m.remove('home');
		return async (options, minute = 5) => (await m.visit(minute, options)).json(2).agents.length;
	}

	test('only while its agent’s folder and format are searched', async () => {
		const count = await kept();
		expect(await count()).toBe(1);
		expect(await count({formats: []})).toBe(0);
		expect(await count({all: false})).toBe(0);
		process.env.CLAUDE_CONFIG_DIR += '-other';
		expect(await count()).toBe(0);
	});

	test('when its transcript has been emptied, or its agent’s folder moved and linked back', async () => {
		const m = visitedMachine();
		writeTranscripts(m.place, [s.prompt(0), s.answer(1)]);
		const {total} = await m.visit(5);
		m.place.write(transcriptPath(), '');
		fs.renameSync(m.place.at('home/claude'), m.place.at('dotfiles'));
		fs.symlinkSync(m.place.at('dotfiles'), m.place.at('home/claude'));
		expect((await m.visit(5)).total).toEqual(total);
	});

	test('only inside the window', async () => {
		expect(await (await kept())({since: minutes(3)})).toBe(0);
	});
});

describe('what a program has deleted is on record', () => {
	async function undeletedFrom(days) {
		const m = visitedMachine();
		for (const each of days) {
			const own = transcript(`s${each}`);
			m.remove('home');
			writeTranscripts(m.place, [own.prompt(each * day), own.answer(each * day + 1)]);
			await m.visit(each * day + 5, {since: minutes((each - 20) * day)});
		}
		const {inputs} = await m.visit(days.at(-1) * day + 5);
		return Math.round((inputs.undeletedFrom - minutes(0)) / 60_000 / day);
	}

	test('as far back as searches reach with no gap', async () => {
		expect(await undeletedFrom([0, 20, 40, 60])).toBe(-20);
	});

	test('and not for having one old session', async () => {
		expect(await undeletedFrom([0, 60])).toBe(30);
	});
});

test('a session that is resumed months later is still one', async () => {
	const m = visitedMachine();
	writeTranscripts(m.place, [s.prompt(0), s.answer(1)]);
	await m.visit(5);
	writeTranscripts(m.place, [s.prompt(100 * day), s.answer(100 * day + 1)]);
	await m.visit(100 * day + 5, {since: minutes(99 * day), needs: 'present'});
	const filesIn = (month) => fs.readdirSync(`${m.history.folder}/${month}`).length;
	expect([filesIn('2026-03'), filesIn('2026-06')]).toEqual([0, 1]);
});

test('a session is removed once it is older than history.keep, and one that old is not added', async () => {
	const m = visitedMachine();
	const s2 = transcript('s2');
	writeTranscripts(m.place, [s.prompt(0), s.answer(1), s2.prompt(5 * day), s2.answer(5 * day)]);
	await m.visit(6 * day);
	const history = {...m.history, keepFor: 3 * day * 60_000};
	await m.visit(6 * day, {history});
	await m.visit(6 * day, {history});
	m.remove('home');
	expect((await m.visit(6 * day)).totals().rows.map(({key}) => key)).toEqual(['s2']);
});
