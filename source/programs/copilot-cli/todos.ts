// session.db holds the session's todos. The agent changes them with any SQL it likes, so the log
// cannot rebuild them.
import {oneLineOf} from '../../parsing/fields.ts';
import type {DatabaseKind} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {noDigest} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {ItemStatus, TrackingEvent} from '../../tracking/events.ts';
import {sessionAround} from './workspace.ts';

const statuses = new Map<unknown, ItemStatus>([
	['in_progress', 'in_progress'],
	['blocked', 'blocked'],
	['done', 'completed'],
]);

/** Other features create the file too, before it has any todos. */
const knownTables = ['todos', 'workflow_runs', 'factory_runs'];

export const todoDatabase: DatabaseKind<TrackingEvent> = {
	shape: 'database',
	replaced: true,
	fileName: /^session\.db$/,
	recognises: (tables) => knownTables.some((name) => tables.has(name)),
	open(sink, tables, disk) {
		const {file} = sink;
		const {thread} = sessionAround(file, disk);
		return async (database) => {
			if (!tables.has('todos')) return;
			// A todo's own id is made of its title's words, so it goes by its number.
			const sql = 'SELECT rowid AS number, title, status, updated_at FROM todos ORDER BY rowid';
			let count = 0;
			for (const todo of await database.select(sql)) {
				const [task, at] = [String(todo.number), timeOf(textOf(todo.updated_at) ?? '')];
				if (!Number.isFinite(at)) {
					sink.skip('"updated_at" is not a time', `todos row ${task}`);
					continue;
				}
				const [title, status] = [oneLineOf(todo.title), statuses.get(todo.status) ?? 'pending'];
				sink.add({
					at,
					file,
					line: 0,
					thread,
					id: noDigest,
					action: {type: 'task', task, title, status},
				});
				sink.countItems(++count);
			}
		};
	},
};
