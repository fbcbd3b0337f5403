// Whatever goes wrong, nothing that was kept is lost, nothing counts twice, and the cause is named.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {HistoryStore} from '../../source/history/history-store.ts';
import {seeded} from '../support/arbitraries.ts';
import {output, run} from '../support/command.ts';
import {historyPath, keptPaths, unzip, zip} from '../support/kept-files.ts';
import {
	crewWithNews,
	rememberingMachine,
	rowsOf,
	turn,
	withFault,
} from '../support/remembered-crew.ts';

const draftsIn = (place) => keptPaths(place).filter((file) => !file.endsWith('.json.gz'));

/** Each session has the tokens that it had before the write or after it, and has lost no time. */
function expectNoLoss({before, after, remembered}, when) {
	const json = remembered();
	const [old, kept, whole] = [before, json, after].map(rowsOf);
	expect(json.unread, when).toEqual([]);
	expect(Object.keys(whole), when).toEqual(expect.arrayContaining(Object.keys(kept)));
	for (const id of Object.keys(whole)) {
		const allowed = [old[id]?.output_tokens, whole[id].output_tokens];
		expect(allowed, `${id}, ${when}`).toContain(kept[id]?.output_tokens);
	}
	for (const id of Object.keys(old))
		for (const time of ['working_s', 'waiting_s'])
			expect(kept[id][time], `${id}, ${when}`).toBeGreaterThanOrEqual(old[id][time]);
}

describe('a kill', () => {
	test('at any step of a write loses nothing, and the next command gives the right answer', () => {
		const m = crewWithNews();
		const {place} = m;
		let step = 1;
		for (; run(m.statsArgs, {place, env: withFault(`kill:${step}`)}).signal; step++) {
			expectNoLoss(m, `killed at step ${step}`);
			// With a draft, the whole files are those of the step before.
			if (draftsIn(place).length === 0) expect(m.stats(), `after step ${step}`).toEqual(m.after);
			m.restore();
		}
		// There are several files to write, of three steps each, and others to remove.
		expect(step).toBeGreaterThan(12);
		expect(m.remembered()).toEqual(m.after);
	}, 90_000);

	test('between a session’s two files does not draw out a wait that was seen to be over', () => {
		const m = crewWithNews();
		// By then the small file says that the process is idle, and the timeline still ends in the wait.
		expect(run(m.statsArgs, {place: m.place, env: withFault('kill:4')}).signal).toBe('SIGKILL');
		// It asked 29 minutes before the end, and its process has been idle for the last 4.
		expect(rowsOf(m.remembered()).asked.waiting_s).toBeLessThanOrEqual(25 * 60);
	});

	test('leaves half a file, which is removed once no writer can still be at it', () => {
		const m = rememberingMachine();
		const {place} = m;
		m.claude('s1', turn(m.end - 9, 1));
		const expected = m.stats(['--no-history']);
		expect(run(m.statsArgs, {place, env: withFault('kill:3')}).signal).toBe('SIGKILL');
		const [draft] = draftsIn(place);
		expect(m.stats()).toEqual(expected);
		expect(draftsIn(place)).toEqual([draft]);
		const yesterday = new Date(Date.now() - 86_400_000);
		fs.utimesSync(draft, yesterday, yesterday);
		m.stats();
		expect(draftsIn(place)).toEqual([]);
		expect(m.remembered()).toEqual(expected);
	});
});

describe('a full disk', () => {
	const notice = /^crew-top: cannot add to the history \(.*history: no space left\); .*\n$/;
	const fullFrom = (step, place) =>
		withFault(`full:${step}`, {FULL_WHILE: place.write('full', '')});

	test('is named once, changes no answer, and the news is kept when there is room', () => {
		const m = crewWithNews();
		const {place} = m;
		// It fills up at the start, in the middle and at the end of one file or another.
		for (const step of [1, 2, 6, 13]) {
			m.restore();
			const {status, stdout, stderr} = run(m.statsArgs, {place, env: fullFrom(step, place)});
			expect([status, stderr], `full at step ${step}`).toEqual([0, expect.stringMatching(notice)]);
			expect(JSON.parse(stdout)).toEqual(m.after);
			expect(draftsIn(place)).toEqual([]);
			expectNoLoss(m, `full at step ${step}`);
		}
		m.stats();
		expect(m.remembered()).toEqual(m.after);
	});

	test('is named on the screen, which keeps what it saw once there is room', async () => {
		const m = crewWithNews();
		const terminal = m.screen([], {env: fullFrom(2, m.place)});
		await terminal.shows(/Cannot save the history; S says why/);
		terminal.type('S');
		await terminal.shows(/no\s+space\s+left/);
		fs.rmSync(m.place.at('full'));
		terminal.child.kill('SIGTERM');
		await terminal.exited();
		expect(m.remembered()).toEqual(m.after);
	});

	test('does not stop `history forget`, which is how room is made', () => {
		const m = crewWithNews();
		const {place} = m;
		const env = fullFrom(1, place);
		const {status, stdout, stderr} = run(['history', 'forget', '--agent', 'gone'], {place, env});
		expect(Object.keys(rowsOf(m.remembered()))).toEqual(['asked']);
		expect([status, stdout + stderr]).toEqual([0, expect.stringMatching(/^Forgot 1 session/)]);
	});
});

const edited = (change) => (bytes) => {
	const content = JSON.parse(zlib.gunzipSync(bytes).toString());
	change(content);
	return zip(content);
};
const flipped = (bytes, at, mask = 0xff) => bytes.map((byte, n) => (n === at ? byte ^ mask : byte));
const newer = edited((content) => Object.assign(content, {schema_version: 'crew-top.history.v2'}));
const cutShort = (bytes) => bytes.subarray(0, bytes.length / 2);
const ragged = edited(({timeline}) => timeline.episodes.usage.line.push(1));

/** Writes the spoiled bytes over the file, and returns a check that they are still there. */
function spoil(file, change) {
	const bytes = Buffer.from(change(fs.readFileSync(file)));
	fs.writeFileSync(file, bytes);
	return () => expect(fs.readFileSync(file), file).toEqual(bytes);
}

/** These sessions are kept, and their transcripts are still there. */
function keptSessions(ids) {
	const m = rememberingMachine();
	const transcripts = ids.map((id, n) => m.claude(id, turn(m.end - 60 + n, 2 ** n)));
	const expected = m.stats(['--no-history']);
	m.stats();
	const files = Object.fromEntries(ids.map((id) => [id, m.timelineFileOf(id)]));
	const removeTranscripts = () => {
		for (const file of transcripts) fs.rmSync(file);
	};
	return Object.assign(m, {expected, files, removeTranscripts});
}

const causesIn = ({unread}) => Object.fromEntries(unread.map(({path, cause}) => [path, cause]));

describe('a file that cannot be read', () => {
	const damaged = /^damaged \(.+\); remove it/;
	const spoilers = {
		short: [cutShort, damaged],
		flipped: [(bytes) => flipped(bytes, 100), damaged],
		empty: [() => '', damaged],
		text: [() => zlib.gzipSync('not JSON'), damaged],
		nothing: [() => zip(null), damaged],
		list: [() => zip([]), damaged],
		mistyped: [edited(({timeline}) => Object.assign(timeline, {agents: 'many'})), damaged],
		ragged: [ragged, /^damaged \(its columns do not fit together\)/],
		newer: [newer, /newer crew-top, as crew-top\.history\.v2; upgrade/],
	};

	function spoiledInEveryWay() {
		const m = keptSessions(['whole', ...Object.keys(spoilers)]);
		const ways = Object.entries(spoilers).map(([id, way]) => [m.files[id], ...way]);
		const checks = ways.map(([file, change]) => spoil(file, change));
		return Object.assign(m, {
			causes: Object.fromEntries(
				ways.map(([file, , cause]) => [file, expect.stringMatching(cause)]),
			),
			expectUntouched() {
				for (const check of checks) check();
			},
		});
	}

	test('is named, makes the sums lower bounds, and takes no other session with it', () => {
		const m = spoiledInEveryWay();
		m.removeTranscripts();
		const json = m.stats();
		expect(causesIn(json)).toEqual(m.causes);
		const {whole} = rowsOf(m.expected);
		expect(json.rows).toEqual([
			{...whole, label: 'main', lower_bound: true, cost_lower_bound: true},
		]);
		const gate = run(['incidents', '--fail-on', 'stall', ...m.view], {place: m.place});
		expect(gate.status).toBe(1);
		expect(gate.stdout.replaceAll('\n', '')).toContain(m.files.newer);
		m.expectUntouched();
	});

	test('is named by `history`', () => {
		const m = spoiledInEveryWay();
		const json = JSON.parse(output(['history', '--json'], {place: m.place}));
		expect([json.sessions, causesIn(json)]).toEqual([1, m.causes]);
	});

	test('is left as it is when its session goes on, grows too old, or is forgotten', () => {
		const m = spoiledInEveryWay();
		const {place} = m;
		for (const id of Object.keys(m.files)) m.claude(id, turn(m.end - 9, 5000));
		const tokensIn = ({rows}) => rows.map((row) => [row.key, row.output_tokens, row.working_s]);
		const expected = tokensIn(m.stats(['--no-history']));
		expect(tokensIn(m.stats())).toEqual(expected);
		expect(tokensIn(m.remembered())).toEqual(expected);
		m.expectUntouched();

		expect(run(['history', 'forget', '--project', 'shop'], {place}).status).toBe(0);
		m.expectUntouched();

		// With a negative time to keep them for, every file is too old.
		new HistoryStore({folder: place.at(historyPath), keepFor: -1e9}).tidy();
		m.expectUntouched();
	});

	test.each([
		['damaged', cutShort],
		['newer', newer],
	])('and is %s does not stop its session from being kept again', (_, change) => {
		const m = keptSessions(['s1']);
		const expectUntouched = spoil(m.files.s1, change);
		m.stats();
		expectUntouched();
		m.removeTranscripts();
		m.claude('other', turn(m.end - 9, 0));
		expect(m.stats().total.output_tokens).toBe(m.expected.total.output_tokens);
	});

	test('is named if it has a version and nothing else', () => {
		const m = keptSessions(['whole', 'hollow']);
		spoil(m.files.hollow, () => zip({schema_version: 'crew-top.history.v1'}));
		m.removeTranscripts();
		expect(Object.keys(causesIn(m.stats()))).toEqual([m.files.hollow]);
	});

	test('is the cause of exit status 1 if there is nothing else to read', () => {
		const m = keptSessions(['s1']);
		spoil(m.files.s1, newer);
		m.removeTranscripts();
		const {status, stderr} = run(m.statsArgs, {place: m.place});
		expect([status, stderr]).toEqual([1, expect.stringContaining(`${m.files.s1}: written by a`)]);
	});

	test('is named on the screen, whether it holds folders or what a process did', async () => {
		const m = crewWithNews();
		const files = keptPaths(m.place).filter((file) => {
			const {session, timeline} = unzip(file);
			return !timeline && session?.id !== 'gone';
		});
		const checks = files.map((file) => spoil(file, cutShort));
		const terminal = m.screen([], {size: [200, 40]});
		await terminal.shows(/2 files not read/);
		terminal.type('S');
		for (const file of files) await terminal.shows(path.basename(file));
		terminal.child.kill('SIGTERM');
		await terminal.exited();
		for (const check of checks) check();
		expect(m.remembered().total.output_tokens).toBe(m.after.total.output_tokens);
	});

	test('gives all of its session or is named, wherever it is cut or changed', () => {
		const m = keptSessions(['s1']);
		const file = m.files.s1;
		const bytes = fs.readFileSync(file);
		const read = () => {
			const {sessions, files} = new HistoryStore({folder: path.dirname(file), keepFor: Infinity});
			const [key] = sessions.keysSince(0);
			return {record: sessions.read(key), unread: [...files.unread.keys()]};
		};
		const whole = read();
		expect(whole.record.reading.timeline.id).toBe('s1');
		// The file's length differs from run to run, so a place in it is chosen as a share.
		const place = fc.nat(9999).map((share) => Math.floor((share / 10_000) * bytes.length));
		const damages = fc.oneof(
			place.map((at) => bytes.subarray(0, at)),
			fc.tuple(place, fc.integer({min: 1, max: 255})).map((flip) => flipped(bytes, ...flip)),
		);
		fc.assert(
			fc.property(damages, (damage) => {
				fs.writeFileSync(file, damage);
				// Some bytes of a gzip file, such as its date, mean nothing.
				expect([whole, {record: undefined, unread: [file]}]).toContainEqual(read());
			}),
			seeded(300),
		);
	});
});

// Permissions do not stop root, so here the folder is a file, in which nobody can make anything.
describe('a home that cannot be written', () => {
	function setUp() {
		const m = rememberingMachine();
		m.claude('s1', turn(m.end - 9, 1));
		return {m, place: m.place, env: {HOME: m.place.write('read-only', '')}};
	}

	test('is named once, and changes no answer and no exit status', () => {
		const {m, place, env} = setUp();
		m.claude('s2', turn(m.end - 5, 2));
		const {status, stdout, stderr} = run([...m.statsArgs, '--no-cache'], {place, env});
		expect(stderr).toMatch(
			/^crew-top: cannot add to the history \(.*read-only: not a folder\); set XDG_STATE_HOME.*\n$/,
		);
		const without = output([...m.statsArgs, '--no-cache', '--no-history'], {place, env});
		expect([status, stdout]).toEqual([0, without]);
		expect(run(['status', '--tmux', '--all'], {place, env})).toMatchObject({status: 0, stderr: ''});
		expect(output(['history'], {place, env})).toMatch(/Off +.*read-only: not a folder/);
	});

	test('is named on the screen', async () => {
		const {m, env} = setUp();
		const terminal = m.screen([], {env});
		await terminal.shows(/Cannot save dismissals or the history or the cache; S says why/);
		terminal.type('S');
		await terminal.shows(/cannot add to the history/);
	});

	test('still gives what it has kept', () => {
		const m = crewWithNews();
		const {place} = m;
		const contents = () => keptPaths(place).map((file) => [file, fs.readFileSync(file)]);
		const kept = contents();
		const {status, stdout, stderr} = run(m.statsArgs, {place, env: withFault('read-only')});
		expect(stderr).toMatch(/^crew-top: cannot add to the history \(.*is read-only\).*\n$/);
		expect([status, JSON.parse(stdout), contents()]).toEqual([0, m.after, kept]);
		const forget = run(['history', 'forget', '--everything'], {place, env: withFault('read-only')});
		expect([forget.status, forget.stderr]).toEqual([1, expect.stringMatching(/is read-only\n$/)]);
	});
});

test('deleting the cache changes no answer', () => {
	const m = crewWithNews();
	const {place} = m;
	const commands = [m.statsArgs, ['incidents', '--json', ...m.view], ['snapshot', ...m.view]];
	m.stats();
	for (const args of commands) {
		const cached = output(args, {place});
		// It throws if there is no cache.
		fs.rmSync(place.at('home/.cache/crew-top'), {recursive: true});
		expect(output(args, {place})).toBe(cached);
	}
});

test('a history that was deleted is written again, though the cache has its sessions', () => {
	const m = keptSessions(['s1', 's2']);
	fs.rmSync(m.place.at(historyPath), {recursive: true});
	expect(m.stats()).toEqual(m.expected);
	expect(m.remembered()).toEqual(m.expected);
});
