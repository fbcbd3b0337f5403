// Control characters, line breaks and the marks that reorder or hide text.
const active = /[\p{Cc}\p{Cs}\u2028\u2029\u200E\u200F\u061C\u202A-\u202E\u2066-\u2069]/gu;

/** Text from a log, made unable to do anything in a terminal but be read. */
export function plainText(text: string): string {
	return text.replace(active, (character) => (/\s/.test(character) ? ' ' : '\uFFFD'));
}

/** JSON that is safe to print: JSON.stringify leaves the 8-bit terminal controls as they are. */
export function plainJson(value: unknown, indent?: number): string {
	return JSON.stringify(value, undefined, indent).replace(
		/[\u007F-\u009F\u2028\u2029]/g,
		(character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
	);
}
