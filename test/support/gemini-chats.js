// Builders of synthetic Gemini CLI chats. Times are minutes, as in rows.js.
import {stamp} from './rows.js';
import {marker} from './transcripts.js';

let serial = 0;

export const header = (minute, sessionId = 'session1', kind = 'main') => ({
	sessionId,
	projectHash: 'synthetic',
	startTime: stamp(minute),
	lastUpdated: stamp(minute),
	kind,
});

export const message = (minute, type, content, fields) => ({
	id: `m${++serial}`,
	timestamp: stamp(minute),
	type,
	content,
	...fields,
});

const touched = (minute) => ({$set: {lastUpdated: stamp(minute)}});

/** The lines with which a new message is written. */
export const written = (minute, ...rest) => [message(minute, ...rest), touched(minute)];

export const prompt = (minute, text = marker) => written(minute, 'user', [{text}]);

export const reply = (minute, tokens = {input: 3, cached: 2, output: 6, thoughts: 4}) =>
	written(minute, 'gemini', marker, {model: 'gemini-2.5-pro', tokens});

/** One reply with its calls, each `[name, args]`: the lines when it is made, and when they end. */
export function step(minute, ...calls) {
	const [first, ...rest] = reply(minute);
	const copy = (at, status, fields) => ({
		...first,
		toolCalls: calls.map(([name, args = {command: marker}], index) => ({
			id: `${first.id}-${index}`,
			name,
			args,
			description: marker,
			status,
			timestamp: stamp(at),
			...fields,
		})),
	});
	return {
		begun: [first, ...rest, copy(minute + 0.0005, 'scheduled')],
		ended(at, {status = 'success', response = {output: marker}, ...fields} = {}) {
			const result = [{functionResponse: {response}}];
			return [copy(at, status, {result, ...fields}), ...written(at, 'user', result)];
		},
	};
}

/** A step that ends at once. */
export function quickStep(minute, call, outcome) {
	const {begun, ended} = step(minute, call);
	return [...begun, ...ended(minute + 0.01, outcome)];
}

export const store = (slug = 'shop') => `home/.gemini/tmp/${slug}`;

export const chatPath = (id = 'session1', slug = 'shop') =>
	`${store(slug)}/chats/session-2026-03-02T12-00-${id.slice(0, 8)}.jsonl`;

export const subagentPath = (id, parent = 'session1') => `${store()}/chats/${parent}/${id}.jsonl`;
