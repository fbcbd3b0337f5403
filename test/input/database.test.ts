import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import Sqlite from 'libsql';
import {expect, onTestFinished, test} from 'vitest';
import {Follower} from '../../source/input/following/follower.ts';
import {formats} from '../../source/input/formats.ts';
import {Inputs} from '../../source/input/inputs.ts';
import {scratch} from '../support/scratch.ts';

/** A format of one table, whose rows only have to arrive. */
const notes = (replaced) => ({
	name: 'notes',
	kinds: [
		{
			shape: 'database',
			replaced,
			fileName: /^notes\.db$/,
			recognises: (tables) => tables.has('note'),
			open(sink) {
				let last = 0;
				return async (database) => {
					const sql = 'SELECT id, text FROM note WHERE id > ? ORDER BY id';
					for (const {id, text} of await database.select(sql, last)) {
						sink.add({at: id, file: sink.file, line: 0, text});
						last = id;
						sink.countItems(id);
					}
				};
			},
		},
	],
	createReader: () => ({read() {}}),
});

function create(file, journal = 'wal') {
	const writer = new Sqlite(file);
	onTestFinished(() => void writer.close());
	writer.exec(`PRAGMA journal_mode = ${journal}; CREATE TABLE note (id INTEGER PRIMARY KEY, text);
		INSERT INTO note (text) VALUES ('one')`);
	return writer;
}

async function open(paths, {replaced = false, live = true} = {}) {
	const request = {paths: [paths].flat(), formats: [...formats, notes(replaced)], all: false, live};
	const inputs = new Inputs(request, {}, -Infinity);
	onTestFinished(() => inputs.files.close());
	await inputs.load();
	return inputs;
}

const texts = ({files}) =>
	files.sources.flatMap(({journal}) =>
		Array.from({length: journal.length}, (_, index) => journal.rowAt(index).text),
	);

test('a commit to the write-ahead log is followed well before the next sweep', async () => {
	const file = scratch().at('notes.db');
	const writer = create(file);
	const inputs = await open(file);
	const follower = new Follower(inputs, () => {});
	await follower.start(false);
	onTestFinished(() => follower.stop());
	await expect.poll(() => [...inputs.files.databases.values()][0].isUnsettled).toBe(false);
	const [source] = inputs.files.sources;
	writer.exec("INSERT INTO note (text) VALUES ('two')");
	await expect.poll(() => texts(inputs), {timeout: 3000}).toEqual(['one', 'two']);
	expect(inputs.files.sources[0]).toBe(source);
});

test('reading changes neither the database nor its log', async () => {
	const file = scratch().at('odd ?#% name');
	create(file);
	const bytes = () => [file, `${file}-wal`].map((each) => fs.readFileSync(each));
	const before = bytes();
	expect(texts(await open(file, {live: false}))).toEqual(['one']);
	expect(bytes()).toEqual(before);
});

/** A program that closes the database as it exits. */
const writerArguments = (file, sql) => [
	'-e',
	`const writer = new (require('libsql'))(process.argv[1]);
	writer.exec(process.argv[2]);
	writer.close();`,
	file,
	sql,
];

test.each([false, true])(
	'a writer that exits leaves all of its rows in the main file (replaced: %s)',
	async (replaced) => {
		const place = scratch();
		const write = (sql) =>
			execFileSync(process.execPath, writerArguments(place.at('notes.db'), sql));
		write('PRAGMA journal_mode = wal; CREATE TABLE note (id INTEGER PRIMARY KEY, text)');
		const inputs = await open(place.at('notes.db'), {replaced});
		write("INSERT INTO note (text) VALUES ('newest')");
		const backup = place.write('backup/notes.db', fs.readFileSync(place.at('notes.db')));
		expect(texts(await open(backup))).toEqual(['newest']);
		await inputs.refresh(undefined, false);
		expect(texts(inputs)).toEqual(['newest']);
	},
);

test('a replaced kind, or any after a migration, is read afresh', async () => {
	const file = scratch().at('notes.db');
	const writer = create(file);
	const both = [await open(file, {replaced: true}), await open(file)];
	const afterwards = async (sql) => {
		writer.exec(sql);
		for (const inputs of both) await inputs.refresh(undefined, false);
		return both.map(texts);
	};
	expect(await afterwards("UPDATE note SET text = 'new'")).toEqual([['new'], ['one']]);
	expect(await afterwards('ALTER TABLE note ADD COLUMN more')).toEqual([['new'], ['new']]);
});

test('a lock, another layout and damage each leave the last good rows and name the cause', async () => {
	const file = scratch().at('notes.db');
	const writer = create(file, 'delete');
	const inputs = await open(file, {replaced: true});
	const now = async () => {
		await inputs.refresh(undefined, false);
		return [texts(inputs), inputs.reports[0].trouble];
	};
	writer.exec("INSERT INTO note (text) VALUES ('two'); BEGIN EXCLUSIVE");
	expect(await now()).toEqual([['one'], 'the database is locked']);
	writer.exec('COMMIT');
	expect(await now()).toEqual([['one', 'two'], undefined]);
	writer.exec('ALTER TABLE note DROP COLUMN text');
	expect(await now()).toEqual([
		['one', 'two'],
		'the database has an unknown layout (no such column: text)',
	]);
	fs.writeFileSync(file, 'x'.repeat(8192));
	expect(await now()).toEqual([['one', 'two'], 'the database is damaged']);
});

test('a text that is not UTF-8 is read all the same', async () => {
	const file = scratch().at('notes.db');
	create(file).exec("INSERT INTO note (text) VALUES (CAST(x'ff41' AS TEXT)), (''), ('é')");
	expect(texts(await open(file))).toEqual(['one', '\uFFFDA', '', 'é']);
});

test('in a named folder, only a database with a known name is opened', async () => {
	const place = scratch();
	create(place.at('notes.db'));
	create(place.at('other.db'));
	const inputs = await open(place.folder);
	expect(inputs.reports.map(({path}) => path)).toEqual([place.at('notes.db')]);
});

test('a closed database in a folder that cannot be written names the cause', async () => {
	const place = scratch();
	create(place.at('live.db')).exec('PRAGMA wal_checkpoint(TRUNCATE)');
	const file = place.write('kept/notes.db', fs.readFileSync(place.at('live.db')));
	const isRoot = process.geteuid() === 0;
	fs.chmodSync(place.at('.'), 0o755);
	fs.chmodSync(place.at('kept'), 0o555);
	// Root may write anywhere.
	if (isRoot) process.seteuid(65_534);
	try {
		const {reports} = await open(file);
		expect(JSON.stringify(reports)).toContain('needs to write its -shm file beside it');
	} finally {
		if (isRoot) process.seteuid(0);
		fs.chmodSync(place.at('kept'), 0o755);
	}
});
