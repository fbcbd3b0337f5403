// How OpenCode 1.x and 2.x store a message. opencode.js builds synthetic databases from these.
// A reply is `{id, at, endedAt, finish, error, retry, calls, usage}`, with times in milliseconds.
import {marker} from './transcripts.js';

const sessionColumns = `id TEXT PRIMARY KEY, parent_id, directory, title, permission, version,
	time_created INTEGER, time_updated INTEGER, tokens_input`;
const rowColumns = 'id TEXT PRIMARY KEY, session_id, time_created, time_updated, data';

const statusOf = ({endedAt, error}) => (error ? 'error' : endedAt ? 'completed' : 'running');

function errorOfVersion1(error) {
	if (error === 'aborted') return {name: 'MessageAbortedError', data: {message: 'Aborted'}};
	return error && {name: 'APIError', data: {message: marker, statusCode: error}};
}

export const version1 = {
	name: '1.x',
	sessions: 'session',
	messages: 'message',
	// 1.x has an empty table with the name of one of 2.x's.
	schema: `
		CREATE TABLE session (${sessionColumns});
		CREATE TABLE message (${rowColumns});
		CREATE TABLE part (${rowColumns}, message_id);
		CREATE TABLE IF NOT EXISTS session_message (${rowColumns}, type, seq);`,
	shell: 'bash',
	subagent: 'task',
	refusal: 'The user rejected permission to use this specific tool call.',
	briefInput: (prompt) => ({description: 'Count the stock', prompt, subagent_type: 'scout'}),
	briefText: (prompt) => prompt,
	childMetadata: (id) => ({sessionId: id}),
	promptRows: ({id, at, text}) => [
		['message', {id, at, data: {role: 'user', time: {created: at}}}],
		['part', {id: `${id}-text`, message_id: id, at, data: {type: 'text', text}}],
	],
	replyRows({id, at, endedAt, finish, error, calls, usage, isCompaction}) {
		const data = {
			role: 'assistant',
			modelID: 'house-1',
			summary: isCompaction,
			time: {created: at, completed: endedAt},
			finish,
			error: errorOfVersion1(error),
			...usage,
		};
		const toolPart = (call) => ({
			id: `${id}-${call.id}`,
			message_id: id,
			at: call.at,
			changedAt: call.endedAt ?? call.startedAt,
			data: {
				type: 'tool',
				tool: call.tool,
				callID: call.id,
				state: {
					status: statusOf(call),
					input: call.input,
					output: call.endedAt && marker,
					error: call.error,
					metadata: call.metadata ?? (call.startedAt && {output: marker}),
					time: {start: call.at, end: call.endedAt},
				},
			},
		});
		return [
			['part', {id: `${id}-0`, message_id: id, at, data: {type: 'step-start'}}],
			...calls.map((call) => ['part', toolPart(call)]),
			['message', {id, at, changedAt: endedAt, data}],
		];
	},
	turnEndRows: () => [],
};

function errorOfVersion2(error) {
	if (error === 'aborted') return {type: 'aborted', message: 'Step interrupted'};
	return error && {type: 'provider.error', message: marker, status: error};
}

export const version2 = {
	name: '2.x',
	sessions: 'session_v2',
	messages: 'session_message',
	schema: `
		CREATE TABLE session_v2 (${sessionColumns});
		CREATE TABLE IF NOT EXISTS session_message (${rowColumns}, type, seq);`,
	shell: 'shell',
	subagent: 'subagent',
	refusal: 'The user declined this tool call',
	briefInput: (prompt) => ({description: 'Count the stock', prompt, agent: 'scout'}),
	briefText: (prompt) => `You are a subagent spawned by another session.\n${prompt}`,
	childMetadata: (id) => ({sessionID: id, status: 'completed'}),
	promptRows: ({id, seq, at, text}) => [
		['session_message', {id, seq, at, type: 'user', data: {time: {created: at}, text}}],
	],
	replyRows({id, seq, at, endedAt, finish, error, retry, calls, usage, isImported}) {
		const toolContent = (call) => ({
			type: 'tool',
			id: call.id,
			name: call.tool,
			state: {
				status: statusOf(call),
				input: call.input,
				content: call.endedAt && [{type: 'text', text: marker}],
				error: call.error && {message: call.error},
				metadata: call.metadata ?? {},
			},
			time: {created: call.at, ran: isImported ? undefined : call.at, completed: call.endedAt},
		});
		const data = {
			time: {created: at, completed: endedAt},
			model: {id: 'house-1', variant: 'default'},
			content: [{type: 'text', text: marker}, ...calls.map(toolContent)],
			finish: error ? 'error' : finish,
			error: errorOfVersion2(error),
			retry: retry && {attempt: 1, error: errorOfVersion2(retry.status)},
			...usage,
		};
		const changedAt = endedAt ?? retry?.at;
		return [['session_message', {id, seq, at, changedAt, type: 'assistant', data}]];
	},
	turnEndRows({id, seq, at, error}) {
		const outcome = error === 'aborted' ? 'interrupted' : error ? 'failed' : 'succeeded';
		const data = {time: {created: at}, outcome, error: errorOfVersion2(error)};
		return [['session_message', {id, seq, at, type: 'idle', data}]];
	},
};

export const layouts = [version1, version2];
