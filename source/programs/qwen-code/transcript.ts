// A session's or a sub-agent's file. A fork begins with a copy of its original's lines, ids and all.
import {EventWriter} from '../../parsing/event-writer.ts';
import {countOf, fieldsOf, oneLineOf} from '../../parsing/fields.ts';
import type {JsonObject, LogKind, Sink} from '../../parsing/format.ts';
import {accept, textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Action, Ending, Thread, TrackingEvent} from '../../tracking/events.ts';
import {type Line, textIn, validLine, validResponse} from './lines.ts';
import {failureOf, isForTurn, subagentOf, usageOf} from './model-calls.ts';
import {Tools} from './tools.ts';

export const transcript: LogKind<TrackingEvent> = {
	shape: 'lines',
	resumes: true,
	recognises: (line) =>
		typeof line.sessionId === 'string' &&
		typeof line.uuid === 'string' &&
		('systemPayload' in line || Array.isArray(fieldsOf(line.message).parts)),
	open(sink) {
		const parser = new TranscriptParser(sink);
		return (line) => {
			if (accept(validLine, line, sink)) parser.parse(line);
		};
	},
};

const endings = new Map<unknown, Ending>([
	['completed', 'finished'],
	['failed', 'failed'],
	['cancelled', 'interrupted'],
]);

type State = {thread?: Thread; response: Digest};

class TranscriptParser {
	readonly #sink: Sink<TrackingEvent>;
	readonly #events: EventWriter;
	readonly #tools: Tools;
	readonly #state: State;

	constructor(sink: Sink<TrackingEvent>) {
		this.#sink = sink;
		this.#events = new EventWriter(sink);
		this.#tools = new Tools(sink);
		this.#state = sink.remember<State>('transcript', {response: noDigest});
	}

	parse(line: Line): void {
		const thread = this.#threadOf(line);
		this.#events.startLine(thread, timeOf(line.timestamp), digest(line.uuid));
		const payload = fieldsOf(line.systemPayload);
		if (line.type === 'user') this.#add(promptIn(line));
		else if (line.type === 'assistant') this.#add(this.#replyIn(line));
		else if (line.type === 'tool_result') this.#add(this.#tools.resultsIn(line));
		else if (line.subtype === 'custom_title') this.#add(nameIn(payload));
		else if (line.subtype === 'ui_telemetry') {
			this.#readTelemetry(fieldsOf(payload.uiEvent), line, thread);
		}
	}

	#add(actions: readonly Action[]): void {
		for (const action of actions) this.#events.add(action);
	}

	#threadOf(line: Line): Thread {
		const {sessionId: session} = line;
		const [id, branch] = [textOf(line.agentId), textOf(line.gitBranch)];
		const last = this.#state.thread;
		if (last?.session === session && last.subagent?.id === id && last.branch === branch)
			return last;
		const role = oneLineOf(line.agentName);
		const subagent = id === undefined ? undefined : ({id, kind: 'agent', role} as const);
		this.#state.thread = {
			program: 'qwen-code',
			session,
			subagent,
			folder: textOf(line.cwd),
			branch,
			// A sub-agent's tokens are in its session's file, which may be gone.
			mayLackTokens: id !== undefined,
		};
		return this.#state.thread;
	}

	/** A sub-agent's reply is several lines: its text with its tokens, and then one for each call. */
	#replyIn(line: Line): Action[] {
		const state = this.#state;
		const isCallOfReply = line.agentId && line.agentRound === undefined && !textIn(line);
		if (!isCallOfReply) {
			state.response = digest(line.uuid);
			this.#tools.reset();
		}
		const {response} = state;
		const calls = this.#tools.callsIn(line, response);
		const context = contextIn(line, response);
		if (calls.length > 0) return [...calls, ...context];
		return [
			{type: 'output', response, mayEnd: true},
			{type: 'settling', within: line.agentId ? 2 * second : 250, ending: 'finished'},
			...context,
		];
	}

	#readTelemetry(event: JsonObject, line: Line, thread: Thread): void {
		const name = event['event.name'];
		const response = digest(line.uuid);
		if (name === 'qwen-code.tool_call') this.#tools.noteDecision(event);
		else if (name === 'qwen-code.api_error' && isForTurn(event)) {
			this.#add([{type: 'output', response, mayEnd: true}, failureOf(event)]);
		} else if (name === 'qwen-code.api_response' && accept(validResponse, event, this.#sink)) {
			const usage = usageOf(event, response);
			// The sub-agents in a fork's copy are the original's.
			const id = line.forkedFrom ? undefined : subagentOf(event);
			// Housekeeping also runs as a sub-agent. It stays unconfirmed, so the session gets its tokens.
			if (id) this.#events.add(usage, {...thread, subagent: {id, kind: 'unconfirmed'}});
			else this.#events.add({...usage, isAside: true});
		}
	}
}

function promptIn(line: Line): Action[] {
	if (line.agentId) return [{type: 'brief', text: digest(textIn(line).trim())}];
	if (!line.subtype) return [{type: 'prompt', joinsTurn: false}];
	if (line.subtype === 'mid_turn_user_message') {
		return [{type: 'prompt', joinsTurn: true, wasTypedInTurn: true}];
	}
	// A report from the background, a timer or a goal. It is logged as the model is asked to answer it.
	const asked: Action = {type: 'output', response: noDigest, mayEnd: false};
	return [...endedTasksIn(textIn(line)), {type: 'wake'}, asked];
}

function endedTasksIn(text: string): Action[] {
	return text.split('<task-notification>').flatMap((report) => {
		const task = /<task-id>([\w-]+)</.exec(report)?.[1];
		const ending = endings.get(/<status>(\w+)</.exec(report)?.[1]);
		return task && ending ? {type: 'background-ended', task, ending} : [];
	});
}

function contextIn(line: Line, response: Digest): Action[] {
	const [model, window] = [textOf(line.model), countOf(line.contextWindowSize)];
	const context = countOf(fieldsOf(line.usageMetadata).promptTokenCount);
	return model ? [{type: 'usage', response, model, tokens: undefined, context, window}] : [];
}

function nameIn({customTitle, titleSource}: JsonObject): Action[] {
	const name = oneLineOf(customTitle);
	return name ? [{type: 'name', name, isGenerated: titleSource === 'auto'}] : [];
}
