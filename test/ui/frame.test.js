import fs from 'node:fs';
import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {paint} from '../../source/ui/draw/theme.ts';
import {Frame} from '../../source/ui/frame.ts';
import {bindings} from '../../source/ui/keys.ts';
import {reduce} from '../../source/ui/reducer.ts';
import {initialState} from '../../source/ui/state.ts';
import {seeded} from '../support/arbitraries.js';
import {load} from '../support/crew.js';
import {crowded, crowdedAt, demo, hostile} from '../support/crews.js';
import {fixture, scratch} from '../support/scratch.js';

const worldOf = ({crew}, mode, size) => ({
	...{crew, mode, size},
	clock: crew.newestRow ?? Date.now(),
	places: [],
	notices: [],
	isDismissed: () => false,
});

const linesOf = (frame) => frame.lines().map((line) => paint(line, {styles: 'none', ascii: false}));

const keyPresses = fc.array(
	fc.oneof(
		{weight: 9, arbitrary: fc.constantFrom(...bindings.flatMap(({keys}) => Object.keys(keys)))},
		{weight: 2, arbitrary: fc.constantFrom('enter', 'escape', 'backspace')},
		{weight: 1, arbitrary: fc.string({unit: 'binary', minLength: 1, maxLength: 1})},
	),
	{maxLength: 25, size: 'max'},
);
const sizes = fc.record({
	width: fc.integer({min: 1, max: 200}),
	height: fc.integer({min: 1, max: 60}),
});

const crews = {
	'the demo': () => demo,
	'a crowd': (place) => place.write('log.jsonl', [...crowded, ...hostile(crowdedAt)]),
	'an empty log': (place) => place.write('log.jsonl', ''),
	'every fixture': () => fs.readdirSync(fixture('')).map(fixture),
};

test.each(Object.keys(crews))('on %s, no keys take a frame beyond its terminal', async (name) => {
	const inputs = await load(crews[name](scratch()));
	const property = fc.property(
		fc.constantFrom('live', 'replay'),
		sizes,
		keyPresses,
		(mode, size, keys) => {
			const world = worldOf(inputs, mode, size);
			let frame = new Frame(world, initialState(mode, {}));
			for (const key of keys) {
				const next = reduce(frame, key);
				if (typeof next !== 'string') frame = new Frame(world, next);
				const lines = linesOf(frame);
				expect(lines).toHaveLength(size.height);
				expect(
					lines.filter((line) => stringWidth(line) > size.width || /\p{Cc}/u.test(line)),
				).toEqual([]);
			}
		},
	);
	fc.assert(property, seeded(40));
});

test('from 40×10 up the mode, the worst alarm, the focused pane and the way out all show', async () => {
	const inputs = await load(demo);
	const playhead = Date.parse('2026-03-10T02:05:00Z');
	const titles = {
		agents: 'Agents',
		work: 'Open work',
		stalls: 'Stalls',
		sentinel: 'Sentinel',
		nudges: 'Nudges',
		timeline: 'Timeline',
	};
	for (const width of [40, 59, 79, 80, 100, 200]) {
		for (const height of [10, 15, 16, 21, 22, 24, 30, 60]) {
			for (const [focus, title] of Object.entries(titles)) {
				const frame = new Frame(
					worldOf(inputs, 'replay', {width, height}),
					initialState('replay', {playhead, focus}),
				);
				const pattern = new RegExp(
					`REPLAY.*nudges 3.*infra held.*${title}.*>[ ~*]\\S.*q quit$`,
					's',
				);
				expect(linesOf(frame).join('\n'), `${focus} at ${width}×${height}`).toMatch(pattern);
			}
		}
	}
});
