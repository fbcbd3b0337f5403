// A session's lines form a tree, since a person can go back. Every branch happened, so all are read.

import path from 'node:path';
import type {Disk} from '../../parsing/disk.ts';
import {EventWriter} from '../../parsing/event-writer.ts';
import {failureCauseIn} from '../../parsing/failure.ts';
import {epochMillisecondsOf, fieldsOf, listOf, oneLineOf} from '../../parsing/fields.ts';
import type {JsonObject, LogKind, Sink} from '../../parsing/format.ts';
import {accept, textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {timeOf} from '../../text/timestamp.ts';
import {
	type Action,
	type Call,
	finished,
	type Settling,
	type Thread,
	type TrackingEvent,
} from '../../tracking/events.ts';
import {childInFile, threadByName} from './children.ts';
import {type Line, type Message, validHeader, validLine, validMessageLine} from './lines.ts';
import {Subagents} from './subagents.ts';
import {Tools} from './tools.ts';
import {modelOf, sideUsageOf, usageOf} from './usage.ts';

export const lineTypes = new Set<unknown>(
	`session message model_change thinking_level_change session_info usage compaction
	branch_summary context_edit custom_message`.split(/\s+/),
);

/** If pi retries a failed reply, a `context_edit` line says so within this many milliseconds. */
const retriesWithin = 200;

export const session: LogKind<TrackingEvent> = {
	shape: 'lines',
	resumes: true,
	recognises(line) {
		if (!lineTypes.has(line.type) || !('timestamp' in line)) return false;
		if (line.type === 'session') return 'id' in line && 'cwd' in line;
		return 'parentId' in line && (line.type !== 'message' || 'role' in fieldsOf(line.message));
	},
	open(sink, disk) {
		const parser = new SessionParser('pi', sink, disk);
		return (line) => {
			if (lineTypes.has(line.type)) parser.parse(line);
		};
	},
};

type State = {
	thread: Thread;
	/** A fork begins with copies of its parent's lines, which keep their times. */
	forkedAt: number;
	model?: string | undefined;
	effort?: string | undefined;
	hasPrompt?: boolean;
	/** The latest reply, if it failed or was cut short. */
	retriable?: {readonly id: unknown; readonly response: Digest; readonly end: Settling} | undefined;
};

/** A program that has grown out of pi overrides the protected methods. */
export class SessionParser {
	protected readonly sink: Sink<TrackingEvent>;
	protected readonly disk: Disk;
	protected readonly events: EventWriter;
	readonly #tools: Tools;
	readonly #subagents: Subagents;
	protected readonly state: State;

	constructor(program: string, sink: Sink<TrackingEvent>, disk: Disk) {
		this.sink = sink;
		this.disk = disk;
		this.events = new EventWriter(sink);
		this.#tools = new Tools(sink);
		this.#subagents = new Subagents((child, action) => this.events.add(action, child), sink);
		const thread = {...threadByName(sink.file.path), program};
		this.state = sink.remember<State>('session', {thread, forkedAt: -Infinity});
	}

	parse(line: JsonObject): void {
		if (!accept(validLine, line, this.sink)) return;
		const at = timeOf(line.timestamp);
		if (line.type === 'session') this.#readHeader(line, at);
		else if (line.type === 'model_change') this.state.model = this.modelIn(line);
		else if (line.type === 'thinking_level_change') this.state.effort = textOf(line.thinkingLevel);
		if (at < this.state.forkedAt) return;
		const {session, subagent} = this.state.thread;
		const id = digest(`${subagent?.id ?? session} ${line.timestamp} ${this.keyOf(line)}`);
		this.events.startLine(this.state.thread, at, id);
		if (line.type !== 'message') this.readOtherLine(line);
		else if (accept(validMessageLine, line, this.sink)) this.#readMessage(line, line.message, id);
	}

	/** What tells a line from others of its time. Not its id: pi adds ids to a file of version 1. */
	protected keyOf(_line: Line): string | number {
		return this.sink.line;
	}

	protected modelIn(change: Line): string | undefined {
		return textOf(change.modelId);
	}

	protected childIn(file: string, header: Line): Thread | undefined {
		return childInFile(file, header, this.disk);
	}

	protected callsIn(blocks: readonly JsonObject[], response: Digest): Call[] {
		return this.#tools.calls(blocks, response);
	}

	protected actionsIn(result: Message): Action[] {
		return this.#tools.result(result);
	}

	#readHeader(line: Line, at: number): void {
		if (!accept(validHeader, line, this.sink)) return;
		const folder = textOf(line.cwd);
		const {program} = this.state.thread;
		if (line.parentSession ?? line.branchedFrom) this.state.forkedAt = at;
		const child = this.childIn(path.resolve(this.sink.file.path), line);
		this.state.thread = child ?? {program, session: line.id, folder, createdAt: at};
	}

	protected readOtherLine(line: Line): void {
		const events = this.events;
		if (line.usage) events.add(sideUsageOf(line.usage, modelOf(line) ?? this.state.model));
		switch (line.type) {
			case 'model_change':
			case 'thinking_level_change':
				// The file appears only with the first prompt, so the session is not listed before it.
				if (this.state.hasPrompt) this.#addModel();
				break;
			case 'session_info': {
				const name = oneLineOf(line.name);
				if (name && !this.state.thread.subagent)
					events.add({type: 'name', name, isGenerated: false});
				break;
			}
			case 'compaction':
				events.add({type: 'progress'});
				break;
			case 'custom_message':
				this.#readCustom(line);
				break;
			case 'context_edit':
				if (this.state.retriable?.id === line.targetId) this.#retry();
		}
	}

	/** An extension has spoken. If a reply follows, it is to that message, and is no retry. */
	#readCustom(message: JsonObject): void {
		this.state.retriable = undefined;
		if (message.customType !== 'subagent-notify') return;
		this.#subagents.readNotice(message);
		this.events.add({type: 'wake'});
	}

	#retry(): void {
		const reply = this.state.retriable;
		this.state.retriable = undefined;
		if (!reply) return;
		this.events.add({type: 'output', response: reply.response, mayEnd: false});
		this.events.add({type: 'retry', isRateLimit: reply.end.ending === 'rate-limited'});
	}

	#readMessage(line: Line, message: Message, id: Digest): void {
		const {role, usage} = message;
		// Before 0.87 only the next reply shows that pi has retried.
		if (role === 'assistant') this.#retry();
		if (role === 'user' || role === 'assistant') {
			this.#subagents.abandon();
			this.state.retriable = undefined;
		}
		if (role === 'user') this.readPrompt(message);
		else if (role === 'custom') this.#readCustom(message);
		else if (role === 'toolResult') this.#readResult(message);
		else if (role === 'assistant') {
			this.#readReply(line, message, id);
			if (usage) this.events.add(usageOf(usage, modelOf(message)));
		}
	}

	protected readPrompt({timestamp}: Message): void {
		const prompt = {
			type: 'prompt',
			joinsTurn: false,
			typedAt: epochMillisecondsOf(timestamp),
		} as const;
		this.events.add(this.state.thread.subagent ? {type: 'brief', text: noDigest} : prompt);
		if (!this.state.hasPrompt) this.#addModel();
		this.state.hasPrompt = true;
	}

	#readReply(line: Line, message: Message, response: Digest): void {
		const events = this.events;
		const {content} = message;
		const error = textOf(message.errorMessage) ?? '';
		const stopReason =
			message.stopReason === 'error' && abortError.test(error) ? 'aborted' : message.stopReason;
		const isBroken = stopReason === 'error' || stopReason === 'aborted';
		const blocks = isBroken ? [] : listOf(content).filter(({type}) => type === 'toolCall');
		for (const call of this.callsIn(blocks, response)) events.add(call);
		for (const block of blocks.filter(({name}) => name === 'subagent')) {
			this.#subagents.start(this.state.thread, block, timeOf(line.timestamp));
		}
		if (blocks.length > 0) return;
		const isRetriable = stopReason === 'error' || stopReason === 'length';
		events.add({type: 'output', response, mayEnd: isRetriable});
		if (stopReason === 'stop') events.add(finished);
		else if (stopReason === 'aborted') events.add({type: 'end', ending: 'interrupted'});
		else if (isRetriable) {
			const ending = stopReason === 'error' ? failureOf(error) : 'finished';
			const end: Settling = {
				type: 'settling',
				within: retriesWithin,
				ending,
				cause: failureCauseIn(error),
			};
			this.state.retriable = {id: line.id, response, end};
			events.add(end);
		}
	}

	#readResult(message: Message): void {
		const {toolName, usage} = message;
		const isCounted = toolName === 'subagent' && this.#subagents.finish(this.state.thread, message);
		if (usage && !isCounted) this.events.add(sideUsageOf(usage, undefined));
		for (const action of this.actionsIn(message)) this.events.add(action);
	}

	#addModel(): void {
		const effort = this.state.effort === 'off' ? undefined : this.state.effort;
		if (this.state.model)
			this.events.add({
				type: 'agent',
				model: {requested: this.state.model, requestedEffort: effort},
			});
	}
}

/** Some providers report the person's interrupt as an error. */
const abortError = /\b(operation|request) (was )?aborted\.?$/i;

const limitError = /\b429\b|(rate|usage)[ _-]?limit|too many requests/i;

const failureOf = (error: string): Settling['ending'] =>
	limitError.test(error) ? 'rate-limited' : 'failed';
