// The far side's output. It remembers what it has sent of each part, and sends only the difference.

import jsonPatch from 'fast-json-patch';
import {inMegabytes, messageLimit} from '../system/input-limits.ts';
import {startOfTime} from '../timeline/vocabulary.ts';
import type {
	FarAnswer,
	Hello,
	MachinePart,
	Part,
	PartChange,
	PatchStep,
	StreamMessage,
} from './messages.ts';
import {protocol} from './messages.ts';

/** `json` is a copy, since a part shares lists with a tracker that goes on adding to them. */
type Sent = {readonly part: Part; readonly json: object; readonly patchedBytes: number};

/** JSON has no infinity, so the start of time is sent as 0. */
const textOf = (value: object): string =>
	JSON.stringify(value, (_, each) => (each === startOfTime ? 0 : each));

export class PartSender {
	readonly #write: (line: string) => void;
	readonly #sent = new Map<string, Sent>();
	readonly #tooLarge = new WeakSet<Part>();
	#changes = 0;

	constructor(write: (line: string) => void) {
		this.#write = write;
		this.#send({type: 'hello', protocol, version: CREW_TOP_VERSION});
	}

	beat(id?: number, answer?: FarAnswer): void {
		this.#send({type: 'beat', at: Date.now(), changes: this.#changes, id, answer});
	}

	/** Brings the near side up to date. `machine` is told of the parts that are too large to send. */
	update(parts: ReadonlyMap<string, Part>, machine: MachinePart): void {
		const before = this.#changes;
		for (const [key, part] of parts) this.#sendPart(key, part);
		const tooLarge = [...parts].filter(([, part]) => this.#tooLarge.has(part));
		const cause = `more than ${inMegabytes(messageLimit)} to send; try a shorter --since`;
		const unread = [...machine.unread, ...tooLarge.map(([key]) => ({path: key, cause}))];
		this.#sendPart(machineKey, {kind: 'machine', value: {...machine, unread}});
		for (const key of this.#sent.keys()) {
			const part = parts.get(key);
			// An old copy of a part that has grown too large would look stalled.
			if (key === machineKey || (part && !this.#tooLarge.has(part))) continue;
			this.#sent.delete(key);
			this.#change({type: 'gone', key});
		}
		if (this.#changes > before) this.beat();
	}

	#sendPart(key: string, part: Part): void {
		const sent = this.#sent.get(key);
		if (sent?.part === part || this.#tooLarge.has(part)) return;
		const text = textOf(part.value);
		if (Buffer.byteLength(text) + roomForTheRest > messageLimit) {
			this.#tooLarge.add(part);
			return;
		}
		const json = JSON.parse(text);
		const patch = sent ? (jsonPatch.compare(sent.json, json) as PatchStep[]) : [];
		const patchedBytes = sent
			? sent.patchedBytes + (patch.length && textOf(patch).length)
			: Infinity;
		// The near side bounds its memory by counting bytes, and that count starts afresh with a whole part.
		const isWhole = patchedBytes > text.length;
		this.#sent.set(key, {part, json, patchedBytes: isWhole ? 0 : patchedBytes});
		if (isWhole) this.#change({type: 'whole', key, kind: part.kind, value: json});
		else if (patch.length > 0) this.#change({type: 'patch', key, patch});
	}

	#change(change: PartChange): void {
		this.#changes++;
		this.#send(change);
	}

	#send(message: Hello | StreamMessage): void {
		this.#write(`${JSON.stringify(message)}\n`);
	}
}

/** No session has this id. */
const machineKey = '';
/** The bytes that a message may have besides its part, most of them for a key that is a path. */
const roomForTheRest = 8192;
