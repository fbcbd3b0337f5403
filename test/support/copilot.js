// Builders of synthetic Copilot CLI events. Times are minutes, as in rows.js.
import {stamp} from './rows.js';
import {marker} from './transcripts.js';

let serial = 0;

export const line = (minute, type, data = {}) => ({
	type,
	data,
	id: `event-${++serial}`,
	timestamp: stamp(minute),
	parentId: null,
});

/** Makes the lines a sub-agent's. */
export const by = (agentId, ...lines) => lines.flat().map((each) => ({...each, agentId}));

export const start = (minute, sessionId = 's1', cwd = '/projects/shop') =>
	line(minute, 'session.start', {
		sessionId,
		selectedModel: 'claude-sonnet-4.5',
		context: {cwd, gitRoot: cwd, branch: 'main'},
	});

export const prompt = (minute, fields) => [
	line(minute, 'user.message', {content: marker, delivery: 'idle', ...fields}),
	line(minute, 'system.message', {content: marker}),
	line(minute, 'assistant.turn_start'),
];

export const answer = (minute, fields) => [
	line(minute, 'assistant.message', {content: marker, toolRequests: [], ...fields}),
	line(minute, 'assistant.turn_end'),
];

export const call = (minute, toolCallId, toolName = 'bash', input = {command: marker}) => [
	line(minute, 'assistant.message', {
		content: marker,
		toolRequests: [{toolCallId, name: toolName, arguments: input}],
	}),
	line(minute, 'tool.execution_start', {toolCallId, toolName, arguments: input}),
];

export const result = (minute, toolCallId, fields) =>
	line(minute, 'tool.execution_complete', {
		toolCallId,
		success: true,
		result: {content: marker},
		...fields,
	});

export const requested = (minute, toolCallId, fields) =>
	line(minute, 'permission.requested', {
		requestId: `request-${toolCallId}`,
		permissionRequest: {kind: 'shell', toolCallId, fullCommandText: marker},
		...fields,
	});

export const decided = (minute, toolCallId, kind = 'approved', feedback = undefined) =>
	line(minute, 'permission.completed', {
		requestId: `request-${toolCallId}`,
		result: {kind, feedback},
	});

export const spawn = (minute, toolCallId, agentId) => [
	...call(minute, toolCallId, 'task', {
		description: 'Count the stock',
		prompt: marker,
		agent_type: 'explore',
		name: 'counter',
	}),
	...by(
		agentId,
		line(minute, 'subagent.started', {toolCallId, agentName: 'explore', model: 'gpt-5'}),
		prompt(minute, {source: 'agent-s1'}),
	),
];

/** The input includes both cached parts, as Copilot CLI counts it. */
const counts = ([inputTokens, outputTokens, cacheWriteTokens = 0, cacheReadTokens = 0]) => ({
	inputTokens,
	outputTokens,
	cacheWriteTokens,
	cacheReadTokens,
});

export const usage = (minute, tokens, fields) =>
	line(minute, 'session.usage_record', {
		usage: {
			model: 'claude-sonnet-4.5',
			cost: 1,
			maxPromptTokens: 10_000,
			...counts(tokens),
			...fields,
		},
	});

export const shutdown = (minute, tokens) =>
	line(minute, 'session.shutdown', {
		modelMetrics: tokens ? {'claude-sonnet-4.5': {usage: counts(tokens)}} : {},
	});

export const sessionFolder = (id = 's1') => `home/.copilot/session-state/${id}`;

export const workspace = (name, cwd = '/projects/shop') =>
	`cwd: ${cwd}\nbranch: main\nname: ${name ?? marker}\nuser_named: ${name !== undefined}\n`;

/** Adds the lines to a session's log, and returns its path. */
export const writeSession = (place, lines, id = 's1') =>
	place.append(`${sessionFolder(id)}/events.jsonl`, lines.flat(2));
