// Control characters, line breaks and the marks that reorder or hide text.
const active = /[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}\u2028\u2029\uFFF9-\uFFFB]/gu;
/** Invisible too, but scripts and emoji need them: joiners, variation selectors and a flag's tags. */
const shaping =
	/[\p{Join_Control}\p{Variation_Selector}]|\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F}/u;
const activeOrShaping = new RegExp(`(${shaping.source})|${active.source}`, 'gu');

/** Text from a log, made unable to do anything in a terminal but be read. */
export function plainText(text: string): string {
	return text.replace(
		activeOrShaping,
		(character, kept?: string) => kept ?? (/\s/.test(character) ? ' ' : '\uFFFD'),
	);
}

/** JSON that is safe to print: JSON.stringify escapes only the 7-bit controls. No text is lost. */
export function plainJson(value: unknown, indent?: number): string {
	return JSON.stringify(value, undefined, indent).replace(/[^\n -~]+/g, (text) =>
		text.replace(active, escaped),
	);
}

/** JSON writes a character above U+FFFF as two escapes, one for each UTF-16 unit. */
function escaped(character: string): string {
	return character.replace(
		/./gs,
		(unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
	);
}
