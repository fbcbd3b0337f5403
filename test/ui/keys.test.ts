import {expect, test} from 'vitest';
import {bindings} from '../../source/ui/keys.ts';

test('no key has two actions', () => {
	const keys = bindings.flatMap((binding) => Object.keys(binding.keys));
	expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});
