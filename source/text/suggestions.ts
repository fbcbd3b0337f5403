import leven from 'leven';
import {UsageError} from './user-error.ts';

/** The name that was probably meant, if any is close enough. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
	const word = typed.toLowerCase();
	const begun = word.length >= 3 ? names.find((name) => name.startsWith(word)) : undefined;
	return slipOf(word, names) ?? begun;
}

/** The name that is only a slip or two away from what was typed, if there is one. */
export function slipOf(typed: string, names: readonly string[]): string | undefined {
	const word = typed.toLowerCase();
	// Two slips in a short word make another word: `temp` is no attempt at `demo`.
	const mostSlips = word.length > 5 ? 2 : 1;
	const [closest] = names
		.filter((name) => Math.abs(name.length - word.length) <= mostSlips)
		.sort((a, b) => slipsBetween(word, a) - slipsBetween(word, b));
	return closest && slipsBetween(word, closest) <= mostSlips ? closest : undefined;
}

/** A second line for an error's message, or nothing. */
export function didYouMean(meant: string | undefined): string {
	return meant ? `\nDid you mean ${meant}?` : '';
}

/** Throws unless what was typed is one of the names. `noun` says what they name. */
export function knownName<Name extends string>(
	noun: string,
	typed: string,
	names: readonly Name[],
): Name {
	const name = names.find((each) => each === typed);
	if (name !== undefined) return name;
	const hint = didYouMean(nearest(typed, names));
	throw new UsageError(`unknown ${noun} "${typed}"; the ${noun}s are ${names.join(', ')}${hint}`);
}

/** Levenshtein distance counts two swapped letters as two edits, but they are one slip. */
function slipsBetween(word: string, name: string): number {
	const lettersOf = (text: string): string => [...text].sort().join('');
	const edits = leven(word, name);
	return edits === 2 && lettersOf(word) === lettersOf(name) ? 1 : edits;
}
