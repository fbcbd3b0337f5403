// Builds synthetic OpenCode databases, changing rows in place as the program does.
// Times are minutes, as in rows.js.
import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'libsql';
import {onTestFinished} from 'vitest';
import {minutes} from './rows.js';
import {marker} from './transcripts.js';

export const databasePath = 'home/.local/share/opencode/opencode.db';

const timeOf = (minute) => Math.round(minutes(minute));

export const usage = (input, output, {reasoning = 0, write = 0, read = 0, cost = 0} = {}) => ({
	cost,
	tokens: {input, output, reasoning, cache: {write, read}},
});

/** It stays open until the test ends, so its rows lie in the write-ahead log. */
export class OpenCodeDatabase {
	constructor(file, layout, journal = 'wal') {
		fs.mkdirSync(path.dirname(file), {recursive: true});
		this.file = file;
		this.layout = layout;
		this.sqlite = new Sqlite(file);
		onTestFinished(() => void this.sqlite.close());
		this.sqlite.exec(`PRAGMA journal_mode = ${journal}; PRAGMA synchronous = off;
			${layout.schema}
			CREATE TABLE IF NOT EXISTS credential (value);
			INSERT INTO credential VALUES ('${marker}')`);
	}

	session(minute, id = 's1', fields = {}) {
		this.put(this.layout.sessions, {
			id,
			directory: '/projects/shop',
			title: 'New session - 2026-03-02T12:00:00.000Z',
			time_created: timeOf(minute),
			time_updated: timeOf(minute),
			// The totals of a session are wrong for a fork, and must not be used.
			tokens_input: 999,
			...fields,
		});
		return new Session(this, id);
	}

	/** A row that is there already keeps its place in the table. */
	put(table, row) {
		const names = Object.keys(row);
		const sql = `INSERT INTO ${table} (${names}) VALUES (${names.map(() => '?')})
			ON CONFLICT (id) DO UPDATE SET ${names.map((name) => `${name} = excluded.${name}`)}`;
		this.sqlite.prepare(sql).run(Object.values(row));
	}
}

class Session {
	#count = 0;

	constructor(database, id) {
		this.database = database;
		this.layout = database.layout;
		this.id = id;
	}

	/** The id and the number of a new message. */
	next() {
		const seq = ++this.#count;
		return {id: `msg_${this.id}_${String(seq).padStart(6, '0')}`, seq};
	}

	write(rows) {
		for (const [table, {at, changedAt = at, data, ...columns}] of rows) {
			const times = {time_created: at, time_updated: changedAt};
			const row = {...columns, ...times, session_id: this.id, data: JSON.stringify(data)};
			this.database.put(table, row);
		}
		return this;
	}

	rename(title) {
		this.database.put(this.layout.sessions, {id: this.id, title});
	}

	prompt(minute, text = marker) {
		return this.write(this.layout.promptRows({...this.next(), at: timeOf(minute), text}));
	}

	/** A call to the model that has not ended. */
	reply(minute, fields) {
		return new Reply(this, {...this.next(), at: timeOf(minute), calls: [], ...fields});
	}

	/** A reply that ends the turn, well or with `error`: an HTTP status or 'aborted'. */
	answer(minute, fields) {
		return this.reply(minute).endTurn(minute, fields);
	}

	/** A reply with one call, which returns at once. */
	use(minute, tool, input, result) {
		const reply = this.reply(minute);
		reply.call(minute, tool, input).end(minute, result);
		reply.end(minute);
		return this;
	}
}

class Reply {
	constructor(session, fields) {
		this.session = session;
		this.fields = {};
		this.update(fields);
	}

	update(fields) {
		Object.assign(this.fields, fields);
		this.session.write(this.session.layout.replyRows(this.fields));
		return this;
	}

	call(minute, tool, input = {command: marker}) {
		const call = {id: `call${this.fields.calls.length}`, at: timeOf(minute), tool, input};
		const change = (fields) => {
			Object.assign(call, fields);
			this.update();
		};
		this.update({calls: [...this.fields.calls, call]});
		return {
			start: (at) => change({startedAt: timeOf(at)}),
			end: (at, result) => change({endedAt: timeOf(at), ...result}),
		};
	}

	retry(minute, status) {
		return this.update({retry: {at: timeOf(minute), status}});
	}

	end(minute, fields) {
		const finish = this.fields.calls.length > 0 ? 'tool-calls' : 'stop';
		const ended = {endedAt: timeOf(minute), finish, retry: undefined, usage: usage(1, 10)};
		return this.update({...ended, ...fields});
	}

	/** Returns the session. */
	endTurn(minute, fields = {}) {
		const {session} = this.end(minute, fields);
		const end = {...session.next(), at: timeOf(minute), error: fields.error};
		return session.write(session.layout.turnEndRows(end));
	}
}
