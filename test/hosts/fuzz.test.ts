// Changes values in what a host sends. Whatever gets past the schema must not crash or hang an output.
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {totalsBy} from '../../source/crew/totals/totals.ts';
import {exportRecord} from '../../source/export/record.ts';
import {recordText} from '../../source/export/record-text.ts';
import {Mirror} from '../../source/hosts/mirror.ts';
import {toMarkdown} from '../../source/report/markdown.ts';
import {buildReport} from '../../source/report/report.ts';
import {seeded} from '../support/arbitraries.ts';
import {jsonAt, load, snapshotAt} from '../support/crew.ts';
import {screenOf} from '../support/frames.ts';
import {Wire} from '../support/hosts.ts';
import {expectValidSnapshot} from '../support/output-schemas.ts';
import {fixture} from '../support/scratch.ts';

const odd = {
	number: [0, -1, 0.5, 7, 1e15, -1e15, 1e300, -1e300, Number.MAX_VALUE],
	string: [
		'',
		'__proto__',
		'constructor',
		'waiting',
		'hold',
		'permission',
		'\u001B[2J\ud800#(date)',
	],
	boolean: [true, false],
	object: [null, {}, [], undefined],
};

/** Each place that holds a value, by the names on the way to it, so that long lists do not crowd out the rest. */
function placesIn(holder, trail = '', places = new Map()) {
	for (const [key, value] of Object.entries(holder)) {
		const here = Array.isArray(holder) ? `${trail}[]` : `${trail}.${key}`;
		places.set(here, [...(places.get(here) ?? []), [holder, key]]);
		if (value && typeof value === 'object') placesIn(value, here, places);
	}
	return places;
}

const pick = (items, number) => items[number % items.length];
const number = fc.noBias(fc.nat());
const plans = fc.array(fc.tuple(number, number, number), {minLength: 1, maxLength: 8});

test.each(['demo', 'dinostack', 'autocode/project'])('%s', async (name) => {
	const inputs = await load(fixture(name));
	const wire = new Wire().send(inputs);
	const wholes = wire.messages.filter(({type}) => type === 'whole');
	const end = inputs.crew.end(Date.now());
	let accepted = 0;
	const property = fc.property(plans, (plan) => {
		const messages = structuredClone(wholes);
		const places = [...placesIn(messages.map(({value}) => value)).values()];
		for (const [a, b, c] of plan) {
			const [holder, key] = pick(pick(places, a), b);
			const before = holder[key];
			holder[key] = pick(odd[typeof before] ?? [0], c);
			// Only what the schema lets through is of interest, so any other change is taken back.
			const mirror = new Mirror();
			for (const message of JSON.parse(
				JSON.stringify(wholes.map((each, index) => ({...each, value: messages[index].value}))),
			))
				mirror.apply(message, 0);
			if ([...mirror.parts.values()].some(({fault}) => fault)) holder[key] = before;
			else [wire.mirror, accepted] = [mirror, accepted + 1];
		}
		const crew = wire.crew();
		for (const at of [end - 20 * 60_000, end]) expectValidSnapshot(jsonAt({crew}, at));
		const snapshot = snapshotAt({crew}, end, {since: end - 86_400_000});
		totalsBy(snapshot.query, 'day');
		toMarkdown(
			buildReport(snapshot, {withTitles: true, replay: {paths: [], flags: [], agents: new Set()}}),
		);
		JSON.parse([...recordText(exportRecord(snapshot, end))].join(''));
		const screen = screenOf(
			{crew},
			{mode: 'replay', size: [160, 50], clock: end, playhead: end - 20 * 60_000},
		);
		for (const key of ['1', 'd', 'i', 'e', '7'])
			expect(screen.press(key).text()).not.toContain('\u001B');
	});
	fc.assert(property, seeded(15));
	expect(accepted).toBeGreaterThan(15);
});

test.each([
	[[{op: 'add', path: '/__proto__/polluted', value: 1}]],
	[[{op: 'add', path: '/constructor/prototype/polluted', value: 1}]],
	[[{op: 'remove', path: '/nothing/there'}]],
	[[{op: 'replace', path: '', value: 7}]],
])('the patch %j makes its part unread', async (patch) => {
	const wire = new Wire().send(await load(fixture('pi')));
	wire.mirror.apply({type: 'patch', key: 'synthetic-pi', patch}, 0);
	expect(wire.crew().unread).toMatchObject([{path: 'gpu:synthetic-pi'}]);
	expect({}.polluted).toBeUndefined();
});
