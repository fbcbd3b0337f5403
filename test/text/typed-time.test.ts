import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {parseWindow} from '../../source/crew/query/view.ts';
import * as clock from '../../source/text/clock.ts';
import {day, formatAge, formatDuration, hour} from '../../source/text/duration.ts';
import {toTimestamp} from '../../source/text/timestamp.ts';
import {parseTypedTime} from '../../source/text/typed-time.ts';
import {seeded} from '../support/arbitraries.ts';

function inZone(zone) {
	vi.stubEnv('TZ', zone);
	onTestFinished(() => vi.unstubAllEnvs());
}

const {formatZone, ...formatters} = clock;
const {formatClock, formatDate, formatDay, formatSeconds} = clock;
const yearOf = (time) => new Date(time).getFullYear();
const joined =
	(...parts) =>
	(time) =>
		parts.map((part) => part(time)).join(' ');

const forms = [
	...Object.values(formatters),
	toTimestamp,
	...[formatDay, formatDate].flatMap((date) =>
		[formatClock, formatSeconds].flatMap((time) => [
			joined(date, time),
			joined(date, yearOf, time),
			joined(date, yearOf, time, formatZone),
		]),
	),
];

const presents = fc.integer({min: Date.UTC(2020, 0), max: Date.UTC(2040, 0)});

test.each(['UTC', 'America/St_Johns', 'Asia/Kolkata', 'Pacific/Auckland'])(
	'in %s, every printed time reads back as a time that prints the same',
	(zone) => {
		inZone(zone);
		const ages = fc.oneof(fc.nat(22 * hour), fc.nat(360 * day));
		const property = fc.property(presents, ages, (present, age) => {
			const time = present - age;
			for (const form of forms) {
				const printed = form(time, present);
				const read = parseTypedTime(printed, present);
				expect(form(read, present)).toBe(printed);
				// Only a clock with no day can mean another day.
				if (age < 22 * hour || !/^[\d:]+$/.test(printed)) {
					expect(new Date(read).toDateString()).toBe(new Date(time).toDateString());
				}
			}
			for (const form of [formatAge, formatDuration]) {
				expect(form(present - parseTypedTime(`${form(age)} ago`, present))).toBe(form(age));
			}
		});
		fc.assert(property, seeded(100));
	},
);

// Tuesday 3 November, 08:00 in India.
const present = Date.UTC(2026, 10, 3, 2, 30);

test.each([
	['07:00', '2026-11-03T01:30Z'],
	['9:00', '2026-11-02T03:30Z'],
	['2026-11-03', '2026-11-02T18:30Z'],
	['2026-11-03 07:00', '2026-11-03T01:30Z'],
	['2026-11-03T07:00Z', '2026-11-03T07:00Z'],
	['20m ago', '2026-11-03T02:10Z'],
	['1h30m', '2026-11-03T01:00Z'],
	['now', '2026-11-03T02:30Z'],
	['today', '2026-11-02T18:30Z'],
	['yesterday', '2026-11-01T18:30Z'],
	[' Yesterday  14:00 ', '2026-11-02T08:30Z'],
	['Monday, 2 November 2026, 14:00', '2026-11-02T08:30Z'],
	['2 Nov 14:00 UTC', '2026-11-02T14:00Z'],
	['4 Nov', '2025-11-03T18:30Z'],
	['29 Feb', '2024-02-28T18:30Z'],
	['Mon 3 Nov', '2025-11-02T18:30Z'],
])('typed in India, %j is %s', (typed, time) => {
	inZone('Asia/Kolkata');
	expect(parseTypedTime(typed, present)).toBe(Date.parse(time));
});

test.each(['', 'soon', '31 Nov', '0 Nov', '3 Nox', 'Mon 3 Nov 2026', '3 Nov 24:00', 'Tue', 'UTC'])(
	'%j is no time',
	(typed) => {
		expect(parseTypedTime(typed, present)).toBeUndefined();
	},
);

test.each([
	['23:30', '2023-12-31T23:30Z'],
	['00:30', '2024-01-01T00:30Z'],
	['02:00', '2024-01-01T02:00Z'],
	['31 Dec 23:30', '2023-12-31T23:30Z'],
	['30 Dec', '2023-12-30T00:00Z'],
	['2 Jan', '2024-01-02T00:00Z'],
	['yesterday', '2026-11-02T00:00Z'],
])('with a log of a New Year long past, %s is %s', (typed, time) => {
	inZone('UTC');
	const period = {start: Date.UTC(2023, 11, 31, 23), end: Date.UTC(2024, 0, 1, 1)};
	expect(parseTypedTime(typed, present, period)).toBe(Date.parse(time));
});

test('a window since yesterday does not move back with its end', () => {
	inZone('UTC');
	const end = Date.UTC(2026, 10, 2, 18);
	expect(parseWindow('yesterday', end, present)).toEqual({since: Date.UTC(2026, 10, 2)});
	expect(parseWindow('2h ago', end, present)).toEqual({since: end - 2 * hour});
	expect(parseWindow('01:00', end, present)).toEqual({since: Date.UTC(2026, 10, 2, 1)});
});
