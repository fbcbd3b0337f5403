import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {bindings} from '../../source/ui/keys.ts';
import {seeded} from '../support/arbitraries.ts';
import {load} from '../support/crew.ts';
import {crowded, crowdedAt, hostile, night} from '../support/crews.ts';
import {screenOf} from '../support/frames.ts';
import {fixture, scratch} from '../support/scratch.ts';
import {writeSpenders} from '../support/spenders.js';

const cell = {x: fc.nat(199), y: fc.nat(59)};
const keyPresses = fc.array(
	fc.oneof(
		{weight: 9, arbitrary: fc.constantFrom(...bindings.flatMap(({keys}) => Object.keys(keys)))},
		{weight: 2, arbitrary: fc.constantFrom('enter', 'escape', 'backspace')},
		{weight: 1, arbitrary: fc.string({unit: 'binary', minLength: 1, maxLength: 1})},
		{weight: 2, arbitrary: fc.record({type: fc.constant('click'), ...cell})},
		{
			weight: 1,
			arbitrary: fc.record({
				type: fc.constant('wheel'),
				...cell,
				direction: fc.constantFrom(1, -1),
			}),
		},
		{
			weight: 1,
			arbitrary: fc.record({type: fc.constant('paste'), text: fc.string({unit: 'binary'})}),
		},
	),
	{maxLength: 25, size: 'max'},
);
const sizes = fc.record({
	width: fc.integer({min: 1, max: 200}),
	height: fc.integer({min: 1, max: 60}),
});

const crews = {
	'a record': () => night,
	'the demo': () => fixture('demo'),
	'a crowd': (place) => place.write('log.jsonl', [...crowded, ...hostile(crowdedAt)]),
	'an empty log': (place) => place.write('log.jsonl', ''),
	'a crew that spends': (place) => writeSpenders(place, {percent: 93}),
	'every fixture': () => fixture(''),
};

test.each(Object.keys(crews))('on %s, no input takes a frame beyond its terminal', async (name) => {
	const inputs = await load(crews[name](scratch()));
	const property = fc.property(
		fc.constantFrom('live', 'replay'),
		sizes,
		keyPresses,
		(mode, size, keys) => {
			const screen = screenOf(inputs, {mode, size: [size.width, size.height]});
			for (const key of keys) {
				const lines = screen.press(key).lines();
				expect(lines).toHaveLength(size.height);
				expect(
					lines.filter((line) => stringWidth(line) > size.width || /\p{Cc}/u.test(line)),
				).toEqual([]);
			}
		},
	);
	fc.assert(property, seeded(25));
});

test('from 40×10 up the mode, the worst alarm, the focused pane and the way out all show', async () => {
	const inputs = await load(night);
	const playhead = Date.parse('2026-03-10T02:05:00Z');
	const titles = {
		agents: 'Agents',
		work: 'Open work',
		stalls: 'Stalls',
		sentinel: 'Sentinel',
		nudges: 'Nudges',
		timeline: 'Timeline',
		totals: 'Time and money',
	};
	for (const width of [40, 59, 79, 80, 100, 200]) {
		for (const height of [10, 15, 16, 21, 22, 24, 30, 60]) {
			for (const [focus, title] of Object.entries(titles)) {
				const screen = screenOf(inputs, {mode: 'replay', size: [width, height], playhead, focus});
				const pattern = new RegExp(
					`REPLAY.*nudges 3.*infra held.*${title}.*>[ ~*]\\S.*q quit$`,
					's',
				);
				expect(screen.text(), `${focus} at ${width}×${height}`).toMatch(pattern);
			}
		}
	}
});

test.each([
	[120, 40, 1],
	[80, 24, 2],
	[60, 25, 2],
])('at %i×%i the help takes at most %i pages', async (width, height, pages) => {
	const playhead = Date.parse('2026-03-10T02:05:00Z');
	const screen = screenOf(await load(night), {
		mode: 'replay',
		size: [width, height],
		playhead,
	}).press('?');
	expect(screen.text()).toMatch(/Help.*Go to who needs you next/s);
	screen.press(...Array.from({length: pages - 1}, () => 'pageDown'));
	expect(screen.text()).toMatch(/Finding; nudge; new model/);
	expect(screen.text()).not.toMatch(/↓ \d+ more|…$/m);
});
