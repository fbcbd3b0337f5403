import fc from 'fast-check';
import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import {Keyboard} from '../../source/terminal/keyboard.ts';
import {seeded} from '../support/arbitraries.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** What Ink would read, one key at a time, with the other events in their places. */
function heard(...chunks) {
	const keyboard = new Keyboard();
	const all = [];
	keyboard.on('event', (event) => all.push(event));
	keyboard.on('readable', () => {
		for (let key = keyboard.read(); key !== null; key = keyboard.read()) all.push(key);
	});
	for (const chunk of chunks) keyboard.receive(chunk);
	vi.runAllTimers();
	return all;
}

const escapeKey = '\u001B[27u';
const pasted = (text) => `\u001B[200~${text}\u001B[201~`;

test.each([
	['fast typing', 'aé🦀\u007F\r', ['a', 'é', '🦀', '\u007F', '\r']],
	['a lone Esc', '\u001B', [escapeKey]],
	['Esc and then a key', '\u001B/', [escapeKey, '/']],
	['Esc and then an arrow', '\u001B\u001B[A', [escapeKey, '\u001B[A']],
	['Esc and then [', '\u001B[', [escapeKey, '[']],
	['a paste', `j${pasted('x\u001B[Aq')}k`, ['j', {type: 'paste', text: 'x\u001B[Aq'}, 'k']],
	['a paste with no end', '\u001B[200~fix it', [{type: 'paste', text: 'fix it'}]],
	['a click', '\u001B[<0;300;2M\u001B[<0;300;2m', [{type: 'click', x: 299, y: 1}]],
	['the wheel', '\u001B[<64;1;1M', [{type: 'wheel', x: 0, y: 0, direction: -1}]],
	['a right click', '\u001B[<2;1;1M', []],
	['a mouse report in the old form', '\u001B[M xq', []],
])('%s', (_, text, expected) => {
	expect(heard(text)).toEqual(expected);
});

test('a huge paste is cut, and none of it becomes a key', () => {
	const chunks = Array.from({length: 100}, () => 'x'.repeat(65_536));
	expect(heard('\u001B[200~', ...chunks, '\u001B[201~')).toEqual([
		{type: 'paste', text: 'x'.repeat(1000)},
	]);
});

test('it makes no difference where the input is cut into chunks', () => {
	const pieces = [
		'q',
		'\u001B[1;2C',
		'\u001BOA',
		pasted('fix it'),
		'\u001B[<65;9;9M',
		'\u001B[M xq',
	];
	const property = fc.property(
		fc.array(fc.constantFrom(...pieces), {maxLength: 6}),
		fc.integer({min: 1, max: 9}),
		(typed, length) => {
			const text = typed.join('');
			const chunks = text.match(new RegExp(`.{1,${length}}`, 'gs')) ?? [];
			expect(heard(...chunks)).toEqual(heard(text));
		},
	);
	fc.assert(property, seeded(200));
});
