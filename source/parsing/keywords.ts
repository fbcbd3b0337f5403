const lettersOf = (text: string): string =>
	text
		.normalize('NFKC')
		.toLowerCase()
		.replace(/[\s._-]/g, '');

/**
 * For words that a person or a model types. Returns a function that gives a known word in its
 * proper spelling, whatever its case and separators, and any other text as it is.
 */
export function keywords(words: Iterable<string>): (text: string) => string {
	const proper = new Set(words);
	const byLetters = new Map([...proper].map((word) => [lettersOf(word), word]));
	return (text) => (proper.has(text) ? text : (byLetters.get(lettersOf(text)) ?? text));
}
