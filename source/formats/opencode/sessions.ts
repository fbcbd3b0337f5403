// Follows the wanted sessions in one layout's tables. After a change it reads only the sessions that
// have a new message or an open one. A session's own row does not tell: it changes only now and then.
import {epochMillisecondsOf, oneLineOf} from '../../parsing/fields.ts';
import type {Database, JsonObject, Scope, Sink} from '../../parsing/format.ts';
import {isInProject} from '../../parsing/search.ts';
import {textOf} from '../../parsing/validation.ts';
import {sum} from '../../store/collections.ts';
import {day} from '../../text/duration.ts';
import type {Thread, TrackingEvent} from '../../tracking/events.ts';
import {Conversation} from './conversation.ts';
import type {Layout} from './layout.ts';

const amongIds = 'id IN (SELECT value FROM json_each(?))';

export class Sessions {
	readonly #sink: Sink<TrackingEvent>;
	readonly #layout: Layout;
	readonly #isImported: (id: string) => boolean;
	/** Every session's row, wanted or not. */
	readonly #rows = new Map<string, JsonObject>();
	readonly #conversations = new Map<string, Conversation>();
	/** The scope and the last row of the messages' table, as of the last complete reading. */
	#last: {readonly scope: string; readonly row: JsonObject | undefined} | undefined;

	constructor(sink: Sink<TrackingEvent>, layout: Layout, isImported: (id: string) => boolean) {
		this.#sink = sink;
		this.#layout = layout;
		this.#isImported = isImported;
	}

	get messageCount(): number {
		return sum([...this.#conversations.values()].map(({count}) => count));
	}

	has(id: string): boolean {
		return this.#rows.has(id);
	}

	async catchUp(database: Database, scope: Scope): Promise<void> {
		const {messages} = this.#layout.tables;
		const sql = `SELECT rowid AS number, id FROM ${messages} ORDER BY rowid DESC LIMIT 1`;
		const [row] = await database.select(sql);
		const now = {scope: JSON.stringify(scope), row};
		const active = now.scope === this.#last?.scope ? await this.#withNews(database) : undefined;

		// A session that was left open long ago is looked at again only when it gets a new message.
		const recent = [...this.#conversations].filter(([, it]) => it.lastEventAt > Date.now() - day);
		const due = new Set(recent.flatMap(([id, {isOpen}]) => (isOpen ? id : [])));
		await this.#readTitles(database, new Map(recent));
		for (const {id, last_at} of await this.#readRows(database, active)) {
			if (Number(last_at) < scope.since) continue;
			const line = this.#lineOf(String(id));
			if (!isInProject(scope, textOf(line.at(-1)?.directory))) continue;
			for (const each of line) due.add(String(each.id));
		}
		for (const id of due) {
			if (!this.#isImported(id)) await this.#conversationOf(id).catchUp(database);
		}
		this.#last = now;
	}

	/** The sessions that have a new message. Nothing, if that cannot be told. */
	async #withNews(database: Database): Promise<unknown[] | undefined> {
		const last = this.#last?.row;
		const {messages} = this.#layout.tables;
		const sql = `SELECT id, session_id FROM ${messages} WHERE rowid >= ? ORDER BY rowid`;
		const [first, ...added] = last ? await database.select(sql, Number(last.number)) : [];
		// Once the last row is deleted, as by an undo, SQLite gives out its number again.
		if (!first || first.id !== last?.id) return undefined;
		return [...new Set(added.map(({session_id}) => session_id))];
	}

	/** With no ids, those of all sessions. */
	async #readRows(database: Database, ids: readonly unknown[] | undefined): Promise<JsonObject[]> {
		const {sessions, messages} = this.#layout.tables;
		const lastMessageAt = `SELECT max(time_created) FROM ${messages} WHERE session_id = this.id`;
		const sql = `
			SELECT id, parent_id, directory, title, permission, time_created,
				max(time_updated, ifnull((${lastMessageAt}), 0)) AS last_at
			FROM ${sessions} AS this`;
		const rows = await (ids
			? database.select(`${sql} WHERE ${amongIds}`, JSON.stringify(ids))
			: database.select(sql));
		for (const row of rows) {
			this.#rows.set(String(row.id), row);
			this.#conversations.get(String(row.id))?.rename(oneLineOf(row.title), Date.now());
		}
		return rows;
	}

	/** A new title changes nothing else in the database, not even a time. */
	async #readTitles(database: Database, of: ReadonlyMap<string, Conversation>): Promise<void> {
		const sql = `SELECT id, title FROM ${this.#layout.tables.sessions} WHERE ${amongIds}`;
		for (const {id, title} of await database.select(sql, JSON.stringify([...of.keys()]))) {
			of.get(String(id))?.rename(oneLineOf(title), Date.now());
		}
	}

	/** A session's row, and the rows of all above it. */
	#lineOf(id: string): JsonObject[] {
		const line: JsonObject[] = [];
		let row = this.#rows.get(id);
		while (row && !line.includes(row)) {
			line.push(row);
			row = this.#rows.get(String(row.parent_id));
		}
		return line;
	}

	#conversationOf(id: string): Conversation {
		const known = this.#conversations.get(id);
		if (known) return known;
		const [row = {}, parent] = this.#lineOf(id);
		const createdAt = epochMillisecondsOf(row.time_created);
		const thread = threadOf(row, parent, createdAt);
		const conversation = new Conversation(this.#sink, this.#layout, thread, createdAt ?? 0);
		conversation.rename(oneLineOf(row.title));
		this.#conversations.set(id, conversation);
		return conversation;
	}
}

function threadOf(row: JsonObject, parent: JsonObject | undefined, createdAt?: number): Thread {
	const [id, folder] = [String(row.id), textOf(row.directory)];
	const common = {program: 'opencode', folder};
	if (parent) return {...common, session: String(parent.id), subagent: {id, kind: 'agent'}};
	// `opencode run` in 1.x forbids its session to ask questions. Nor does a person drive a sub-agent.
	const isScripted = /"permission":"question"[^}]*"action":"deny"/.test(String(row.permission));
	return {...common, session: id, createdAt, isHeadless: isScripted || Boolean(row.parent_id)};
}
