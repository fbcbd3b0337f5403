// What is typed in mid-turn waits in a queue, and reaches the model in one of three ways: as a
// later `user` line, as an attachment, or with no line but its removal from the queue.

import type {JsonObject, Memory} from '../../parsing/format.ts';
import {type Digest, digest} from '../../store/digest.ts';
import type {Action} from '../../tracking/events.ts';
import {textIn} from './lines.ts';
import {notificationsIn, speakerOf} from './speakers.ts';

type Entry = {
	/** Tells entries with the same text apart. */
	readonly key: number;
	readonly text: Digest;
	readonly at: number;
	readonly isPrompt: boolean;
	/** An attachment has delivered it, so its removal is no second prompt. */
	isDelivered: boolean;
};

const digestOf = (text: string): Digest => digest(text.trim());

type State = {
	count: number;
	/** Oldest first. */
	open: Entry[];
	/** Those that have left the queue since the model last wrote, and whose line may yet follow. */
	readonly dequeued: Entry[];
	removed: Entry[];
};

export class Queue {
	readonly #state: State;

	constructor(memory: Memory) {
		this.#state = memory.remember<State>('queue', {count: 0, open: [], dequeued: [], removed: []});
	}

	/** A `queue-operation` line. */
	operate({operation, content}: JsonObject, at: number): Action[] {
		const text = textIn(content);
		const digested = digestOf(text);
		if (operation === 'enqueue') {
			const isPrompt =
				text !== '' && speakerOf(text, {}) === 'person' && !/^\/[\w:-]+(\s|$)/.test(text);
			this.#state.open.push({
				key: ++this.#state.count,
				text: digested,
				at,
				isPrompt,
				isDelivered: false,
			});
			return isPrompt ? [] : notificationsIn(text);
		}
		if (operation === 'dequeue') this.#state.dequeued.push(...this.#state.open.splice(0, 1));
		else if (operation === 'popAll') this.#state.open = [];
		if (operation !== 'remove') return [];

		const named = text ? this.#state.open.findLastIndex((entry) => entry.text === digested) : -1;
		const [entry] = this.#state.open.splice(named, 1);
		if (!entry?.isPrompt || entry.isDelivered) return [];
		this.#state.removed.push(entry);
		return [{type: 'prompt', joinsTurn: true, typedAt: entry.at, key: entry.key}];
	}

	/** A `queued_command` attachment, which takes the place of a removal with the same text. */
	attach(attachment: JsonObject): Action[] {
		const text = textIn(attachment.prompt);
		const digested = digestOf(text);
		const open = this.#state.open.find((entry) => entry.text === digested && !entry.isDelivered);
		const removed = this.#state.removed.find((entry) => entry.text === digested);
		if (open && !removed) open.isDelivered = true;
		this.#state.removed = this.#state.removed.filter((entry) => entry !== removed);
		const isPrompt =
			attachment.commandMode === 'prompt' && speakerOf(text, attachment) === 'person';
		const actions: Action[] = isPrompt
			? [{type: 'prompt', joinsTurn: true, typedAt: (removed ?? open)?.at}]
			: notificationsIn(text);
		// A line's events are numbered in order. A fork's copy of this line withdraws nothing, so the
		// withdrawal goes last, where it changes no other event's number.
		return removed ? [...actions, {type: 'prompt-withdrawn', key: removed.key}] : actions;
	}

	/** When the prompt on a `user` line was typed, if it came through the queue. */
	typedAt(text: string): number | undefined {
		const digested = digestOf(text);
		const entry = [...this.#state.dequeued, ...this.#state.open].find(
			(each) => each.text === digested,
		);
		return (entry ?? this.#state.dequeued.findLast(({isPrompt}) => isPrompt))?.at;
	}

	/** The model has written, so all that left the queue before has been delivered. */
	forgetDelivered(): void {
		this.#state.dequeued.length = 0;
		this.#state.removed.length = 0;
	}
}
