/** A 53-bit hash of an id that is only ever compared. It takes a sixth of the string's memory. */
export type Digest = number;

/** Marks a missing id. No text hashes to it. */
export const noDigest: Digest = 0;

/** The history stores its results, so the function must never change. */
export function digest(text: string | null | undefined): Digest {
	if (!text) return noDigest;
	let low = 0x811c9dc5;
	let high = text.length;
	for (let index = 0; index < text.length; index++) {
		const code = text.charCodeAt(index);
		low = Math.imul(low ^ code, 0x9e3779b1);
		low ^= low >>> 15;
		high = Math.imul(high + code, 0x85ebca6b);
		high ^= high >>> 13;
	}
	return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

const highOf = (key: Digest): number => (key / 2 ** 32) | 0;

/** A slot holds the key's low half, its high half, and the row plus one (0 marks a free slot). */
const slotSize = 3;

/** A map from digests to row numbers, in one typed array with linear probing. */
export class DigestMap {
	private capacity = 64;
	private cells = new Int32Array(this.capacity * slotSize);
	private size = 0;

	get(key: Digest): number | undefined {
		if (key === noDigest) return undefined;
		const stored = this.cells[this.find(key | 0, highOf(key)) + 2] as number;
		return stored === 0 ? undefined : stored - 1;
	}

	set(key: Digest, row: number): void {
		if (key === noDigest || !this.put(key | 0, highOf(key), row + 1)) return;
		if (++this.size > this.capacity * 0.7) this.grow();
	}

	/** Returns whether the key is new. */
	private put(low: number, high: number, stored: number): boolean {
		const cells = this.cells;
		const first = this.find(low, high);
		const isNew = cells[first + 2] === 0;
		cells[first] = low;
		cells[first + 1] = high;
		cells[first + 2] = stored;
		return isNew;
	}

	/** Where the key's slot starts, or the free one that it would take. */
	private find(low: number, high: number): number {
		const cells = this.cells;
		const mask = this.capacity - 1;
		for (let slot = low & mask; ; slot = (slot + 1) & mask) {
			const first = slot * slotSize;
			if (cells[first + 2] === 0 || (cells[first] === low && cells[first + 1] === high))
				return first;
		}
	}

	private grow(): void {
		const cells = this.cells;
		this.capacity *= 2;
		this.cells = new Int32Array(this.capacity * slotSize);
		for (let first = 0; first < cells.length; first += slotSize) {
			const stored = cells[first + 2] as number;
			if (stored !== 0) this.put(cells[first] as number, cells[first + 1] as number, stored);
		}
	}
}

/** An id for something that its source gives none. The same text always gives the same id. */
export const madeUpId = (text: string): string => digest(text).toString(16).padEnd(16, '0');
