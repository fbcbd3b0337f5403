// One session's messages as tracking events. A message is read again until it is final, and each
// reading adds only what is new in it.

import type {Database, Sink} from '../../parsing/format.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {minute, second} from '../../text/duration.ts';
import {
	type Action,
	finished,
	type Thread,
	type TrackingEvent,
	type Usage,
} from '../../tracking/events.ts';
import type {CommandStarts} from './layout.ts';
import {type Layout, type Message, type Position, pageSize, type Reply} from './layout.ts';
import {bashStartsWithin, callOf, isShell, resultOf, type ToolCall} from './tools.ts';
import type {Variant} from './variant.ts';

/** If a turn goes on after what looked like its last reply, it does so within this time. */
const goesOnWithin = 2 * second;

export class Conversation {
	/** It has a message that may still change. */
	isUnfinished = false;
	/** The time of its latest event. */
	lastEventAt = 0;
	/** The usable messages that it has read. */
	count = 0;
	readonly #sink: Sink<TrackingEvent>;
	readonly #variant: Variant;
	readonly #layout: Layout;
	readonly #id: string;
	readonly #thread: Thread;
	readonly #createdAt: number;
	/** The messages up to here are final. */
	#position: Position = [-1, ''];
	/** What has been added from the messages after that. */
	readonly #added = new Set<Digest>();
	/** A prompt before this time joins the turn. */
	#turnEndsAt = 0;
	#model: string | undefined;
	#title: string | undefined;

	constructor(
		sink: Sink<TrackingEvent>,
		variant: Variant,
		layout: Layout,
		thread: Thread,
		createdAt: number,
	) {
		this.#sink = sink;
		this.#variant = variant;
		this.#layout = layout;
		this.#id = thread.subagent?.id ?? thread.session;
		this.#thread = thread;
		this.#createdAt = createdAt;
	}

	/** No time is recorded for a title, so the first one read holds from the session's start. */
	rename(title: string | undefined, at = this.#createdAt): void {
		if (!title || title === this.#title || this.#thread.subagent) return;
		this.#title = title;
		if (title.startsWith('New session - ')) return;
		this.#add(noDigest, at, {type: 'name', name: title, isGenerated: true});
	}

	async catchUp(database: Database): Promise<void> {
		let previous = this.#position;
		let isUnfinished = false;
		let page: Message[];
		let starts: CommandStarts | undefined;
		do {
			page = await this.#pageAfter(database, previous);
			if (!starts && page.some((message) => this.#hasUnseenStart(message)))
				starts = await this.#layout.commandStarts?.(database, this.#id);
			for (const message of page) {
				// A new reply means that earlier unfinished messages were abandoned, as by a killed process.
				if (message.type === 'reply') [this.#position, isUnfinished] = [previous, false];
				this.#read(message, starts);
				previous = message.position;
				isUnfinished ||= awaitsBill(message);
				if (!isUnfinished) this.#position = previous;
			}
			if (!isUnfinished) this.#added.clear();
		} while (page.length === pageSize);
		this.isUnfinished = isUnfinished;
	}

	async #pageAfter(database: Database, position: Position): Promise<Message[]> {
		const page = await this.#layout.messages(database, this.#id, position);
		return page.map((it) => (it.type === 'reply' ? {...it, ...this.#variant.amend?.(it)} : it));
	}

	/** It has a command that was under way when first read, and took long enough to have had a prompt. */
	#hasUnseenStart(message: Message): boolean {
		const [, id] = message.position;
		return (
			message.type === 'reply' &&
			message.calls.some(
				({id: call, tool, at, seenRunningAt = at}) =>
					isShell(tool) &&
					seenRunningAt - at > bashStartsWithin &&
					!this.#added.has(digest(`${id} ${call} call`)),
			)
		);
	}

	#read(message: Message, starts: CommandStarts | undefined): void {
		const [, id] = message.position;
		// A fork begins with copies of another session's messages, which keep their times.
		if ('at' in message && message.at < this.#createdAt) return;
		if (message.type === 'reply') this.#readReply(id, message, starts);
		if (message.type === 'blank' || !this.#isNew(digest(id))) return;
		if (message.type === 'unusable') {
			this.#sink.skip(message.cause, `${this.#layout.tables.messages} ${id}`);
			return;
		}
		this.count++;
		if (message.type === 'prompt') {
			const {at, text} = message;
			const prompt: Action = {type: 'prompt', joinsTurn: at < this.#turnEndsAt};
			this.#add(digest(id), at, this.#thread.subagent ? {type: 'brief', text} : prompt);
		} else if (message.type === 'turn-end') {
			this.#turnEndsAt = message.at;
			this.#add(digest(id), message.at, {type: 'end', ...message.end});
		}
	}

	#readReply(id: string, reply: Reply, starts: CommandStarts | undefined): void {
		const {at, completedAt, retry, end, handOver} = reply;
		const response = digest(id);
		const output: Action = {type: 'output', response, mayEnd: false};
		if (this.#addOnce(`${id} start`, at, output, ...this.#modelChange(reply))) {
			this.#turnEndsAt = Infinity;
		}
		for (const time of reply.writtenAt) this.#addOnce(`${id} ${time}`, time, {type: 'progress'});
		for (const call of reply.calls)
			this.#readCall(`${id} ${call.id}`, response, call, starts?.get(call.id));
		if (retry) {
			const {at: time, isRateLimit} = retry;
			this.#addOnce(`${id} retry ${time}`, time, {type: 'retry', isRateLimit});
		}
		if (handOver) {
			const plan: Action[] = handOver.hasPlan ? [{type: 'wait', reason: 'plan'}] : [];
			if (this.#addOnce(`${id} hand-over`, handOver.at, ...plan, finished))
				this.#turnEndsAt = handOver.at;
		}
		if (completedAt === undefined) return;
		this.#addOnce(`${id} usage`, completedAt, usageOf(reply, response));
		if (!end) return;
		const {ending, cause} = end;
		const isCertain = ending === 'interrupted' || !reply.mayGoOn;
		const actions: Action[] = isCertain
			? [{type: 'end', ending, cause}]
			: [
					{...output, mayEnd: true},
					{type: 'settling', within: goesOnWithin, ending, cause},
				];
		if (this.#addOnce(`${id} end`, completedAt, ...actions)) {
			this.#turnEndsAt = completedAt + (isCertain ? 0 : goesOnWithin);
		}
	}

	#modelChange({model, effort, isCompaction}: Reply): Action[] {
		if (!model || isCompaction || this.#model === `${model} ${effort}`) return [];
		this.#model = `${model} ${effort}`;
		const requestedEffort = effort === 'default' ? undefined : effort;
		return [{type: 'agent', model: {requested: model, requestedEffort}}];
	}

	#readCall(key: string, response: Digest, toolCall: ToolCall, startedAt = toolCall.at): void {
		const {tool, at, seenRunningAt, endedAt} = toolCall;
		const call = digest(key);
		const isNew = this.#addOnce(
			`${key} call`,
			at,
			callOf(toolCall, {call, response}, this.#sink.nameCommand),
		);
		if (isShell(tool) && seenRunningAt !== undefined) {
			const running: Action = {type: 'progress', call};
			// Unless its start is recorded, a call that is already running when first read began at once.
			if (isNew) this.#addOnce(`${key} start`, startedAt, running);
			// Its row changes with each piece of output. One sign of progress a minute is enough.
			const time = Math.min(seenRunningAt, endedAt ?? Infinity);
			this.#addOnce(`${key} running ${Math.floor(time / minute)}`, time, running);
		}
		if (endedAt !== undefined) this.#addOnce(`${key} result`, endedAt, ...resultOf(toolCall, call));
	}

	/** Returns whether the part of a message that has this key is new. */
	#addOnce(key: string, at: number, ...actions: readonly Action[]): boolean {
		const id = digest(key);
		if (!this.#isNew(id)) return false;
		// Each event needs an id of its own, or it would be dropped as a copy.
		for (const [index, action] of actions.entries()) this.#add(id - index, at, action);
		return true;
	}

	#isNew(id: Digest): boolean {
		if (this.#added.has(id)) return false;
		this.#added.add(id);
		return true;
	}

	#add(id: Digest, at: number, action: Action): void {
		this.lastEventAt = Math.max(this.lastEventAt, at);
		this.#sink.add({at, file: this.#sink.file, line: 0, thread: this.#thread, id, action});
	}
}

const awaitsBill = (message: Message): boolean =>
	message.type === 'blank' ||
	(message.type === 'reply' && (message.completedAt === undefined || message.retry !== undefined));

/** `input` leaves out the cache. */
function usageOf(reply: Reply, response: Digest): Usage {
	const {usage, model, isCompaction} = reply;
	const {input, cache} = usage.tokens ?? {};
	const [fresh, written, read] = [input ?? 0, cache?.write ?? 0, cache?.read ?? 0];
	return {
		type: 'usage',
		response,
		model,
		tokens: [fresh, outputOf(reply, fresh + written + read), written, read],
		cost: usage.cost ?? undefined,
		context: fresh + written + read || undefined,
		isAside: isCompaction,
	};
}

/** Whether `output` includes the reasoning depends on the version and the provider. The total tells. */
function outputOf({usage: {tokens}, mayIncludeReasoning}: Reply, allInput: number): number {
	const [output, reasoning] = [tokens?.output ?? 0, tokens?.reasoning ?? 0];
	const includesReasoning = tokens?.total
		? tokens.total < allInput + output + reasoning
		: mayIncludeReasoning;
	return includesReasoning && output >= reasoning ? output : output + reasoning;
}
