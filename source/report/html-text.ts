import {plainText} from '../text/plain.ts';

/** Escapes text for an element or a quoted attribute. */
export function escaped(text: string): string {
	return plainText(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
