// A live screen may stay open for weeks, so it lets go of what leaves its window.
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {gzipSync} from 'node:zlib';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {formats} from '../../source/input/formats.ts';
import {jsonAt, load} from '../support/crew.ts';
import {databasePath, OpenCodeDatabase} from '../support/opencode.js';
import {version1} from '../support/opencode-tables.js';
import * as codex from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {ago, codexFinished, finished, machine} from '../support/running.ts';
import {useEnv} from '../support/scratch.ts';
import {hasFlock} from '../support/stand-ins.js';
import {claudeTelemetry, requestsOf} from '../support/telemetry.js';

const day = 24 * 3_600_000;

/** Does what a Follower does, but only when told to, and under a clock that the test moves. */
async function screenOf({place}, {paths = [], program, ...options}) {
	useEnv({...place.env, XDG_DATA_HOME: place.at('home/.local/share')});
	const inputs = await load(paths, {
		live: true,
		all: paths.length === 0,
		formats: formats.filter(({name}) => !program || name === program),
		since: Date.now() - day,
		cacheFolder: place.at('cache'),
		...options,
	});
	onTestFinished(() => {
		inputs.processes.stop();
		inputs.files.close();
		vi.useRealTimers();
	});
	return {
		inputs,
		passDays: (count) => vi.useFakeTimers({toFake: ['Date'], now: Date.now() + count * day}),
		async showDays(count) {
			inputs.window.moveTo(Date.now() - count * day);
			await inputs.followWindow();
			await inputs.refresh(undefined, false);
			while (inputs.trackingDueAt < Infinity) {
				await sleep(Math.max(0, inputs.trackingDueAt - performance.now()));
				await inputs.refresh([], false);
			}
		},
	};
}

const idsIn = ({sessions}) => sessions.map(({id}) => id);

function figuresOf(inputs, at) {
	const {agents, tokens, nudges, work} = jsonAt(inputs, at);
	return {agents, tokens, nudges, work};
}

/** The file system does not go by the test's clock. */
function touch(file) {
	fs.utimesSync(file, new Date(), new Date());
}

/** Each writes a session with one turn, and returns a function that adds another. */
const sessions = {
	'claude-code'(m) {
		const write = () => touch(m.claude('s1', finished));
		write();
		return write;
	},
	codex(m) {
		const turn = (id, total) => [
			...codex.prompt(ago(5), id),
			codex.count(ago(4.5), [1, 0, 10], [total, 0, 10 * total]),
			...codex.answer(ago(4)),
		];
		const file = m.codex('s1', () => turn('first', 1), {name: 'Invoices', lock: false});
		return () => touch(m.place.append(path.relative(m.place.folder, file), turn('second', 2)));
	},
	opencode(m) {
		const database = new OpenCodeDatabase(m.place.at(databasePath), version1);
		const fields = {directory: m.cwd, title: 'Invoices'};
		const session = database.session(ago(6), 's1', fields).prompt(ago(5)).answer(ago(4));
		return () => {
			session.prompt(ago(5)).answer(ago(4));
			database.put(version1.sessions, {id: 's1', time_updated: Date.now()});
			touch(database.file);
		};
	},
};

describe.each(Object.keys(sessions))('a session of %s that has left the window', (program) => {
	async function left() {
		const m = machine();
		const resume = sessions[program](m);
		const screen = await screenOf(m, {program});
		const at = Date.now();
		const before = figuresOf(screen.inputs, at);
		expect(before.tokens.output).toBe(10);
		screen.passDays(2);
		await screen.showDays(1);
		expect(idsIn(screen.inputs)).toEqual([]);
		return {...screen, m, resume, at, before};
	}

	test('comes back as it was in a wider window, and leaves again', async () => {
		const {inputs, showDays, at, before} = await left();
		expect(inputs.window.moveTo(Date.now() - 7 * day)).toBe(true);
		await showDays(7);
		expect(figuresOf(inputs, at)).toEqual(before);
		await showDays(1);
		expect(idsIn(inputs)).toEqual([]);
	});

	test('comes back with its history and its name when it is resumed', async () => {
		const {inputs, showDays, resume, before} = await left();
		resume();
		await showDays(1);
		expect(jsonAt(inputs)).toMatchObject({
			agents: [{id: 's1', name: before.agents[0].name}],
			tokens: {output: 20},
		});
	});
});

test('the files and the folders of a session that has left are no longer watched', async () => {
	const m = machine();
	m.claude('s1', (s) => [s.prompt(ago(5)), s.spawn(ago(4), 'c1')]);
	const child = m.claude('s1', (s) => [s.brief(ago(4), 'c1')], {agentId: 'a1'});
	const {inputs, passDays, showDays} = await screenOf(m, {program: 'claude-code'});
	const watched = () => [
		inputs.files.watched.size,
		inputs.files.sources.length,
		inputs.discovery.folders.has(path.dirname(child)),
	];
	expect(watched()).toEqual([2, 2, true]);
	passDays(2);
	await showDays(1);
	expect(watched()).toEqual([0, 0, false]);
});

test('a short window keeps the last day, since a session in it may still be waiting', async () => {
	const m = machine();
	m.claude('s1', finished);
	const {inputs, passDays, showDays} = await screenOf(m, {program: 'claude-code'});
	passDays(0.5);
	await showDays(0.01);
	expect(idsIn(inputs)).toEqual(['s1']);
});

describe('a silent session stays for as long as its process', () => {
	test('in Claude Code', async () => {
		const m = machine();
		m.claude('open', finished);
		m.claude('closed', finished);
		const pidFile = m.pidFile(m.start('claude'), 'open', 'idle');
		const options = {program: 'claude-code', withProcesses: true};
		const {inputs, passDays, showDays} = await screenOf(m, options);
		passDays(2);
		await showDays(1);
		expect(idsIn(inputs)).toEqual(['open']);
		fs.rmSync(pidFile);
		await inputs.processes.look();
		await inputs.refresh([], false);
		passDays(2);
		await showDays(1);
		expect(idsIn(inputs)).toEqual([]);
	});

	test.runIf(hasFlock)('in Codex, with its name', async () => {
		const m = machine();
		m.codex('open', codexFinished, {name: 'Invoices'});
		m.codex('closed', codexFinished);
		m.start('codex', m.cwd, {holds: 'open'});
		await m.shows({open: 'your_turn', closed: 'idle'});
		const {inputs, passDays, showDays} = await screenOf(m, {program: 'codex', withProcesses: true});
		passDays(2);
		await showDays(1);
		expect(idsIn(inputs)).toEqual(['open']);
		expect(jsonAt(inputs).agents).toMatchObject([{name: 'Invoices'}]);
	});

	test('in OpenCode', async () => {
		const m = machine();
		m.start('opencode');
		const database = new OpenCodeDatabase(m.place.at(databasePath), version1);
		database.session(ago(0), 'open', {directory: m.cwd}).prompt(ago(0)).answer(ago(0));
		const options = {program: 'opencode', withProcesses: true};
		const {inputs, passDays, showDays} = await screenOf(m, options);
		passDays(2);
		await showDays(1);
		expect(idsIn(inputs)).toEqual(['open']);
	});
});

test('telemetry’s old turns and sessions are let go, and come back in a wider window', async () => {
	const m = machine();
	const origin = Date.now() - 5 * day;
	const turn = (id, days) => {
		const s = claudeTelemetry(id, {origin});
		const at = (days * day) / 1000;
		return [s.prompt(at), s.response(at + 1), s.stop(at + 1, 'end_turn'), s.end(at + 2)];
	};
	const records = [turn('old', 0), ...[0, 1, 2, 3, 4.5].map((days) => turn('long', days))];
	const paths = [m.place.write('telemetry.jsonl', requestsOf(records.flat()))];
	const {inputs, showDays} = await screenOf(m, {paths});
	const at = Date.now();
	const lastDay = () => jsonAt(inputs, at, {since: at - day}).tokens;
	const [all, recent] = [figuresOf(inputs, at), lastDay()];
	expect(all.tokens.output).toBe(30);

	await showDays(1);
	expect([idsIn(inputs), lastDay()]).toEqual([['long'], recent]);
	// The last turn to begin before the window may reach into it.
	expect(jsonAt(inputs, at).tokens.output).toBe(10);

	expect(inputs.window.moveTo(at - 7 * day)).toBe(true);
	await inputs.followWindow();
	await inputs.refresh(undefined, false);
	// The records that were kept are read a second time, and must not count twice meanwhile.
	expect(jsonAt(inputs, at).tokens).toEqual(all.tokens);
	await showDays(7);
	expect(figuresOf(inputs, at)).toEqual(all);
});

test('telemetry from a compressed file comes back in a wider window', async () => {
	const m = machine();
	const s = claudeTelemetry('old', {origin: Date.now() - 5 * day});
	const text = requestsOf([s.prompt(0), s.response(1), s.end(2)])
		.map((each) => `${JSON.stringify(each)}\n`)
		.join('');
	const paths = [m.place.write('telemetry.jsonl.gz', gzipSync(text))];
	const {inputs, showDays} = await screenOf(m, {paths});
	expect(idsIn(inputs)).toEqual(['old']);
	await showDays(1);
	await showDays(7);
	expect(idsIn(inputs)).toEqual(['old']);
});

test('a deleted file of one session does not keep another from being read again', async () => {
	const m = machine();
	const start = Math.floor(ago(30));
	const story = (s) => [s.prompt(start), s.answer(start + 10)];
	for (const id of ['bereft', 'whole']) m.claude(id, story);
	const child = m.claude('bereft', (s) => [s.brief(start + 1, 'c1')], {agentId: 'a1'});
	const {inputs, showDays} = await screenOf(m, {program: 'claude-code'});
	fs.rmSync(child);
	for (const id of ['bereft', 'whole']) m.claude(id, (s) => [s.text(start + 2)]);
	await showDays(1);
	expect(jsonAt(inputs, minutes(start + 3), {agents: ['whole']}).tokens.output).toBe(10);
});
