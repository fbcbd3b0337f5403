// Builders of synthetic pi sessions. Times are minutes, as in rows.js.
import {minutes, stamp} from './rows.js';
import {marker} from './transcripts.js';

let serial = 0;

export const entry = (minute, type, fields) => ({
	type,
	id: (++serial).toString(16).padStart(8, '0'),
	parentId: null,
	timestamp: stamp(minute),
	...fields,
});

const message = (minute, role, fields) =>
	entry(minute, 'message', {message: {role, timestamp: minutes(minute), ...fields}});

const text = [{type: 'text', text: marker}];

export const header = (minute, id = 's1', fields = {}) => ({
	type: 'session',
	version: 3,
	id,
	timestamp: stamp(minute),
	cwd: '/projects/shop',
	...fields,
});

export const usage = (input, output, cacheWrite = 0, cacheRead = 0, dollars = 0) => ({
	input,
	output,
	cacheWrite,
	cacheRead,
	totalTokens: input + output + cacheWrite + cacheRead,
	cost: {total: dollars},
});

export const prompt = (minute, typedAt = minute) =>
	message(minute, 'user', {content: text, timestamp: minutes(typedAt)});

export const reply = (minute, stopReason = 'stop', fields = {}) =>
	message(minute, 'assistant', {
		content: text,
		model: 'house-1',
		usage: usage(1, 10),
		stopReason,
		...fields,
	});

export const failure = (minute, status) =>
	reply(minute, 'error', {errorMessage: `${status} ${marker}`, usage: usage(0, 0)});

export const call = (minute, id, name = 'bash', input = {command: marker}) =>
	reply(minute, 'toolUse', {content: [...text, {type: 'toolCall', id, name, arguments: input}]});

export const result = (minute, toolCallId, toolName = 'bash', fields = {}) =>
	message(minute, 'toolResult', {toolCallId, toolName, content: text, isError: false, ...fields});

export const sessionPath = (id = 's1', folder = '/projects/shop') =>
	`home/.pi/agent/sessions/-${folder.replaceAll('/', '-')}--/2026-03-02T12-00-00-000Z_${id}.jsonl`;
