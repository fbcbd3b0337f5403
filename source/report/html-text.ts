import {plainText} from '../text/plain.ts';

/** Text that stays text, in an element or in a quoted attribute. */
export function escaped(text: string): string {
	return plainText(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
