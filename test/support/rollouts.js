// Builders of synthetic Codex rollouts. Times are minutes, as in rows.js.
import {minutes, stamp} from './rows.js';
import {marker} from './transcripts.js';

export const line = (minute, type, payload) => ({timestamp: stamp(minute), type, payload});
export const event = (minute, type, fields) => line(minute, 'event_msg', {type, ...fields});
export const item = (minute, type, fields) => line(minute, 'response_item', {type, ...fields});

export const header = (minute, id, fields) =>
	line(minute, 'session_meta', {
		id,
		timestamp: stamp(minute),
		cwd: '/projects/shop',
		source: 'cli',
		base_instructions: {text: marker},
		git: {branch: 'main', repository_url: marker},
		...fields,
	});

export const childHeader = (minute, id, parent, fields) =>
	header(minute, id, {
		source: {subagent: {thread_spawn: {parent_thread_id: parent, agent_nickname: `nick-${id}`}}},
		...fields,
	});

/** The lines with which a turn begins. */
export const prompt = (minute, turn = `turn-${minute}`) => [
	event(minute, 'task_started', {turn_id: turn, started_at: minutes(minute) / 1000}),
	item(minute, 'message', {role: 'user', content: [{type: 'input_text', text: marker}]}),
	line(minute, 'turn_context', {model: 'gpt', effort: 'high', developer_instructions: marker}),
	event(minute, 'user_message', {message: marker}),
];

export const answer = (minute) => [
	event(minute, 'agent_message', {message: marker, phase: 'final_answer'}),
	event(minute, 'task_complete', {last_agent_message: marker}),
];

export const call = (minute, id, name, input = {cmd: marker}) =>
	item(minute, 'function_call', {call_id: id, name, arguments: JSON.stringify(input)});

export const result = (minute, id, output = marker) =>
	item(minute, 'function_call_output', {call_id: id, output});

const usage = ([input, cached, output]) => ({
	input_tokens: input,
	cached_input_tokens: cached,
	output_tokens: output,
	total_tokens: input + output,
});

/** Each count is `[input, cached, output]`. */
export const count = (minute, last, total = last) =>
	event(minute, 'token_count', {
		info: {
			last_token_usage: usage(last),
			total_token_usage: usage(total),
			model_context_window: 1000,
		},
	});

const usageWindow = (length, reading) =>
	reading && {
		used_percent: reading[0],
		window_minutes: length,
		resets_at: minutes(reading[1]) / 1000,
	};

/** The five-hour and the weekly window, each as `[percent, minute of its reset]`. */
export const limits = (minute, short, long) =>
	event(minute, 'token_count', {
		info: null,
		rate_limits: {
			limit_id: 'codex',
			primary: usageWindow(300, short),
			secondary: usageWindow(10_080, long),
		},
	});

export const rolloutPath = (id, day = '02') =>
	`home/codex/sessions/2026/03/${day}/rollout-2026-03-${day}T12-00-00-${id}.jsonl`;
