import {expect, test} from 'vitest';
import {plainJson, plainText} from '../../source/text/plain.ts';
import {formatCompact, listSome, plural} from '../../source/text/words.ts';

test('plain text can do nothing in a terminal, and keeps what can be read', () => {
	expect(plainText('a\u001B[2J\u009Bb\u202Ec\uD800')).toBe('a\uFFFD[2J\uFFFDb\uFFFDc\uFFFD');
	expect(plainText('one\ntwo\t李 👩‍💻')).toBe('one two 李 👩‍💻');
});

test('plain JSON holds no control character, and means the same', () => {
	const text = '\u001B\u007F\u009B\u2028';
	expect(plainJson(text)).toMatch(/^[ -~]+$/);
	expect(JSON.parse(plainJson(text))).toBe(text);
});

const invisible = [...'\u202A\u202E\u2066\u200F\u061C\u200B\u2060\u00AD\u3164\uFFF9\u{E0041}'];

test.each(invisible)('the invisible %j is marked in text, and escaped in JSON', (character) => {
	expect(plainText(`a${character}b`)).toBe('a\uFFFDb');
	const value = {[character]: `é${character}`};
	expect(plainJson(value, 2)).toMatch(/^[\n -~]+é[\n -~]+$/);
	expect(JSON.parse(plainJson(value))).toEqual(value);
});

test('what scripts and emoji need is kept', () => {
	const text =
		'می\u200Cروم ❤\uFE0F \u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}';
	expect(plainText(text)).toBe(text);
});

test('counts and lists', () => {
	expect([1, 1234].map((count) => plural(count, 'row'))).toEqual(['1 row', '1,234 rows']);
	expect([999, 1000, 12_400, 999_500].map(formatCompact)).toEqual(['999', '1.0k', '12k', '1.0M']);
	expect(listSome(['a', 'b', 'c'], 2)).toBe('a, b and 1 more');
});
