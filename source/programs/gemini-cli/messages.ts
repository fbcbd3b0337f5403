// A message is written again, whole, at each change. This takes from each copy what is new in it.

import {EventWriter} from '../../parsing/event-writer.ts';
import {failureCauseIn} from '../../parsing/failure.ts';
import type {CommandNamer, Sink} from '../../parsing/format.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {
	type Action,
	finished,
	type Settling,
	type Thread,
	type TrackingEvent,
	type Usage,
} from '../../tracking/events.ts';
import type {Counts, Message, ToolCall} from './lines.ts';
import {isMadeUpReply, speakerOf, textIn} from './speakers.ts';
import {callOf, hasEnded, resultOf} from './tools.ts';

/** Every reply is first written without its calls, and again some milliseconds later with them. */
const settling: Settling = {type: 'settling', within: 250, ending: 'finished'};

const interrupted: Action = {type: 'end', ending: 'interrupted'};

/** A reply that was under way is written at most this long after its turn was cut off. */
const leftOverWithin = 5 * second;

const isCancelled = ({status}: ToolCall): boolean => status === 'cancelled';

/** The `info` messages after which Gemini CLI is back at its prompt. */
const endingNotices: readonly (readonly [RegExp, Action])[] = [
	[/^(Request cancelled|User cancelled the request)\./, interrupted],
	[/^Agent execution stopped/, finished],
	[/exceed.{0,20}context window/i, {type: 'end', ending: 'failed', cause: 'context full'}],
	[/maximum number of turns/i, {type: 'end', ending: 'failed', cause: 'too many turns'}],
	[/loop (was )?detected/i, {type: 'end', ending: 'failed', cause: 'loop detected'}],
];

type State = {
	/** The parts of messages that have been read. */
	readonly seen: Set<Digest>;
	lastAt: number;
	isInTurn: boolean;
	/** When the turn was cut off. What it was doing may still be written, and does not reopen it. */
	cutOffAt?: number | undefined;
	/** When the latest prompt was sent. */
	promptedAt?: number;
	/** The latest prompt, until anything follows it. */
	prompt?: {readonly key: Digest; readonly at: number} | undefined;
};

export class Messages {
	readonly #thread: Thread;
	readonly #events: EventWriter;
	readonly #state: State;
	readonly #nameCommand: CommandNamer | undefined;

	constructor(sink: Sink<TrackingEvent>, thread: Thread) {
		this.#thread = thread;
		this.#nameCommand = sink.nameCommand;
		this.#events = new EventWriter(sink);
		this.#state = sink.remember<State>('messages', {seen: new Set(), isInTurn: false, lastAt: 0});
	}

	read(message: Message): void {
		const {type, timestamp, tokens, model} = message;
		const id = this.#idOf(message);
		const calls = message.toolCalls ?? [];
		const isLeftOver = type === 'gemini' && this.#isLeftOver(message);
		if (this.#beginIfNew(id, timestamp) && !isLeftOver) this.#add(this.#actionsOf(message, id));
		if (type !== 'gemini') return;
		if (!isLeftOver) for (const call of calls) this.#readCall(message, call);
		if (tokens && this.#beginIfNew(this.#idOf(message, 'tokens'), timestamp)) {
			this.#add([usageOf(tokens, id, model ?? undefined)]);
		}
		const newResults = calls.filter((call) => hasEnded(call) && this.#readResult(message, call));
		if (newResults.length > 0 && this.#isCancelled(message)) this.#add([this.#cutOff(interrupted)]);
	}

	/** The message is a copy of an earlier one under a new id, and counts for nothing. */
	passOver(message: Message): void {
		this.#state.seen.add(this.#idOf(message));
	}

	/** A sub-agent has given its result, at that time or at its last message if that is later. */
	finish(at: number): void {
		this.#events.startLine(this.#thread, Math.max(at, this.#state.lastAt), noDigest);
		this.#add([this.#cutOff(finished)]);
	}

	#actionsOf(message: Message, id: Digest): Action[] {
		const prompt = this.#state.prompt;
		this.#state.prompt = undefined;
		switch (message.type) {
			case 'user':
				return this.#userActions(message, id);
			case 'gemini':
				if (!isMadeUpReply(message)) return this.#reply(message, id);
				// Restoring a saved chat writes its prompts and replies again, with no time between them.
				if (!prompt || timeOf(message.timestamp) - prompt.at > settling.within) return [];
				return [{type: 'prompt-withdrawn', key: prompt.key}, ...this.#reply(message, id)];
			case 'info': {
				const end = endingNotices.find(([notice]) => notice.test(textIn(message)))?.[1];
				return end ? [this.#cutOff(end)] : [];
			}
			case 'error':
				return this.#failure(textIn(message));
			default:
				return [];
		}
	}

	/** Whether a reply belongs to the turn that was cut off. */
	#isLeftOver({timestamp, toolCalls}: Message): boolean {
		const {cutOffAt} = this.#state;
		if (cutOffAt === undefined || !(toolCalls ?? []).every(hasEnded)) return false;
		return timeOf(timestamp) - cutOffAt <= leftOverWithin || Boolean(toolCalls?.some(isCancelled));
	}

	/**
	 * If all of a reply's calls are cancelled the model is not asked again. Older versions write no
	 * notice of that. A reply from before the latest prompt ends nothing.
	 */
	#isCancelled({timestamp, toolCalls}: Message): boolean {
		const {isInTurn, promptedAt = 0} = this.#state;
		const isCurrent = isInTurn && !this.#thread.subagent && timeOf(timestamp) >= promptedAt;
		return isCurrent && Boolean(toolCalls?.every(isCancelled));
	}

	#cutOff(end: Action): Action {
		this.#state.isInTurn = false;
		this.#state.cutOffAt = this.#state.lastAt;
		return end;
	}

	#userActions(message: Message, key: Digest): Action[] {
		const speaker = speakerOf(message);
		if (speaker === 'tool' || speaker === 'context') return [];
		this.#state.cutOffAt = undefined;
		if (this.#thread.subagent) {
			const isBrief = !this.#state.isInTurn;
			this.#state.isInTurn = true;
			return isBrief ? [{type: 'brief', text: digest(textIn(message))}] : [];
		}
		if (speaker === 'command') return [{type: 'command'}];
		this.#state.isInTurn = true;
		if (speaker === 'reminder') return [{type: 'output', response: key, mayEnd: false}];
		this.#state.promptedAt = timeOf(message.timestamp);
		this.#state.prompt = {key, at: this.#state.promptedAt};
		return [{type: 'prompt', joinsTurn: false, key}];
	}

	/** A sub-agent's text ends nothing: it goes on until it calls `complete_task`. */
	#reply({toolCalls}: Message, response: Digest): Action[] {
		const mayEnd = !toolCalls?.length && !this.#thread.subagent;
		this.#state.isInTurn = !mayEnd;
		this.#state.cutOffAt = undefined;
		const output: Action = {type: 'output', response, mayEnd};
		return mayEnd ? [output, settling] : [output];
	}

	/** A slash command that fails between turns is logged as an error too. */
	#failure(text: string): Action[] {
		if (!this.#state.isInTurn && !text.startsWith('[API Error')) return [];
		this.#state.isInTurn = false;
		const isLimit = /RESOURCE_EXHAUSTED|"code": ?429|exhausted your|quota increase/.test(text);
		return [
			{type: 'end', ending: isLimit ? 'rate-limited' : 'failed', cause: failureCauseIn(text)},
		];
	}

	#readCall(message: Message, toolCall: ToolCall): void {
		const call = this.#idOf(message, `call ${toolCall.id}`);
		// A call's `timestamp` is rewritten when it ends. If it has ended, the reply's time is its start.
		const time = (!hasEnded(toolCall) && toolCall.timestamp) || message.timestamp;
		if (!this.#beginIfNew(call, time)) return;
		this.#state.isInTurn = true;
		this.#state.cutOffAt = undefined;
		const ids = {call, response: this.#idOf(message)};
		this.#add([callOf(toolCall, ids, message.toolCalls ?? [], this.#nameCommand)]);
	}

	/** Returns whether the result is new. */
	#readResult(message: Message, call: ToolCall): boolean {
		const part = this.#idOf(message, `result ${call.id}`);
		const isNew = this.#beginIfNew(part, call.timestamp ?? message.timestamp);
		if (isNew) this.#add(resultOf(call, this.#idOf(message, `call ${call.id}`)));
		return isNew;
	}

	/** Resuming a chat in the older form copies it to a new file. Both give the same ids. */
	#idOf({id}: Message, part = ''): Digest {
		const {subagent, session} = this.#thread;
		return digest(`${subagent?.id ?? session} ${id} ${part}`);
	}

	/** Returns whether that part of a message is new. If so, the next events get its id and time. */
	#beginIfNew(part: Digest, timestamp: string): boolean {
		if (this.#state.seen.has(part)) return false;
		this.#state.seen.add(part);
		this.#state.lastAt = timeOf(timestamp);
		this.#events.startLine(this.#thread, this.#state.lastAt, part);
		return true;
	}

	#add(actions: readonly Action[]): void {
		for (const action of actions) this.#events.add(action);
	}
}

/** `input` includes the cached part, but not what the model's built-in tools have fed it. */
function usageOf(counts: Counts, response: Digest, model: string | undefined): Usage {
	const [input, cached] = [counts.input ?? 0, counts.cached ?? 0];
	const uncached = Math.max(0, input - cached) + (counts.tool ?? 0);
	const output = (counts.output ?? 0) + (counts.thoughts ?? 0);
	const context = input || undefined;
	return {type: 'usage', response, model, tokens: [uncached, output, 0, cached], context};
}
