import {type Digest, noDigest} from '../store/digest.ts';
import {minute} from '../text/duration.ts';
import type {Action, Thread, TrackingEvent} from '../tracking/events.ts';
import type {Sink} from './format.ts';

/** A line that is dated further back than this is a true step back, as in a copied history. */
const mostDisorder = minute;

/** Adds the tracking events of one file, a line at a time. */
export class EventWriter {
	readonly #sink: Sink<TrackingEvent>;
	#thread: Thread | undefined;
	#at = 0;
	#id = noDigest;

	constructor(sink: Sink<TrackingEvent>) {
		this.#sink = sink;
	}

	/** A line dated just before the one above it takes that one's time: file order is the truth. */
	startLine(thread: Thread, time: number, id: Digest): void {
		if (time > this.#at || this.#at - time > mostDisorder) this.#at = time;
		this.#thread = thread;
		this.#id = id;
	}

	/** A line's events are numbered down from the line's id, so every copy of the line gives the same ids. */
	add(action: Action, thread = this.#thread): void {
		this.addAs(this.#id === noDigest ? noDigest : this.#id--, action, thread);
	}

	/** For an event that other lines tell of too. With `noDigest` it counts each time it is read. */
	addAs(id: Digest, action: Action, thread = this.#thread): void {
		const {file, line} = this.#sink;
		if (thread) this.#sink.add({at: this.#at, file, line, thread, id, action});
	}
}
