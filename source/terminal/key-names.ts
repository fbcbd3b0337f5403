// What Ink makes of a key, as the name that the key table uses. A character is its own name.
import type {Key} from 'ink';

export function keyName(input: string, key: Key): string | undefined {
	if (key.upArrow) return 'up';
	if (key.downArrow) return 'down';
	if (key.leftArrow) return key.shift ? 'shiftLeft' : 'left';
	if (key.rightArrow) return key.shift ? 'shiftRight' : 'right';
	if (key.tab) return key.shift ? 'shiftTab' : 'tab';
	if (key.return || input === '\n') return 'enter';
	// Ink 6 calls the Backspace key "delete".
	if (key.backspace || key.delete) return 'backspace';
	const named = (['escape', 'pageUp', 'pageDown', 'home', 'end'] as const).find(
		(name) => key[name],
	);
	if (named) return named;
	if (key.ctrl) return `ctrl${input.toUpperCase()}`;
	return /^\P{Cc}$/u.test(input) ? input : undefined;
}
