import type {Tokens} from '../../crew/facts.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Disk, JsonObject, LogKind, Sink} from '../format.ts';
import {fieldsOf} from '../sessions/fields.ts';
import {type Action, type Step, StepWriter, type Thread} from '../sessions/steps.ts';
import {accept, textOf} from '../shared/validation.ts';
import {
	type AssistantLine,
	type Line,
	type Message,
	textIn,
	type UserLine,
	validAssistant,
	validLine,
	validUser,
} from './lines.ts';
import {
	actionsOfAttachment,
	actionsOfSystem,
	actionsOfUser,
	endingOf,
	isInterrupt,
} from './speakers.ts';
import {Threads} from './threads.ts';
import {Tools} from './tools.ts';

export const transcript: LogKind<Step> = {
	shape: 'lines',
	recognises: (line) =>
		typeof line.type === 'string' &&
		(typeof line.sessionId === 'string' ||
			line.type === 'file-history-snapshot' ||
			(line.type === 'summary' && 'leafUuid' in line)),
	open(sink, disk) {
		const parser = new TranscriptParser(sink, disk);
		return (line) => parser.parse(line);
	},
};

/** The model of a message that Claude Code made up itself. */
const madeUp = '<synthetic>';

/** Of a line and a fork's copy of it, the first read counts. This puts the original first. */
const copyDelay = 0.5;

class TranscriptParser {
	readonly #sink: Sink<Step>;
	readonly #steps: StepWriter;
	readonly #threads: Threads;
	readonly #tools: Tools;
	#hasBegun = false;
	#title: {readonly text: string; readonly isCustom: boolean} | undefined;
	#response: {id: string | undefined; message: Digest; tokens?: Tokens} | undefined;

	constructor(sink: Sink<Step>, disk: Disk) {
		this.#sink = sink;
		this.#steps = new StepWriter(sink);
		this.#threads = new Threads(sink.file, disk);
		this.#tools = new Tools(this.#steps);
	}

	parse(line: JsonObject): void {
		const sink = this.#sink;
		switch (line.type) {
			case 'user':
				if (accept(validUser, line, sink) && accept(validLine, line, sink)) this.#user(line);
				break;
			case 'assistant':
				if (accept(validAssistant, line, sink) && accept(validLine, line, sink)) {
					this.#assistant(line);
				}
				break;
			case 'system':
				this.#addAll(line, actionsOfSystem(line));
				break;
			case 'attachment':
				this.#addAll(line, actionsOfAttachment(fieldsOf(line.attachment)));
				break;
			case 'progress':
				this.#progress(line, fieldsOf(line.data));
				break;
			case 'ai-title':
				this.#entitle(textOf(line.aiTitle), false);
				break;
			case 'custom-title':
				this.#entitle(textOf(line.customTitle), true);
		}
	}

	#start(line: Line, thread = this.#threads.of(line)): Thread {
		const time = timeOf(line.timestamp) + (line.forkedFrom ? copyDelay : 0);
		this.#steps.startLine(thread, time, digest(line.uuid));
		if (!this.#hasBegun && this.#title) this.#addTitle(this.#title.text);
		this.#hasBegun = true;
		return thread;
	}

	#addAll(line: JsonObject, actions: readonly Action[]): void {
		if (actions.length === 0 || line.timestamp === undefined) {
			if (line.isSidechain && !line.agentId && validLine(line)) this.#threads.of(line);
			return;
		}
		if (!accept(validLine, line, this.#sink)) return;
		this.#start(line);
		for (const action of actions) this.#steps.add(action);
	}

	#user(line: Line & UserLine): void {
		const {content} = line.message;
		const {subagent} = this.#start(line);
		let hasResult = false;
		for (const block of typeof content === 'string' ? [] : content) {
			if (block.type !== 'tool_result') continue;
			this.#tools.result(block, fieldsOf(line.toolUseResult));
			hasResult = true;
		}
		const text = textIn(content);
		if (hasResult && !isInterrupt(text)) return;
		for (const action of actionsOfUser(line, text, subagent !== undefined)) {
			this.#steps.add(action);
		}
	}

	#assistant(line: Line & AssistantLine): void {
		const steps = this.#steps;
		const {content, model, stop_reason: stop} = line.message;
		this.#start(line);
		if (line.isApiErrorMessage || model === madeUp) {
			steps.add({type: 'end', ending: endingOf(line)});
			return;
		}

		const message = this.#messageOf(line.message, line.uuid);
		let hasText = typeof content === 'string';
		let hasCall = false;
		for (const block of typeof content === 'string' ? [] : (content ?? [])) {
			hasText ||= block.type === 'text';
			if (block.type !== 'tool_use') continue;
			this.#tools.call(block, message);
			hasCall = true;
		}
		if (!hasCall) {
			// Every line of a response may carry its stop reason, even the thinking before the text.
			const stops = stop === 'end_turn' || stop === 'stop_sequence' || stop === 'refusal';
			const mayEnd = stops || (hasText && stop !== 'tool_use');
			steps.add({type: 'output', message, mayEnd});
			if (stops && hasText) steps.add({type: 'end', ending: 'finished'});
		}
		this.#addUsage(line.message, message);
	}

	/** Some versions copy a sub-agent's messages into its parent's file. Only their tokens matter. */
	#progress(line: JsonObject, data: JsonObject): void {
		const copy = data.message;
		if (data.type !== 'agent_progress' || !validAssistant(copy) || !validLine(line)) return;
		const id = textOf(data.agentId);
		const subagent = id ? ({id, standing: 'doubtful'} as const) : undefined;
		if (!subagent || !copy.message.id || copy.message.model === madeUp) return;
		const thread = this.#threads.of(line);
		this.#start(line, {...thread, subagent});
		this.#addUsage(copy.message, this.#messageOf(copy.message, undefined));
		this.#start(line, thread);
	}

	#messageOf(message: Message, uuid: string | null | undefined): Digest {
		const id = message.id || uuid || undefined;
		if (!id || id !== this.#response?.id) this.#response = {id, message: digest(id)};
		return this.#response.message;
	}

	#addUsage({usage, model}: Message, message: Digest): void {
		if (!usage || !this.#response) return;
		const tokens: Tokens = [
			usage.input_tokens ?? 0,
			usage.output_tokens ?? 0,
			usage.cache_creation_input_tokens ?? 0,
			usage.cache_read_input_tokens ?? 0,
		];
		const context = tokens[0] + tokens[2] + tokens[3];
		const isRepeat =
			message !== noDigest && this.#response.tokens?.every((count, part) => count === tokens[part]);
		if (isRepeat) return;
		this.#response.tokens = tokens;
		this.#steps.addRepeatable({
			type: 'usage',
			message,
			model: textOf(model),
			tokens,
			context: context || undefined,
		});
	}

	/** A title has no time of its own, and takes that of the line above it. */
	#entitle(text: string | undefined, isCustom: boolean): void {
		if (!text || (this.#title?.isCustom && !isCustom)) return;
		if (this.#hasBegun && text !== this.#title?.text) this.#addTitle(text);
		this.#title = {text, isCustom};
	}

	#addTitle(title: string): void {
		this.#steps.addRepeatable({type: 'title', title});
	}
}
