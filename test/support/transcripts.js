// Builders of synthetic Claude Code transcripts. Times are minutes, as in rows.js.
// Every text that must stay private holds the marker.
import {stamp} from './rows.js';

export const marker = 'SECRET';
export const slugOf = (folder) => folder.replace(/[^a-zA-Z\d]/g, '-');

let serial = 0;

/** The lines of one session, or with `agentId` of one of its sub-agents. */
export function transcript(sessionId = 's1', {agentId, ...common} = {}) {
	const line = (minute, type, fields) => ({
		type,
		timestamp: stamp(minute),
		uuid: `line-${++serial}`,
		sessionId,
		isSidechain: agentId !== undefined,
		agentId,
		cwd: '/projects/shop',
		gitBranch: 'main',
		...common,
		...fields,
	});
	const user = (minute, content, fields) =>
		line(minute, 'user', {message: {role: 'user', content}, ...fields});
	const assistant = (minute, block, {usage = [1, 10, 0, 0], stop = null, ...message} = {}) =>
		line(minute, 'assistant', {
			message: {
				id: `message-${++serial}`,
				model: 'opus',
				content: [block],
				stop_reason: stop,
				usage: {
					input_tokens: usage[0],
					output_tokens: usage[1],
					cache_creation_input_tokens: usage[2],
					cache_read_input_tokens: usage[3],
				},
				...message,
			},
		});
	const text = (minute, options) => assistant(minute, {type: 'text', text: marker}, options);
	const call = (minute, id, name, input = {command: marker}, options = {}) =>
		assistant(minute, {type: 'tool_use', id, name, input}, {stop: 'tool_use', ...options});
	const result = (minute, id, toolUseResult = {stdout: marker}, block = {}) =>
		user(minute, [{type: 'tool_result', tool_use_id: id, content: marker, ...block}], {
			toolUseResult,
		});
	const notification = (id, status) =>
		`<task-notification><task-id>${id}</task-id><status>${status}</status>` +
		`<result>${marker}</result></task-notification>`;
	const queued = (minute, prompt = marker, commandMode = 'prompt') =>
		line(minute, 'attachment', {attachment: {type: 'queued_command', commandMode, prompt}});
	return {
		line,
		user,
		text,
		call,
		result,
		queued,
		prompt: (minute, words = marker) => user(minute, words),
		thinking: (minute, options) => assistant(minute, {type: 'thinking', thinking: marker}, options),
		answer: (minute, options) => text(minute, {stop: 'end_turn', ...options}),
		failure: (minute, id) => result(minute, id, marker, {is_error: true}),
		interrupt: (minute) => user(minute, [{type: 'text', text: '[Request interrupted by user]'}]),
		command: (minute, name) =>
			user(minute, `<command-name>/${name}</command-name><command-args>${marker}</command-args>`),
		system: (minute, subtype, fields) =>
			line(minute, 'system', {subtype, content: marker, ...fields}),
		spawn: (minute, id, input, options) =>
			call(
				minute,
				id,
				'Agent',
				{prompt: `${marker} ${id}`, subagent_type: 'engineer', description: 'Look', ...input},
				options,
			),
		/** A sub-agent's first line, for the call with this id. */
		brief: (minute, id) => user(minute, `${marker} ${id}`),
		returned: (minute, id, child, status = 'completed') =>
			result(minute, id, {agentId: child, status, prompt: marker, totalTokens: 9999}),
		notified: (minute, child, status = 'completed') => user(minute, notification(child, status)),
		notifiedInTurn: (minute, child) =>
			queued(minute, notification(child, 'completed'), 'task-notification'),
		todos: (minute, statuses) => [
			call(minute, `todos-${minute}`, 'TodoWrite', {
				todos: Object.entries(statuses).map(([content, status]) => ({content, status})),
			}),
			result(minute, `todos-${minute}`),
		],
	};
}

/** Where Claude Code keeps a session's file or a sub-agent's, inside a scratch folder. */
export function transcriptPath(session = 's1', agent = undefined, folder = '/projects/shop') {
	const stem = `home/claude/projects/${slugOf(folder)}/${session}`;
	return agent ? `${stem}/subagents/agent-${agent}.jsonl` : `${stem}.jsonl`;
}

/** Writes each line to the file of whoever wrote it, and returns the folder that holds them. */
export function writeTranscripts(place, lines) {
	const files = new Map();
	for (const line of lines) {
		const file = transcriptPath(line.sessionId, line.agentId);
		files.set(file, [...(files.get(file) ?? []), line]);
	}
	for (const [file, own] of files) place.append(file, own);
	return place.at('home/claude');
}
