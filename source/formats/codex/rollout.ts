import path from 'node:path';
import validator from '../../../schemas/codex.schema.json?validator';
import {digest, noDigest} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Disk, JsonObject, LogKind, Sink} from '../format.ts';
import {fieldsOf} from '../sessions/fields.ts';
import {type Action, type Step, StepWriter, type Thread} from '../sessions/steps.ts';
import {accept, isObject, textOf} from '../shared/validation.ts';
import {CopiedHistory, type Line} from './fork.ts';
import {threadOf, validHeader} from './header.ts';
import {Meter, validTokenCount} from './meter.ts';
import {Tools} from './tools.ts';

const lineTypes = new Set<unknown>([
	'session_meta',
	'turn_context',
	'event_msg',
	'response_item',
	'compacted',
]);
const validLine = validator<Line>();

export const rollout: LogKind<Step> = {
	shape: 'lines',
	recognises: (line) => lineTypes.has(line.type) && isObject(line.payload),
	open(sink, disk) {
		const parser = new RolloutParser(sink, disk);
		return (line) => {
			if (lineTypes.has(line.type) && accept(validLine, line, sink)) parser.parse(line);
		};
	},
};

const working: Action = {type: 'output', message: noDigest, mayEnd: false};
const answering: Action = {type: 'output', message: noDigest, mayEnd: true};
const progress: Action = {type: 'progress'};

/** Events such as `exec_command_end`, which other versions log as `item_completed`. */
const finishedSteps = /_end$|^context_compacted$|^agent_reasoning/;

class RolloutParser {
	readonly #sink: Sink<Step>;
	readonly #disk: Disk;
	readonly #steps: StepWriter;
	readonly #tools = new Tools();
	readonly #meter = new Meter();
	#thread: Thread | undefined;
	#copied: CopiedHistory | undefined;
	#model: string | undefined;
	#marksTurns = false;
	/** Some versions log a prompt in two ways. The way that a file uses first is the one read. */
	#promptType: unknown;

	constructor(sink: Sink<Step>, disk: Disk) {
		this.#sink = sink;
		this.#disk = disk;
		this.#steps = new StepWriter(sink);
	}

	parse(line: Line): void {
		const {type, payload, timestamp} = line;
		const {file} = this.#sink;
		if (type === 'session_meta' && !this.#thread) {
			if (!accept(validHeader, payload, this.#sink)) return;
			this.#thread = threadOf(payload);
			this.#copied = new CopiedHistory(payload, timeOf(timestamp), file.path, this.#disk);
			return;
		}
		this.#thread ??= namelessThread(file.path);
		const isCopied = this.#copied?.includes(line);
		// A copied count is not spent again, but later totals are compared with it.
		if (isCopied && payload.type !== 'token_count') return;
		const actions = this.#actionsOf(line);
		if (isCopied || actions.length === 0) return;
		const owner = this.#thread.subagent?.id ?? this.#thread.session;
		const id = digest(`${owner} ${timestamp} ${this.#sink.line}`);
		this.#steps.startLine(this.#thread, timeOf(timestamp), id);
		for (const action of actions) this.#steps.add(action);
	}

	#actionsOf({type, payload}: Line): Action[] {
		if (type === 'event_msg') return this.#event(payload);
		if (type === 'response_item') return this.#item(payload);
		if (type === 'compacted') return [progress];
		if (type !== 'turn_context') return [];
		this.#model = textOf(payload.model) ?? this.#model;
		return [{type: 'model', requested: this.#model, effort: textOf(payload.effort)}];
	}

	#event(event: JsonObject): Action[] {
		switch (event.type) {
			case 'task_started':
				this.#marksTurns = true;
				this.#tools.forget();
				return [{type: 'begin'}];
			case 'task_complete':
				return [{type: 'end', ending: event.error ? failureOf(fieldsOf(event.error)) : 'finished'}];
			case 'turn_aborted':
				return [{type: 'end', ending: 'interrupted'}];
			case 'error':
				return [{type: 'end', ending: failureOf(event)}];
			case 'stream_error':
				return [{type: 'retry', isRateLimit: failureOf(event) === 'rate-limited'}];
			case 'user_message':
				return this.#prompt(event);
			case 'item_completed':
				return fieldsOf(event.item).type === 'UserMessage' ? this.#prompt(event) : [progress];
			case 'agent_message':
				return [this.#text(event)];
			case 'token_count':
				return this.#count(event);
			case 'thread_name_updated': {
				const title = textOf(event.thread_name);
				return title ? [{type: 'title', title}] : [];
			}
			default:
				return finishedSteps.test(textOf(event.type) ?? '') ? [progress] : [];
		}
	}

	#count(event: JsonObject): Action[] {
		if (!accept(validTokenCount, event, this.#sink)) return [];
		const usages = this.#meter.read(event, this.#model);
		return usages.some(({tokens}) => tokens) ? [...usages, progress] : usages;
	}

	#item(item: JsonObject): Action[] {
		switch (item.type) {
			case 'function_call':
			case 'custom_tool_call':
			case 'local_shell_call':
				return this.#tools.call(item);
			case 'function_call_output':
			case 'custom_tool_call_output':
				return [this.#tools.result(item)];
			case 'reasoning':
			case 'web_search_call':
				return [working];
			case 'message':
				return item.role === 'assistant' ? [this.#text(item)] : [];
			default:
				return [];
		}
	}

	#text({phase}: JsonObject): Action {
		return phase === 'final_answer' || (!this.#marksTurns && !phase) ? answering : working;
	}

	#prompt({type}: JsonObject): Action[] {
		this.#promptType ??= type;
		if (type !== this.#promptType) return [];
		return [
			this.#thread?.subagent
				? {type: 'brief', brief: noDigest}
				: {type: 'prompt', isQueued: this.#marksTurns},
		];
	}
}

function failureOf({codex_error_info: cause}: JsonObject): 'failed' | 'rate-limited' {
	return /usage_limit|rate_limit|\b429\b/.test(JSON.stringify(cause ?? ''))
		? 'rate-limited'
		: 'failed';
}

/** For a rollout whose first line is torn or cut off. Its name ends in its id. */
function namelessThread(file: string): Thread {
	const {name} = path.parse(file);
	return {family: 'codex', session: /[\da-f-]{36}$/.exec(name)?.[0] ?? name, folder: undefined};
}
