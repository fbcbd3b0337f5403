// In 1.x a message's texts and tool calls are rows of their own, and no row marks a turn's end.
import {epochMillisecondsOf, fieldsOf, parseFields} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {groupBy} from '../../store/maps.ts';
import {
	type Content,
	type Data,
	failureOf,
	type Layout,
	messageOf,
	pageSize,
	type Reply,
	type TurnEnd,
	timesOf,
} from './layout.ts';
import {digestOfBrief, refusalIn, type ToolCall} from './tools.ts';

const selectMessages = `
	SELECT id, time_created AS position, data,
		(SELECT version FROM session WHERE id = this.session_id) AS version,
		(SELECT min(time_created) FROM message
			WHERE session_id = this.session_id AND time_created > this.time_created) AS next_at
	FROM message AS this WHERE session_id = ? AND (time_created, id) > (?, ?)
	ORDER BY time_created, id LIMIT ${pageSize}`;

const selectParts = `
	SELECT id, message_id, time_created, time_updated, data FROM part
	WHERE message_id IN (SELECT value FROM json_each(?)) ORDER BY message_id, id`;

/**
 * A command's row gets metadata as it starts, and only the table of changes says when that was. A fork
 * may add metadata while `bash` still waits, so for that tool the field `output` is the surer sign.
 */
const selectCommandStarts = `
	SELECT data ->> '$.part.callID' AS id, ifnull(
		min(data ->> '$.time') FILTER (
			WHERE data ->> '$.part.tool' = 'bash' AND data -> '$.part.state.metadata.output' NOTNULL),
		min(data ->> '$.time')) AS at
	FROM event
	WHERE aggregate_id = ? AND type = 'message.part.updated.1'
		AND CASE WHEN instr(data, '"running"') AND json_valid(data)
			THEN data ->> '$.part.state.status' = 'running' AND data -> '$.part.state.metadata' NOTNULL END
	GROUP BY 1`;

const selectEventColumns = `
	SELECT name FROM pragma_table_info('event') WHERE name IN ('aggregate_id', 'type', 'data')`;

/** A part's `data`, with its row beside it. */
type Part = JsonObject & {readonly row: JsonObject};

export const version1: Layout = {
	tables: {sessions: 'session', messages: 'message', parts: 'part'},
	async messages(database, session, after) {
		const rows = await database.select(selectMessages, session, ...after);
		if (rows.length === 0) return [];
		// The parts are read second, so that those of a completed message are final.
		const partRows = await database.select(selectParts, JSON.stringify(rows.map(({id}) => id)));
		const byMessage = groupBy(partRows, ({message_id}) => message_id);
		return rows.map((row) => {
			const parts = (byMessage.get(row.id) ?? []).map((it) => ({...parseFields(it.data), row: it}));
			return messageOf(row, (data) => {
				if (data.role === 'user') return promptOf(data, parts);
				return data.role === 'assistant' ? replyOf(data, parts, row) : {type: 'other'};
			});
		});
	},
	async commandStarts(database, session) {
		const hasEvents = (await database.select(selectEventColumns)).length === 3;
		const rows = hasEvents ? await database.select(selectCommandStarts, session) : [];
		return new Map(rows.map(({id, at}) => [id, epochMillisecondsOf(at)]));
	},
};

/**
 * Not every `user` message is the person's. The program writes `synthetic` texts and requests to
 * compact, and a plug-in writes `ignored` notices.
 */
function promptOf({time}: Data, parts: readonly Part[]): Content {
	const own = parts.filter(
		({type, synthetic, ignored}) => type !== 'compaction' && !synthetic && !ignored,
	);
	if (own.length === 0) return {type: 'blank'};
	return {type: 'prompt', at: time.created, text: digestOfBrief(own[0]?.text ?? own[0]?.prompt)};
}

/** `next_at` is when the session's next message was created. */
function replyOf(
	data: Data,
	parts: readonly Part[],
	{next_at: nextAt, version}: JsonObject,
): Reply {
	const {time, finish, error, summary} = data;
	// A command that the person runs with `!` is a reply too, but has no step of the model's.
	const isFromModel = parts.some(({type}) => type === 'step-start');
	const calls = parts.filter(({type}) => type === 'tool').flatMap((it) => callOf(it, isFromModel));
	const completedAt = time.completed ?? undefined;
	const isPromptQueued = (epochMillisecondsOf(nextAt) ?? Infinity) <= (completedAt ?? 0);
	return {
		type: 'reply',
		at: time.created,
		completedAt,
		model: textOf(data.modelID),
		effort: textOf(data.variant),
		usage: data,
		mayIncludeReasoning: isBefore('1.3.16', String(version)),
		isCompaction: summary === true,
		writtenAt: timesOf(parts.map(({type, row}) => type !== 'step-finish' && row.time_created)),
		calls,
		end: endOf(data, calls),
		mayGoOn: !error && (isPromptQueued || summary === true || !finish || finish === 'unknown'),
	};
}

/** A preview build calls itself 0.0.0, whatever its age. */
const isBefore = (release: string, version: string): boolean =>
	!version.startsWith('0.0.0') && version.localeCompare(release, 'en', {numeric: true}) < 0;

function endOf({finish, error}: Data, calls: readonly ToolCall[]): TurnEnd | undefined {
	const {name, data} = fieldsOf(error);
	if (name === 'MessageAbortedError') return {ending: 'interrupted'};
	if (error) return failureOf(fieldsOf(data).statusCode, name);
	if (calls.some(({refusal}) => refusal === 'person')) return {ending: 'interrupted'};
	// Some providers say `stop` although they have asked for a tool.
	return finish === 'tool-calls' || (finish && calls.length > 0) ? undefined : {ending: 'finished'};
}

/** A call has no time while the model is still writing it. */
function callOf({tool, callID, state, row}: Part, isFromModel: boolean): ToolCall | [] {
	const {status, input, metadata, error, time} = fieldsOf(state);
	const at = epochMillisecondsOf(fieldsOf(time).start);
	if (at === undefined) return [];
	// A call that is cut off gets the field `interrupted`, even if it was still at its prompt.
	const {interrupted, ...own} = fieldsOf(metadata);
	const hasStarted = interrupted ? Object.keys(own).length > 0 : Boolean(metadata);
	return {
		id: textOf(callID) ?? String(row.id),
		tool: textOf(tool) ?? 'tool',
		input: fieldsOf(input),
		metadata: fieldsOf(metadata),
		at,
		seenRunningAt: hasStarted || !isFromModel ? epochMillisecondsOf(row.time_updated) : undefined,
		endedAt: epochMillisecondsOf(fieldsOf(time).end),
		hasFailed: status === 'error',
		refusal: refusalIn(error),
	};
}
