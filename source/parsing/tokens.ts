import type {Tokens} from '../pricing/tokens.ts';
import type {Optional} from './validation.ts';

/** Tokens under the names that DinoStack and crew-top's own JSON give them. */
export type NamedTokens = Optional<{
	input: number;
	output: number;
	cache_creation: number;
	cache_read: number;
}>;

export function tokensOf(named: NamedTokens | null | undefined): Tokens | undefined {
	if (!named) return undefined;
	const {input, output, cache_creation: creation, cache_read: read} = named;
	if (typeof (input ?? output ?? creation ?? read) !== 'number') return undefined;
	return [input ?? 0, output ?? 0, creation ?? 0, read ?? 0];
}
