// Codex's events and spans. A result's `arguments` and `output` are in clear. Of those, only the id
// and the nickname that `spawn_agent` returns are taken.
import {oneLineOf, parseFields} from '../../parsing/fields.ts';
import {digest} from '../../store/digest.ts';
import type {Attributes} from '../../telemetry/attributes.ts';
import type {Dialect, Item, Reading} from '../../telemetry/dialect.ts';

export const dialect: Dialect = {
	traits: {program: 'codex', opensTitleCalls: true, namesFolderInSpan: true},
	recognises: (name) => name.startsWith('codex'),
	senderOf: (item) => ({
		session: item.attributes.text(item.name === turnSpan ? 'thread.id' : 'conversation.id'),
		isHeadless: isExec(item),
	}),
	read,
};

const turnSpan = 'session_task.turn';

const isExec = ({resource, attributes}: Item): boolean =>
	[resource.text('service.name'), attributes.text('originator')].includes('codex_exec');

function read(item: Item): Reading[] {
	const {name, attributes, trace} = item;
	switch (name) {
		case 'codex.conversation_starts': {
			const isLockedDown =
				attributes.text('approval_policy') === 'never' &&
				attributes.text('sandbox_policy') === 'read-only';
			return [{step: {type: 'opened', mayBeTitleCall: isLockedDown && !isExec(item)}}];
		}
		case 'codex.user_prompt':
			return [{step: {type: 'prompt'}, key: trace}];
		case 'codex.api_request':
		case 'codex.websocket_request':
			// A request for the list of models belongs to no conversation.
			if (!attributes.has('conversation.id')) return [];
			return [failureOf(attributes) ?? {step: {type: 'request'}}];
		case 'codex.sse_event':
			if (attributes.has('input_token_count')) return [responseOf(attributes)];
			return [failureOf(attributes) ?? []].flat();
		case 'codex.tool_decision':
			return [decisionOf(attributes)];
		case 'codex.tool_result':
			return resultOf(attributes);
		case turnSpan: {
			// The span of an interrupt names no conversation, but the turn that it cuts off never
			// gets its sum of tokens.
			const isWhole = attributes.has('codex.turn.token_usage.total_tokens');
			return [{step: {type: 'turn-end', ending: isWhole ? 'finished' : 'interrupted'}}];
		}
		case 'run_sampling_request': {
			const folder = attributes.text('cwd')?.split(/[\\/]/).findLast(Boolean);
			return folder ? [{step: {type: 'folder', name: folder}, key: trace}] : [];
		}
		default:
			return [];
	}
}

/** Codex does not send a request again that was refused as invalid. */
const badRequest = 400;

function failureOf(attributes: Attributes): Reading | undefined {
	const status = attributes.count('http.response.status_code') ?? 0;
	if (status < 400 && !attributes.text('error.message')) return undefined;
	return {step: {type: 'failure', isFinal: status === badRequest, isRateLimit: status === 429}};
}

function responseOf(attributes: Attributes): Reading {
	const count = (name: string): number => attributes.count(`${name}_token_count`) ?? 0;
	const [output, written, read] = [count('output'), count('cache_write'), count('cached')];
	return {
		// A request that only warms the connection up gets an empty response.
		step: {type: 'response', model: attributes.text('model'), isAside: output === 0},
		tokens: [Math.max(0, count('input') - written - read), output, written, read],
	};
}

const toolOf = (attributes: Attributes): string => attributes.text('tool_name') ?? 'tool';

function decisionOf(attributes: Attributes): Reading {
	return {
		step: {
			type: 'decision',
			tool: toolOf(attributes),
			isAllowed: !/^(denied|abort|timed)/.test(attributes.text('decision') ?? ''),
			isByPerson: attributes.text('source')?.toLowerCase() === 'user',
		},
		key: digest(attributes.text('call_id')),
	};
}

function resultOf(attributes: Attributes): Reading[] {
	const tool = toolOf(attributes);
	const took = attributes.count('duration_ms');
	const result: Reading = {
		step: {
			type: 'result',
			tool,
			// A command that exits with 1 counts as a success.
			hasFailed: attributes.flag('success') === false || undefined,
			isSpawned: (attributes.text('agent_name') ?? '/root') !== '/root',
		},
		key: digest(attributes.text('call_id')),
		took,
	};
	if (tool !== 'spawn_agent') return [result];
	const {agent_id: id, nickname} = parseFields(attributes.raw('output'));
	const child = oneLineOf(id);
	if (!child) return [result];
	// The child may speak before the call returns, and must be known as a child by then.
	return [{step: {type: 'spawn', child, name: oneLineOf(nickname)}, before: took}, result];
}
