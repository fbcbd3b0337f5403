// Ink's key events, as the names that the key table uses. A character is its own name.
import type {Key} from 'ink';

const controls: Readonly<Record<string, string>> = {
	'\r': 'enter',
	'\n': 'enter',
	'\t': 'tab',
	'\b': 'backspace',
	'\u007F': 'backspace',
	'\u0003': 'ctrlC',
	'\u0015': 'ctrlU',
	'\u001A': 'ctrlZ',
};

export function keyNames(input: string, key: Key): string[] {
	const named = nameOf(key);
	if (named) return [named];
	if (key.ctrl) return [`ctrl${input.toUpperCase()}`];
	// A sequence that Ink does not know arrives without its escape, and is not typing.
	if (/^\[[\d;<?]+[A-Za-z~]$/.test(input)) return [];
	// Keys typed fast, or pasted, arrive as one string; Esc and then a key arrive as Meta.
	const typed = [...input].flatMap((each) => controls[each] ?? (/\p{Cc}/u.test(each) ? [] : each));
	return key.meta ? ['escape', ...typed] : typed;
}

function nameOf(key: Key): string | undefined {
	if (key.upArrow) return 'up';
	if (key.downArrow) return 'down';
	if (key.leftArrow) return key.shift ? 'shiftLeft' : 'left';
	if (key.rightArrow) return key.shift ? 'shiftRight' : 'right';
	if (key.tab) return key.shift ? 'shiftTab' : 'tab';
	if (key.return) return 'enter';
	// Ink reports the Backspace key as Delete.
	if (key.backspace || key.delete) return 'backspace';
	return (['pageUp', 'pageDown', 'home', 'end', 'escape'] as const).find((name) => key[name]);
}
