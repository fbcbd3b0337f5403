// What the terminal sent, as the names that the key table uses. A character is its own name.
import type {Key} from 'ink';

const esc = '\u001B';

const controls: Readonly<Record<string, string>> = {
	[esc]: 'escape',
	'\r': 'enter',
	'\n': 'enter',
	'\t': 'tab',
	'\b': 'backspace',
	'\u007F': 'backspace',
	'\u0003': 'ctrlC',
	'\u0015': 'ctrlU',
	'\u001A': 'ctrlZ',
};

/**
 * `key` is Ink's reading of `sent`, which holds for one escape sequence only: keys typed fast or
 * pasted arrive as one string, and so does Esc with the key after it.
 */
export function keyNames(sent: string, key: Key): string[] {
	const start = sent.lastIndexOf(esc);
	const isSequence = start >= 0 && /^[[O]./.test(sent.slice(start + 1));
	const typed = [...(isSequence ? sent.slice(0, start) : sent)].flatMap(
		(each) => controls[each] ?? (/\p{Cc}/u.test(each) ? [] : each),
	);
	const named = isSequence && nameOf(key);
	return named ? [...typed, named] : typed;
}

function nameOf(key: Key): string | undefined {
	if (key.upArrow) return 'up';
	if (key.downArrow) return 'down';
	if (key.leftArrow) return key.shift ? 'shiftLeft' : 'left';
	if (key.rightArrow) return key.shift ? 'shiftRight' : 'right';
	if (key.tab) return 'shiftTab';
	if (key.delete) return 'backspace';
	return (['pageUp', 'pageDown', 'home', 'end'] as const).find((name) => key[name]);
}
