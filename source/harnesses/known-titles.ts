// A harness's writer chooses its own ids and notes, and may spell a title in them, as in
// `job-tide-tables`. Only a search of the text can find that.
import type {Rules} from '../sentinel/rules.ts';
import {getOrCreate} from '../store/maps.ts';

const word = /[\p{L}\p{N}]+/gu;

const byRules = new WeakMap<Rules, KnownTitles>();

export class KnownTitles {
	/** Each title as a slug, and each beginning of one. The value says whether it is whole. */
	readonly #slugs = new Map<string, boolean>();
	/** Titles such as "2027" would match dates, so they count only as a whole text. */
	readonly #letterless = new Set<string>();
	/** Each spelling has its own number, so that ids which differed only in a title still differ. */
	readonly #standIns = new Map<string, string>();

	/** All that is read under the same rules shares its titles, and so their numbers. */
	static under(rules: Rules): KnownTitles {
		if (!byRules.has(rules)) byRules.set(rules, new KnownTitles());
		return byRules.get(rules) as KnownTitles;
	}

	add(title = ''): void {
		let slug = '';
		for (const each of title.match(word) ?? []) {
			slug += `-${each.toLowerCase()}`;
			if (!this.#slugs.has(slug)) this.#slugs.set(slug, false);
		}
		if (/\p{L}/u.test(slug)) this.#slugs.set(slug, true);
		else if (title) this.#letterless.add(title);
	}

	/** A title of one word is too common to look for in an id, unless a hyphen comes before it. */
	hide(text: string, kind: 'id' | 'prose'): string {
		if (kind === 'prose' && this.#letterless.has(text)) return 'title';
		// Scopes are matched folder by folder, so `cart/api.ts` must not be taken for "cart api".
		if (kind === 'id' && text.includes('/'))
			return text.replace(/[^/]+/g, (part) => this.hide(part, kind));
		const words = [...text.matchAll(word)];
		let result = '';
		let taken = 0;
		for (const [first, {index: start}] of words.entries()) {
			if (start < taken) continue;
			const title = this.#longestAt(words, first);
			const last = title.at(-1);
			if (!last || (title.length === 1 && kind === 'id' && text[start - 1] !== '-')) continue;
			const end = last.index + last[0].length;
			const next = (): string => `title${this.#standIns.size + 1}`;
			result +=
				text.slice(taken, start) + getOrCreate(this.#standIns, text.slice(start, end), next);
			taken = end;
		}
		return result + text.slice(taken);
	}

	#longestAt(words: readonly RegExpExecArray[], first: number): RegExpExecArray[] {
		let slug = '';
		let end = first;
		for (let index = first; index < words.length; index++) {
			slug += `-${words[index]?.[0].toLowerCase()}`;
			if (!this.#slugs.has(slug)) break;
			if (this.#slugs.get(slug)) end = index + 1;
		}
		return words.slice(first, end);
	}
}

export const holdsStandIn = (id: string): boolean => /title\d/.test(id);
