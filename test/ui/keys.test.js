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
	['Backspace', '', {delete: true}, ['backspace']],
	['Esc and then a key', 'q', {meta: true}, ['escape', 'q']],
	['an unknown sequence', '[200~', {}, []],
])('%s is understood', (_, input, key, names) => {
	expect(keyNames(input, key)).toEqual(names);
});
