import {addTokens, type Tokens} from '../../crew/facts.ts';
import {TokenColumn} from '../../crew/token-column.ts';
import {DigestMap, noDigest} from '../../store/digest.ts';
import type {Usage} from './steps.ts';

/** One response is logged on several lines, and in several files. Each count's maximum is true. */
export class Responses {
	readonly #rows = new DigestMap();
	readonly #counted = new TokenColumn();
	#length = 0;

	/** The tokens that have not been counted yet, if there are any. */
	uncounted({message, tokens}: Usage): Tokens | undefined {
		if (message === noDigest || !tokens) return tokens;
		const row = this.#rows.get(message);
		const before = row === undefined ? undefined : this.#counted.get(row);
		if (row === undefined || !before) {
			this.#rows.set(message, this.#length);
			this.#counted.set(this.#length++, tokens);
			return tokens;
		}
		const gain = (part: 0 | 1 | 2 | 3): number => Math.max(0, tokens[part] - before[part]);
		const gained: Tokens = [gain(0), gain(1), gain(2), gain(3)];
		if (gained.every((count) => count === 0)) return undefined;
		this.#counted.set(row, addTokens(before, gained));
		return gained;
	}
}
