// Builders of synthetic Qwen Code transcripts, modelled on version 0.24.4. Times are minutes, as in rows.js.
import {stamp} from './rows.js';
import {marker} from './transcripts.js';

let serial = 0;

const model = 'house-1';

/** With `agentId` among the fields, the lines are a sub-agent's. */
export function transcript(sessionId, common = {}) {
	const line = (minute, type, fields) => ({
		uuid: `line-${++serial}`,
		sessionId,
		timestamp: stamp(minute),
		type,
		cwd: '/projects/shop',
		version: '0.24.4',
		gitBranch: 'main',
		...common,
		...fields,
	});
	const said = (minute, type, parts, fields) =>
		line(minute, type, {
			message: {role: type === 'assistant' ? 'model' : 'user', parts},
			...fields,
		});
	const system = (minute, subtype, systemPayload) =>
		line(minute, 'system', {subtype, systemPayload});
	const event = (minute, name, {agent, ...fields}) =>
		system(minute, 'ui_telemetry', {
			uiEvent: {
				'event.name': `qwen-code.${name}`,
				prompt_id: agent ? `${sessionId}#${agent}#0` : `${sessionId}########0`,
				...fields,
			},
		});
	/** `agent` is the sub-agent that made the call. */
	const billed = (minute, fields) =>
		event(minute, 'api_response', {
			model,
			input_token_count: 100,
			output_token_count: 10,
			total_token_count: 110,
			response_text: marker,
			...fields,
		});
	const usageMetadata = {promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110};
	const respond = (minute, texts, calls) =>
		common.agentId
			? [
					said(minute, 'assistant', texts, {usageMetadata, agentRound: 1}),
					...calls.map((call) => said(minute, 'assistant', [call])),
				]
			: [
					billed(minute),
					said(minute, 'assistant', [...texts, ...calls], {
						model,
						usageMetadata,
						contextWindowSize: 1000,
					}),
				];
	const result = (minute, id, {status = 'success', response = {output: marker}, display} = {}) =>
		said(minute, 'tool_result', [{functionResponse: {id, response}}], {
			toolCallResult: {callId: id, status, resultDisplay: display},
		});
	const cancelled = (reason) => (minute, id) =>
		result(minute, id, {
			status: 'cancelled',
			response: {error: `[Operation Cancelled] Reason: ${reason}`},
		});
	return {
		billed,
		result,
		prompt: (minute, subtype, text = marker) => said(minute, 'user', [{text}], {subtype}),
		reply: (minute) => respond(minute, [{text: marker}], []),
		/** Each call is `[id, tool, arguments]`. */
		call: (minute, ...calls) =>
			respond(
				minute,
				[],
				calls.map(([id, name, args = {}]) => ({functionCall: {id, name, args}})),
			),
		decided: (minute, id, decision) => event(minute, 'tool_call', {call_id: id, decision}),
		refused: cancelled('User did not allow tool call'),
		interrupted: cancelled('The tool had already completed'),
		error: (minute, status, fields) =>
			event(minute, 'api_error', {status_code: status, error_message: marker, ...fields}),
		title: (minute, customTitle, titleSource) =>
			system(minute, 'custom_title', {customTitle, titleSource}),
	};
}

export const main = transcript('s1');

const projectOf = (folder) => `home/.qwen/projects/${folder.replace(/[^a-zA-Z\d]/g, '-')}`;

export const chatPath = (id = 's1', folder = '/projects/shop') =>
	`${projectOf(folder)}/chats/${id}.jsonl`;

export const subagentPath = (id, session = 's1', folder = '/projects/shop') =>
	`${projectOf(folder)}/subagents/${session}/agent-${id}.jsonl`;
