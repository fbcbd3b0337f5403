import type {Tokens} from '../../crew/facts.ts';
import {formatCount} from '../../text/words.ts';

export function describeTokens([input, output, written, read]: Tokens): string {
	const cache = `${formatCount(written)} to the cache, ${formatCount(read)} from it`;
	return `${formatCount(input)} in, ${formatCount(output)} out, ${cache}`;
}
