import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {gzipSync} from 'node:zlib';
import {expect, test} from 'vitest';
import {disk} from '../../source/input/finding/disk.ts';
import {agents} from '../support/agents.js';
import {run, snapshot} from '../support/command.ts';
import {figures, jsonAt, load} from '../support/crew.ts';
import {nudge} from '../support/rows.js';
import {fixture, jsonLines, scratch} from '../support/scratch.ts';
import {followAtRest, stepThrough} from '../support/stepping.ts';

const nudges = (from, to) =>
	jsonLines(Array.from({length: to - from}, (_, index) => nudge(from + index)));
const countIn = (inputs) => jsonAt(inputs).nudges.total;

const samples = fs
	.readdirSync(fixture('.'), {recursive: true})
	.filter((name) => /\.jsonl?$/.test(name) && !name.endsWith('.meta.json'));

test.each(samples)('%s gives the same crew when it is compressed', async (name) => {
	const place = scratch();
	const now = Date.now();
	const bytes = fs.readFileSync(fixture(name));
	const crewOf = async (file, content) => {
		const inputs = await load(place.write(file, content));
		fs.rmSync(place.at(file));
		return JSON.stringify(jsonAt(inputs, inputs.crew.end(now)), null, 1).replaceAll('.gz', '');
	};
	expect(await crewOf(`${name}.gz`, gzipSync(bytes))).toEqual(await crewOf(name, bytes));
});

test.each(['logs/events.jsonl.2.gz', 'logs/events.jsonl-20261103.gz', '.crew/events.jsonl.2.gz'])(
	'%s is found in a folder, and rows that a plain copy also holds count once',
	async (name) => {
		const place = scratch();
		place.write(name, gzipSync(nudges(0, 5)));
		place.write(`${path.dirname(name)}/events.jsonl`, nudges(3, 8));
		expect(countIn(await load(place.folder))).toBe(8);
	},
);

function compress(file) {
	fs.writeFileSync(`${file}.gz`, gzipSync(fs.readFileSync(file)));
	return `${file}.gz`;
}

test.each(Object.keys(agents))('%s: a compressed session is found, and counts once', (name) => {
	const place = scratch();
	fs.mkdirSync(place.at('shop/.git'), {recursive: true});
	const files = [
		agents[name].begin(place, 'ownagent', place.at('shop')),
		agents[name].begin(place, 'neighbor', place.at('shop-admin')),
	];
	const crew = () => {
		const json = snapshot(['shop', '--since', 'all'], {place});
		return [json.agents.map(({id}) => id), json.nudges.total, json.tokens];
	};
	const plain = crew();
	expect(plain[0]).toHaveLength(1);
	files.forEach(compress);
	expect(crew()).toEqual(plain);
	for (const file of files) fs.rmSync(file);
	expect(crew()).toEqual(plain);
});

test.each([
	'demo/claude-code/a91c.jsonl',
	'gemini-cli/chats/session-2026-03-02T12-00-syntheti.jsonl',
])('%s brings its sub-agents when all are compressed', async (name) => {
	const place = scratch();
	fs.cpSync(path.dirname(fixture(name)), place.at('chats'), {recursive: true});
	const session = place.at(`chats/${path.basename(name)}`);
	const plain = await load(session);
	expect(plain.reports).toHaveLength(2);
	for (const file of plain.files.watched.keys()) {
		compress(file);
		fs.rmSync(file);
	}
	expect(figures(jsonAt(await load(`${session}.gz`)))).toEqual(figures(jsonAt(plain)));
});

test("a format that consults a long compressed file gets all of its lines, as for a fork's parent", () => {
	const lines = Array.from({length: 20_000}, () => randomUUID());
	const file = scratch().write('log.jsonl.gz', gzipSync(lines.join('\n')));
	expect([...disk.lines(file)]).toEqual(lines);
});

test('a pipe may bring several gzip files in a row', () => {
	const input = Buffer.concat([gzipSync(nudges(0, 3000)), gzipSync(nudges(3000, 3005))]);
	expect(snapshot(['-'], {input}).sources).toMatchObject([{rows: 3005, skipped: 0}]);
});

test('rows that were rotated and compressed between two looks are read', async () => {
	const place = scratch();
	const log = place.write('log.jsonl', nudges(0, 2));
	const {look} = await stepThrough(log);
	place.write('log.jsonl.1.gz', gzipSync(nudges(0, 4)));
	place.write('log.jsonl', nudges(4, 5));
	expect(countIn(await look())).toBe(5);
});

test('a file that is still being compressed is read again when it is whole', async () => {
	const place = scratch();
	const inputs = await followAtRest(place.folder);
	const packed = gzipSync(nudges(0, 500));
	place.write('log.jsonl.gz', packed.subarray(0, 1000));
	await expect.poll(() => inputs.reports[0]?.trouble).toMatch(/cut short/);
	place.append('log.jsonl.gz', packed.subarray(1000));
	await expect.poll(() => [countIn(inputs), inputs.reports[0].skipped]).toEqual([500, 0]);
});

const whole = gzipSync(nudges(0, 500));
const zeros = gzipSync(Buffer.alloc(2 ** 20));

test.each([
	['its end is missing', [whole.subarray(0, -8)], /line 501: the gzip data is cut short/],
	['its checksum is wrong', [whole.subarray(0, -8), Buffer.alloc(8)], /gzip data is damaged/],
	['more follows that is damaged', [whole, whole.subarray(0, 10), whole], /gzip data is damaged/],
	['it would unpack to 10 GB', [whole, ...Array(10_000).fill(zeros)], /over 250 times its size/],
])('good rows are kept where %s', (_, parts, trouble) => {
	const input = Buffer.concat(parts);
	for (const named of [scratch().write('log.jsonl.gz', input), '-']) {
		const [source] = snapshot([named], {input}).sources;
		expect(source).toMatchObject({skipped: 1, trouble: expect.stringMatching(trouble)});
		expect(source.rows).toBeGreaterThan(499);
	}
});

test.each([
	['a line break', '\n', null],
	['zeros', '\0'.repeat(512), null],
	['text', 'stray', 'stray bytes follow the gzip data'],
	['zeros and then text', '\0\0stray', 'stray bytes follow the gzip data'],
])('%s after the end of the gzip data costs no row', async (_, stray, cause) => {
	const place = scratch();
	const write = (name, text) =>
		place.write(name, Buffer.concat([gzipSync(text), Buffer.from(stray)]));
	for (const count of [3, 2000]) {
		const log = write('log.jsonl.gz', nudges(0, count).trimEnd());
		const {reports} = await load(log);
		expect(reports[0].rows).toBe(count);
		expect(reports[0].trouble?.replace(/^line \d+: /, '') ?? null).toBe(cause);
		expect([...disk.lines(write('log.jsonl.gz', nudges(0, count)))]).toHaveLength(count);
	}
	const record = write('record.json.gz', fs.readFileSync(fixture('crew-record/night.json')));
	expect((await load(record)).crew.isRecord).toBe(true);
});

test('a header may hold a name, a comment and extra fields', async () => {
	const header = Buffer.from('\x1f\x8b\x08\x1e\0\0\0\0\0\x03\x02\0\0\0name\0note\0..', 'latin1');
	const log = scratch().write('log.jsonl.gz', Buffer.concat([header, whole.subarray(10)]));
	expect((await load(log)).reports).toMatchObject([{rows: 500, trouble: undefined}]);
});

test.each([
	[
		'record.json.gz',
		gzipSync(fs.readFileSync(fixture('crew-record/night.json'))).subarray(0, -99),
		/cut short/,
	],
	['notes.txt.gz', gzipSync('a note\n'.repeat(1e6)), /no known format/],
	['opencode.db.gz', gzipSync(Buffer.from('SQLite format 3\0\xff', 'latin1')), /with gunzip/],
	['log.jsonl.zst', Buffer.from([0x28, 0xb5, 0x2f, 0xfd]), /another program than gzip/],
])('%s is refused with its cause', (name, content, cause) => {
	const {status, stderr} = run(['snapshot', scratch().write(name, content)]);
	expect([status, stderr]).toEqual([1, expect.stringMatching(cause)]);
});
