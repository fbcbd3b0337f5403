// Follows the wanted sessions in one layout's tables. After a change it reads only the sessions that
// have a new or an unfinished message. A session's own row is not updated for every message.

import type {Scope} from '../../parsing/discovery.ts';
import {epochMillisecondsOf, oneLineOf} from '../../parsing/fields.ts';
import type {Database, JsonObject, Sink} from '../../parsing/format.ts';
import {isInProject} from '../../parsing/search.ts';
import {textOf} from '../../parsing/validation.ts';
import {sum} from '../../store/numbers.ts';
import {day} from '../../text/duration.ts';
import {DamageError} from '../../text/user-error.ts';
import type {Thread, TrackingEvent} from '../../tracking/events.ts';
import {Conversation} from './conversation.ts';
import type {Layout} from './layout.ts';
import type {Variant} from './variant.ts';

const amongIds = 'id IN (SELECT value FROM json_each(?))';

export class Sessions {
	readonly #sink: Sink<TrackingEvent>;
	readonly #variant: Variant;
	readonly #layout: Layout;
	readonly #isImported: (id: string) => boolean;
	/** Every session's row, wanted or not. */
	readonly #rows = new Map<string, JsonObject>();
	readonly #conversations = new Map<string, Conversation>();
	/** What the last complete reading covered. */
	#lastReading: {readonly scope: string; readonly lastMessage: JsonObject | undefined} | undefined;

	constructor(
		sink: Sink<TrackingEvent>,
		variant: Variant,
		layout: Layout,
		isImported: (id: string) => boolean,
	) {
		this.#sink = sink;
		this.#variant = variant;
		this.#layout = layout;
		this.#isImported = isImported;
	}

	get messageCount(): number {
		return sum([...this.#conversations].map(([id, {count}]) => (this.#isImported(id) ? 0 : count)));
	}

	has(id: string): boolean {
		return this.#rows.has(id);
	}

	async catchUp(database: Database, scope: Scope): Promise<void> {
		const {messages} = this.#layout.tables;
		const sql = `SELECT rowid AS number, id FROM ${messages} ORDER BY rowid DESC LIMIT 1`;
		const [lastMessage] = await database.select(sql);
		const isSameScope = JSON.stringify(scope) === this.#lastReading?.scope;
		const changed = isSameScope ? await this.#idsWithNewMessages(database) : undefined;

		await this.#readTitles(database);
		const rows = await this.#readRows(database, changed);
		const unfinished = [...this.#conversations].flatMap(([id, {isUnfinished}]) =>
			isUnfinished ? id : [],
		);
		let damage: DamageError | undefined;
		for (const id of new Set([
			...unfinished,
			...rows.flatMap((row) => this.#idsWanted(row, scope)),
		])) {
			try {
				if (!this.#isImported(id)) await this.#conversationOf(id).catchUp(database);
			} catch (error) {
				// The other sessions may lie in pages that are sound.
				if (!(error instanceof DamageError)) throw error;
				damage = error;
			}
		}
		if (damage) throw damage;
		this.#lastReading = {scope: JSON.stringify(scope), lastMessage};
	}

	/** A sub-agent belongs to the project of its topmost session, and is read with its ancestors. */
	#idsWanted(row: JsonObject, scope: Scope): string[] {
		if (Number(row.last_at) < scope.since && !scope.open?.includes(String(row.id))) return [];
		const rows = this.#withAncestors(String(row.id));
		return isInProject(scope, textOf(rows.at(-1)?.directory)) ? rows.map(({id}) => String(id)) : [];
	}

	/** Returns nothing if that cannot be told. */
	async #idsWithNewMessages(database: Database): Promise<unknown[] | undefined> {
		const last = this.#lastReading?.lastMessage;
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

	/** Renaming updates no timestamp, so the titles of the last day's sessions are read again. */
	async #readTitles(database: Database): Promise<void> {
		const recent = [...this.#conversations].filter(([, it]) => it.lastEventAt > Date.now() - day);
		const ids = JSON.stringify(recent.map(([id]) => id));
		const sql = `SELECT id, title FROM ${this.#layout.tables.sessions} WHERE ${amongIds}`;
		for (const {id, title} of await database.select(sql, ids)) {
			this.#conversations.get(String(id))?.rename(oneLineOf(title), Date.now());
		}
	}

	/** A session's row, then its parent's, and so on. */
	#withAncestors(id: string): JsonObject[] {
		const rows: JsonObject[] = [];
		let row = this.#rows.get(id);
		while (row && !rows.includes(row)) {
			rows.push(row);
			row = this.#rows.get(String(row.parent_id));
		}
		return rows;
	}

	#conversationOf(id: string): Conversation {
		const known = this.#conversations.get(id);
		if (known) return known;
		const [row = {}, parent] = this.#withAncestors(id);
		const createdAt = epochMillisecondsOf(row.time_created);
		const thread = threadOf(this.#variant.name, row, parent, createdAt);
		const conversation = new Conversation(
			this.#sink,
			this.#variant,
			this.#layout,
			thread,
			createdAt ?? 0,
		);
		conversation.rename(oneLineOf(row.title));
		this.#conversations.set(id, conversation);
		return conversation;
	}
}

function threadOf(
	program: string,
	row: JsonObject,
	parent: JsonObject | undefined,
	createdAt?: number,
): Thread {
	const [id, folder] = [String(row.id), textOf(row.directory)];
	const common = {program, folder};
	if (parent) return {...common, session: String(parent.id), subagent: {id, kind: 'agent'}};
	// `opencode run` in 1.x forbids its session to ask questions.
	const isScripted = /"permission":"question"[^}]*"action":"deny"/.test(String(row.permission));
	const hasLostParent = Boolean(row.parent_id);
	return {...common, session: id, createdAt, isHeadless: isScripted || hasLostParent};
}
