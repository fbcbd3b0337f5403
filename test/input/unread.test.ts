// Which sources count as unread.
import fs from 'node:fs';
import path from 'node:path';
import {gzipSync} from 'node:zlib';
import {expect, test} from 'vitest';
import {agents} from '../support/agents.js';
import {jsonAt, load} from '../support/crew.ts';
import {databasePath, OpenCodeDatabase} from '../support/opencode.js';
import {version1} from '../support/opencode-tables.js';
import {rolloutPath} from '../support/rollouts.js';
import {nudge} from '../support/rows.js';
import {jsonLines, scratch, useEnv} from '../support/scratch.ts';

function project() {
	const place = scratch();
	useEnv(place.env);
	place.write('shop/.git/HEAD', '');
	place.write('shop/.crew/events.jsonl', [nudge(0)]);
	return place;
}

const unreadIn = async (folder) => (await load(folder)).crew.unread;

async function unreadWithout(permissions, place, file, folder = place.at('shop')) {
	const {mode} = fs.statSync(file);
	const isRoot = process.geteuid() === 0;
	fs.chmodSync(place.folder, 0o755);
	fs.chmodSync(file, mode & ~permissions);
	// Root may read anything.
	if (isRoot) process.seteuid(65_534);
	try {
		return await unreadIn(folder);
	} finally {
		if (isRoot) process.seteuid(0);
		fs.chmodSync(file, mode);
	}
}

const denied = (file) => [{path: file, cause: 'permission denied'}];

test.each(Object.keys(agents))('%s: a forbidden or damaged transcript is unread', async (name) => {
	const place = project();
	const file = agents[name].begin(place, 'ownagent', place.at('shop'));
	expect(await unreadIn(place.at('shop'))).toEqual([]);
	for (const each of [file, path.dirname(file)])
		expect(await unreadWithout(0o777, place, each)).toEqual(denied(each));
	expect(await unreadWithout(0o111, place, path.dirname(file))).toEqual(denied(path.dirname(file)));

	const packed = gzipSync(fs.readFileSync(file));
	fs.rmSync(file);
	for (const [bytes, fault] of [
		[packed.subarray(0, 30), 'cut short'],
		[packed.subarray(0, -4), 'cut short'],
		[Buffer.from(packed).fill(255, 10), 'damaged'],
	]) {
		fs.writeFileSync(`${file}.gz`, bytes);
		expect(await unreadIn(place.at('shop'))).toEqual([
			{path: `${file}.gz`, cause: `the gzip data is ${fault}`},
		]);
	}
});

test('a forbidden folder counts where logs are kept, and not elsewhere in a project', async () => {
	const place = project();
	const harness = place.at('shop/.crew');
	expect(await unreadWithout(0o777, place, harness)).toEqual(denied(harness));
	place.write('shop/volumes/data', '');
	expect(await unreadWithout(0o777, place, place.at('shop/volumes'))).toEqual([]);
});

test('in a named folder, what cannot be read counts, and what is no log does not', async () => {
	const place = project();
	const log = place.write('logs/old/events.jsonl', [nudge(0)]);
	place.write('logs/package.json', '{"name": "shop"}');
	for (const each of [log, path.dirname(log)])
		expect(await unreadWithout(0o777, place, each, place.at('logs'))).toEqual(denied(each));
	const cut = place.write('logs/a.jsonl.gz', gzipSync(jsonLines([nudge(1)])).subarray(0, 20));
	const compressed = place.write('logs/b.jsonl.xz', '');
	expect((await unreadIn(place.at('logs'))).map((each) => each.path)).toEqual([cut, compressed]);
});

test('a file that is refused where a harness keeps its logs is unread', async () => {
	const place = project();
	const log = place.write('shop/.crew/events.jsonl', Buffer.from('\uFEFF{}\n', 'utf16le'));
	expect(await unreadIn(place.at('shop'))).toEqual([
		{path: log, cause: expect.stringContaining('UTF-8')},
	]);
});

test('a compressed rollout is unread, unless it also lies there unpacked', async () => {
	const place = project();
	const compressed = place.write(`${rolloutPath('x')}.zst`, '');
	expect(await unreadIn(place.at('shop'))).toMatchObject([{path: compressed}]);
	agents.codex.begin(place, 'x', place.at('shop'));
	expect(await unreadIn(place.at('shop'))).toEqual([]);
});

test('damage to one session in a database leaves the others', async () => {
	const database = new OpenCodeDatabase(scratch().at(databasePath), version1, 'delete');
	database.sqlite.exec('CREATE INDEX by_message ON part (message_id)');
	database.session(0, 'first').prompt(0, 'x'.repeat(20_000));
	database.session(1, 'second').prompt(1).answer(2);
	const bytes = fs.readFileSync(database.file);
	// A long text fills a chain of pages, each of which begins with the number of the next.
	const page = Math.floor(bytes.indexOf('x'.repeat(4092)) / 4096);
	fs.writeFileSync(database.file, bytes.fill(255, page * 4096, page * 4096 + 4));
	expect(jsonAt(await load(database.file))).toMatchObject({
		unread: [{cause: 'the database is damaged'}],
		tokens: {output: 10},
	});
});
