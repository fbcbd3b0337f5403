import {expect, onTestFinished, test, vi} from 'vitest';
import {formatNear, formatZone} from '../../source/text/clock.ts';
import {formatAge, formatDuration, parseDuration} from '../../source/text/duration.ts';
import {parseTimestamp} from '../../source/text/timestamp.ts';

const present = Date.UTC(2026, 10, 3, 2, 30);

function inZone(zone) {
	vi.stubEnv('TZ', zone);
	onTestFinished(() => vi.unstubAllEnvs());
}

test.each([
	'2026-11-03T02:30:00Z',
	'2026-11-03t02:30:00.0004z',
	'2026-11-03 02:30',
	'2026-11-03T02:30:00,0',
	'2026-11-03T08:00:00+05:30',
	'2026-11-02 21:30:00 -0500',
	'2026-11-03T03:30+01',
])('%s is one time in any zone', (text) => {
	inZone('Asia/Tokyo');
	expect(parseTimestamp(text)).toBe(present);
});

test('the usual spelling agrees with Date', () => {
	for (let time = 0; time < 5e12; time += 1_234_567_891) {
		const text = new Date(time).toISOString();
		expect(parseTimestamp(text)).toBe(time);
		expect(parseTimestamp(text.replace(/\.\d+/, ''))).toBe(time - (time % 1000));
	}
});

test.each(['2016-12-31T23:59:60Z', '2017-01-01T05:29:60.5+05:30'])(
	'%s is a leap second',
	(text) => {
		expect(parseTimestamp(text)).toBe(Date.UTC(2017, 0, 1) - 1);
	},
);

test.each([
	'',
	'0000-00-00T00:00:00Z',
	'2026-11-03T02:60:00Z',
	'03/11/2026 02:30',
	'2026-11-03',
	'1793673000',
	'2026-02-30T00:00:00Z',
	'2026-13-01T00:00:00Z',
	'2026-11-00T00:00:00Z',
	'2026-11-03T25:00:00Z',
	'2026-11-03T02:30:00 EST',
])('%j is not guessed at', (text) => {
	expect(parseTimestamp(text)).toBeUndefined();
});

test('times show in the local zone, with the date on another day', () => {
	inZone('America/St_Johns');
	expect(formatZone(present)).toBe('UTC-03:30');
	expect(formatNear(present, present)).toBe('23:00');
	expect(formatNear(present, present + 3_600_000)).toBe('2 Nov 23:00');
});

test('a duration needs its unit', () => {
	expect(['90s', '1.5h', '2 days'].map(parseDuration)).toEqual([90_000, 5_400_000, 172_800_000]);
	for (const text of ['10', '-5m', 'soon', '5 mangoes'])
		expect(parseDuration(text)).toBeUndefined();
});

test.each([
	[59, '<1m', '59s'],
	[90, '1m', '1m30s'],
	[3599, '59m', '59m'],
	[7800, '2h10m', '2h10m'],
	[86_400, '1d', '1d'],
])('%i seconds are an age of %s and a length of %s', (seconds, age, length) => {
	expect([formatAge(seconds * 1000), formatDuration(seconds * 1000)]).toEqual([age, length]);
});
