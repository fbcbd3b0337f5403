// Builders of synthetic OTLP records. A time is in seconds after `origin`, noon on one day unless given.
import {minutes} from './rows.js';

/** Stands in every command and output. */
export const secret = 'SECRET';

const typedValue = (value) => {
	if (typeof value !== 'number') return {stringValue: String(value)};
	return Number.isInteger(value) ? {intValue: String(value)} : {doubleValue: value};
};

const attributesOf = (fields) =>
	Object.entries(fields)
		.filter(([, value]) => value !== undefined)
		.map(([key, value]) => ({key, value: typedValue(value)}));

/** One request for each run of records that share their resource and their kind. */
export function requestsOf(records) {
	const runs = [];
	for (const {resource, isSpan, item} of records) {
		const last = runs.at(-1);
		if (last?.resource === resource && last.isSpan === isSpan) last.items.push(item);
		else runs.push({resource, isSpan, items: [item]});
	}
	return runs.map(({resource, isSpan, items}) =>
		isSpan
			? {resourceSpans: [{resource, scopeSpans: [{spans: items}]}]}
			: {resourceLogs: [{resource, scopeLogs: [{logRecords: items}]}]},
	);
}

function sender(labels, spanLabels, {origin = minutes(0), trace}) {
	const [logs, spans] = [labels, spanLabels].map((each) => ({attributes: attributesOf(each)}));
	const timeOf = (second) => Math.round(origin + second * 1000);
	return {
		log: (second, name, fields) => ({
			second,
			resource: logs,
			isSpan: false,
			item: {
				timeUnixNano: '0',
				traceId: trace,
				attributes: attributesOf({
					'event.name': name,
					'event.timestamp': new Date(timeOf(second)).toISOString(),
					...fields,
				}),
			},
		}),
		span: (second, name, fields, more = []) => ({
			second,
			resource: spans,
			isSpan: true,
			item: {
				name,
				traceId: trace,
				endTimeUnixNano: `${timeOf(second)}000000`,
				attributes: [...attributesOf(fields), ...more],
			},
		}),
	};
}

/** Each response has 10 tokens of input and 5 of output, and reads 100 from the cache. */
export function claudeTelemetry(id = 'c1', options = {}) {
	const {host, project, agent} = {host: 'ci-1', project: 'shop', ...options};
	const labels = {'service.name': 'claude-code', 'host.name': host, project};
	const {log, span} = sender(labels, labels, options);
	const own = {'session.id': id, agent_id: agent};
	const source = agent ? 'agent:builtin:explorer' : 'repl_main_thread';
	const event = (second, name, fields) => log(second, name, {...own, ...fields});
	return {
		event,
		prompt: (second, fields) => event(second, 'user_prompt', {prompt: secret, ...fields}),
		response: (second, fields) =>
			event(second, 'api_request', {
				model: 'claude-sonnet-4-5',
				input_tokens: 10,
				output_tokens: 5,
				cache_read_tokens: 100,
				cost_usd: 0.25,
				duration_ms: 500,
				query_source: source,
				'agent.name': agent && 'explorer',
				...fields,
			}),
		stop: (second, reason) =>
			span(second, 'claude_code.llm_request', {...own, stop_reason: reason, duration_ms: 500}),
		decision: (second, call, fields) =>
			event(second, 'tool_decision', {
				tool_name: 'Bash',
				tool_use_id: call,
				decision: 'accept',
				source: 'config',
				tool_parameters: secret,
				...fields,
			}),
		result: (second, call, fields) =>
			event(second, 'tool_result', {
				tool_name: 'Bash',
				tool_use_id: call,
				success: true,
				...fields,
			}),
		error: (second) => event(second, 'api_error', {error: secret, query_source: source}),
		end: (second) => span(second, 'claude_code.interaction', own),
	};
}

/** Its responses count as Claude Code's do. Its spans name no host. */
export function codexTelemetry(id = 'x1', options = {}) {
	const {host, project, service} = {
		host: 'ci-2',
		project: 'shop',
		service: 'codex_cli_rs',
		...options,
	};
	const labels = {'service.name': service, project};
	const {log, span} = sender({...labels, 'host.name': host}, labels, options);
	const event = (second, name, fields) =>
		log(second, `codex.${name}`, {'conversation.id': id, model: 'gpt-5', ...fields});
	const turn = (second, fields) =>
		span(second, 'session_task.turn', {'thread.id': id, ...fields}, attributesOf({'thread.id': 4}));
	return {
		event,
		prompt: (second) => event(second, 'user_prompt', {prompt: secret}),
		request: (second, status = 200) =>
			event(second, 'api_request', {'http.response.status_code': status}),
		response: (second) =>
			event(second, 'sse_event', {
				input_token_count: '110',
				cached_token_count: 100,
				output_token_count: '5',
			}),
		decision: (second, call, source = 'Config') =>
			event(second, 'tool_decision', {
				tool_name: 'exec_command',
				call_id: call,
				decision: 'approved',
				source,
			}),
		result: (second, call, fields) =>
			event(second, 'tool_result', {
				tool_name: 'exec_command',
				call_id: call,
				success: true,
				arguments: JSON.stringify({cmd: secret}),
				output: secret,
				...fields,
			}),
		sampled: (second, cwd = '/srv/shop') => span(second, 'run_sampling_request', {cwd}),
		end: (second) => turn(second, {'codex.turn.token_usage.total_tokens': 115}),
		interrupt: (second) => turn(second),
	};
}
