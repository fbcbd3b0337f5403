import {type Digest, noDigest} from '../store/digest.ts';
import {minute} from '../text/duration.ts';
import type {Action, Thread, TrackingEvent} from '../tracking/events.ts';
import type {Sink} from './format.ts';

/** A line that is dated further back than this is a true step back, as in a copied history. */
const mostDisorder = minute;

/** Adds the tracking events of one file, a line at a time. */
export class EventWriter {
	readonly #sink: Sink<TrackingEvent>;
	readonly #state: {thread?: Thread; at: number; id: Digest};

	constructor(sink: Sink<TrackingEvent>) {
		this.#sink = sink;
		this.#state = sink.remember('events', {at: 0, id: noDigest});
	}

	/** A line dated just before the one above it takes that one's time: file order is the truth. */
	startLine(thread: Thread, time: number, id: Digest): void {
		if (time > this.#state.at || this.#state.at - time > mostDisorder) this.#state.at = time;
		this.#state.thread = thread;
		this.#state.id = id;
	}

	/** A line's events are numbered down from the line's id, so every copy of the line gives the same ids. */
	add(action: Action, thread = this.#state.thread): void {
		this.addAs(this.#state.id === noDigest ? noDigest : this.#state.id--, action, thread);
	}

	/** For an event that other lines tell of too. With `noDigest` it counts each time it is read. */
	addAs(id: Digest, action: Action, thread = this.#state.thread): void {
		const {file, line} = this.#sink;
		if (thread) this.#sink.add({at: this.#state.at, file, line, thread, id, action});
	}
}
