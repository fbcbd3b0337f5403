// Claude Code's events and spans.
import {digest} from '../../store/digest.ts';
import type {Attributes} from '../../telemetry/attributes.ts';
import type {Dialect, Item, Reading} from '../../telemetry/dialect.ts';

export const dialect: Dialect = {
	traits: {program: 'claude-code', omitsSubagentEnds: true},
	recognises: (name) => /^(claude-code|com\.anthropic\.claude_code)/.test(name),
	senderOf: ({attributes}) => ({
		session: attributes.text('session.id'),
		subagent: attributes.text('agent_id'),
		role: attributes.text('agent.name') ?? attributes.text('agent_type'),
		isHeadless: attributes.text('query_source') === 'sdk',
	}),
	read(item) {
		const reading = read(item);
		return reading ? [reading] : [];
	},
};

const closingCommands = new Set(['exit', 'quit', 'clear']);
const spawningTools = new Set(['Agent', 'Task']);

function read({name, attributes, trace}: Item): Reading | undefined {
	const took = attributes.count('duration_ms');
	const tool = attributes.text('tool_name') ?? 'tool';
	const call = digest(attributes.text('tool_use_id') ?? tool);
	switch (name.replace(/^claude_code\./, '')) {
		case 'user_prompt': {
			const command = attributes.text('command_name');
			if (!command) return {step: {type: 'prompt'}, key: trace};
			return {step: {type: 'command', endsSession: closingCommands.has(command)}};
		}
		case 'api_request':
			return {...responseOf(attributes), took};
		case 'api_error':
			if (isAside(attributes)) return undefined;
			return {step: {type: 'failure', isFinal: true, isRateLimit: false}};
		case 'tool_decision':
			return {
				step: {
					type: 'decision',
					tool,
					isAllowed: attributes.text('decision') !== 'reject',
					isByPerson: attributes.text('source')?.startsWith('user') ?? false,
					waitsForAgents: spawningTools.has(tool),
				},
				key: call,
			};
		case 'tool_result': {
			const hasFailed = attributes.flag('success') === false;
			return {step: {type: 'result', tool, hasFailed}, key: call, took};
		}
		case 'subagent_completed':
			return {step: {type: 'subagent-end', isInBackground: attributes.flag('is_async') !== false}};
		case 'llm_request': {
			const wantsTool = attributes.text('stop_reason') === 'tool_use' && !isAside(attributes);
			return {step: {type: 'stop', wantsTool}, took};
		}
		case 'interaction':
			return {
				step: {type: 'turn-end', ending: attributes.has('error.type') ? 'failed' : 'finished'},
			};
		default:
			return undefined;
	}
}

/** Titles, summaries and suggested prompts each have a source of their own. */
function isAside(attributes: Attributes): boolean {
	const source = attributes.text('query_source') ?? attributes.text('query_source_safe');
	if (source === undefined || /^(repl_main_thread|sdk)/.test(source)) return false;
	return !(source.startsWith('agent') && attributes.has('agent_id'));
}

function responseOf(attributes: Attributes): Reading {
	const count = (name: string): number => attributes.count(`${name}_tokens`) ?? 0;
	const speed = attributes.text('speed');
	return {
		step: {
			type: 'response',
			model: attributes.text('model'),
			isAside: isAside(attributes),
			isCancelled: attributes.text('request_status') === 'cancelled',
			window: attributes.count('context_window_size'),
			tier: speed === 'fast' ? speed : undefined,
		},
		tokens: [count('input'), count('output'), count('cache_creation'), count('cache_read')],
		cachedForAnHour: count('cache_creation_1h'),
		cost: attributes.count('cost_usd'),
	};
}
