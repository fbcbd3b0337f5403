import {getOrCreate} from '../store/collections.ts';

const word = /[\p{L}\p{N}]+|\S/gu;

/** Finds any of many phrases in a text, in time that does not grow with their number. */
export class PhraseReplacer {
	/** Each phrase, with a number of its own. */
	readonly #serials = new Map<string, number>();
	readonly #lengthsByFirstWord = new Map<string, Set<number>>();

	add(phrase: string): void {
		const first = phrase.match(word)?.[0];
		if (!first) return;
		getOrCreate(this.#serials, phrase, () => this.#serials.size + 1);
		getOrCreate(this.#lengthsByFirstWord, first, () => new Set()).add(phrase.length);
	}

	/** Replaces whole words only, and the longest phrase where several start together. */
	replace(text: string, replacement: (phrase: string, serial: number) => string): string {
		const words = [...text.matchAll(word)];
		const ends = new Set(words.map((match) => match.index + match[0].length));
		let result = '';
		let taken = 0;
		for (const {0: first, index} of words) {
			if (index < taken) continue;
			const found = [...(this.#lengthsByFirstWord.get(first) ?? [])]
				.map((length) => index + length)
				.filter((end) => ends.has(end) && this.#serials.has(text.slice(index, end)));
			if (found.length === 0) continue;
			const end = Math.max(...found);
			const phrase = text.slice(index, end);
			result += text.slice(taken, index) + replacement(phrase, this.#serials.get(phrase) as number);
			taken = end;
		}
		return result + text.slice(taken);
	}
}
