// A chat's file: a log of messages and edits or, in the older form, one document.
// An edit changes only what the model remembers. The work that it removes was done, and stays.

import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf, listOf, oneLineOf} from '../../parsing/fields.ts';
import type {DocumentKind, JsonObject, LogKind, Sink} from '../../parsing/format.ts';
import {accept, explain, parseJsonDocument, textOf} from '../../parsing/validation.ts';
import {noDigest} from '../../store/digest.ts';
import {parseTimestamp} from '../../text/timestamp.ts';
import {UserError} from '../../text/user-error.ts';
import type {Origin} from '../../timeline/vocabulary.ts';
import type {Thread, TrackingEvent} from '../../tracking/events.ts';
import {type Header, type Message, validHeader, validMessage} from './lines.ts';
import {Messages} from './messages.ts';
import {isMadeUpReply} from './speakers.ts';
import {threadOf} from './threads.ts';

const messageTypes = new Set<unknown>(['user', 'gemini', 'info', 'error', 'warning']);

const isHeader = (line: JsonObject): boolean => 'sessionId' in line && 'projectHash' in line;

export const chatLog: LogKind<TrackingEvent> = {
	shape: 'lines',
	resumes: true,
	recognises: (line) =>
		isHeader(line) ||
		'lastUpdated' in fieldsOf(line.$set) ||
		(line.type === 'gemini' && 'id' in line && 'timestamp' in line),
	open(sink, disk) {
		const opening = sink.remember<{owner?: Owner}>('opening', {});
		let chat = opening.owner && new Chat(sink, opening.owner);
		return (line) => {
			if (isHeader(line) && !accept(validHeader, line, sink)) return;
			if (!chat) {
				const header = isHeader(line) && validHeader(line) ? line : undefined;
				opening.owner = ownerOf(sink, header, disk);
				chat = new Chat(sink, opening.owner);
				if (header) chat.readSummary(header);
			}
			if (!isHeader(line)) chat.readLine(line);
		};
	},
};

export const chatDocument: DocumentKind<TrackingEvent> = {
	shape: 'document',
	recognises: (head) => /"(projectHash|lastUpdated)"\s*:/.test(head) && /"messages"\s*:/.test(head),
	isOneLiner: (value) => isHeader(value) && 'messages' in value,
	parse(text, sink, disk) {
		const document = parseJsonDocument(text);
		if (!validHeader(document)) throw new UserError(explain(validHeader, document));
		const chat = new Chat(sink, ownerOf(sink, document, disk));
		sink.countItems(chat.readList(document.messages));
		chat.readSummary(document);
	},
};

type Owner = {
	readonly thread: Thread;
	/**
	 * Whether `summary` is a title. In a sub-agent's chat it is the result, which ends the run and
	 * must not be shown.
	 */
	readonly hasTitle: boolean;
};

function ownerOf({file}: Origin, header: Header | undefined, disk: Disk): Owner {
	const thread = threadOf(file.path, header, disk);
	return {thread, hasTitle: header !== undefined && !thread.subagent && header.kind !== 'subagent'};
}

type State = {
	lastUpdated?: number | undefined;
	/**
	 * The chat has been opened again, to resume it or to compress it. Compressing writes the summary
	 * and the kept messages under new ids, and unlike a prompt none is followed by a `lastUpdated`.
	 */
	isReopened: boolean;
};

class Chat {
	readonly #sink: Sink<TrackingEvent>;
	readonly #owner: Owner;
	readonly #messages: Messages;
	readonly #state: State;
	/** After a reopening, the latest message. Only the next line shows if it is new or such a copy. */
	#undecided: Message | undefined;

	constructor(sink: Sink<TrackingEvent>, owner: Owner) {
		this.#sink = sink;
		this.#owner = owner;
		this.#messages = new Messages(sink, owner.thread);
		this.#state = sink.remember<State>('chat', {isReopened: false});
	}

	readLine(line: JsonObject): void {
		if (line.$set) this.#readChange(fieldsOf(line.$set));
		else if (line.$patch || line.$rewindTo) this.#decide('copy');
		else if (messageTypes.has(line.type) && accept(validMessage, line, this.#sink)) {
			if (line.type !== 'user' && !isMadeUpReply(line)) this.#decide('new');
			if (!this.#state.isReopened) this.#messages.read(line);
			else {
				if (this.#undecided) this.#messages.passOver(this.#undecided);
				this.#undecided = line;
			}
		}
		this.#sink.holdsLine = this.#undecided !== undefined;
	}

	/** Reads a whole list of messages, and returns how many of them are good. */
	readList(list: unknown): number {
		const good = listOf(list).filter((item, index): item is Message =>
			accept(validMessage, item, this.#sink, `/messages/${index}`),
		);
		for (const [index, message] of good.entries()) {
			// A prompt with a made-up reply was written by a restore or a compression, not typed now.
			const isCopy = message.type === 'user' && isMadeUpReply(good[index + 1] ?? {});
			if (isCopy) this.#messages.passOver(message);
			else this.#messages.read(message);
		}
		return good.length;
	}

	/** A summary has no time of its own. It is dated at the chat's last change. */
	readSummary({lastUpdated, summary}: JsonObject): void {
		this.#state.lastUpdated = parseTimestamp(textOf(lastUpdated) ?? '') ?? this.#state.lastUpdated;
		const {thread, hasTitle} = this.#owner;
		const [name, at] = [oneLineOf(summary), this.#state.lastUpdated];
		if (!name || at === undefined) return;
		if (hasTitle) {
			const {file, line} = this.#sink;
			const action = {type: 'name', name, isGenerated: true} as const;
			this.#sink.add({at, file, line, thread, id: noDigest, action});
		} else if (thread.subagent || thread.isHeadless) this.#messages.finish(at);
	}

	#readChange(change: JsonObject): void {
		if (change.lastUpdated && this.#undecided) this.#decide('new');
		if (change.messages) {
			this.#decide('copy');
			this.readList(change.messages);
		}
		this.#state.isReopened ||= change.sessionId !== undefined;
		this.readSummary(change);
	}

	/** Ends the reopening, and reads or passes over the message that was held back. */
	#decide(verdict: 'new' | 'copy'): void {
		const message = this.#undecided;
		this.#undecided = undefined;
		this.#state.isReopened = false;
		if (message && verdict === 'new') this.#messages.read(message);
		else if (message) this.#messages.passOver(message);
	}
}
