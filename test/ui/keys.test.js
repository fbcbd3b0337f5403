import {expect, test} from 'vitest';
import {keyNames} from '../../source/terminal/key-names.ts';
import {bindings} from '../../source/ui/keys.ts';

test.each(['panes', 'list', 'prose'])('no key has two actions in %s', (context) => {
	const keys = bindings
		.filter(({only}) => !only || only.includes(context))
		.flatMap((binding) => Object.keys(binding.keys));
	expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});

test.each([
	['fast typing', 'aé\u007F\r', {}, ['a', 'é', 'backspace', 'enter']],
	['Esc and then a key', '\u001B/', {}, ['escape', '/']],
	['Esc and then an arrow', '\u001B\u001B[A', {upArrow: true}, ['escape', 'up']],
	['an unknown sequence', '\u001B[200~', {}, []],
])('%s is understood', (_, input, key, names) => {
	expect(keyNames(input, key)).toEqual(names);
});
