/** An id that is only ever compared, kept as a 53-bit number: a sixth of the string's size. */
export type Digest = number;

/** Stands for a missing id; no text digests to it. */
export const noDigest: Digest = 0;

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

/** A map from digests to row numbers, in two typed arrays with linear probing. */
export class DigestMap {
	#keys = new Float64Array(64);
	#rows = new Int32Array(64);
	#size = 0;

	get(key: Digest): number | undefined {
		if (key === noDigest) return undefined;
		const slot = this.#slotOf(key);
		return this.#keys[slot] === key ? this.#rows[slot] : undefined;
	}

	set(key: Digest, row: number): void {
		if (key === noDigest) return;
		const slot = this.#slotOf(key);
		this.#rows[slot] = row;
		if (this.#keys[slot] === key) return;
		this.#keys[slot] = key;
		if (++this.#size > this.#keys.length * 0.7) this.#grow();
	}

	#slotOf(key: Digest): number {
		const keys = this.#keys;
		const mask = keys.length - 1;
		let slot = key & mask;
		while (keys[slot] !== key && keys[slot] !== noDigest) slot = (slot + 1) & mask;
		return slot;
	}

	#grow(): void {
		const keys = this.#keys;
		const rows = this.#rows;
		this.#keys = new Float64Array(keys.length * 2);
		this.#rows = new Int32Array(keys.length * 2);
		this.#size = 0;
		for (let slot = 0; slot < keys.length; slot++) this.set(keys[slot] ?? 0, rows[slot] ?? 0);
	}
}
