import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import {Throttle} from '../../source/terminal/throttle.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** When frames of this cost are drawn, if one is asked for every 10 ms for a minute. */
function framesOfAFlood(cost) {
	const throttle = new Throttle();
	const start = performance.now();
	const times = [];
	const draw = () => {
		times.push(performance.now() - start);
		throttle.begin();
		vi.advanceTimersByTime(cost);
		throttle.end();
	};
	while (performance.now() - start < 60_000) {
		throttle.request(draw);
		vi.advanceTimersByTime(10);
	}
	return times;
}

const gapsOf = (times) => times.slice(1).map((time, index) => time - times[index]);

test('the first frame is drawn at once, and cheap ones at most about eight times a second', () => {
	const times = framesOfAFlood(1);
	expect(times[0]).toBe(0);
	expect(Math.min(...gapsOf(times))).toBeGreaterThanOrEqual(120);
	expect(times.length).toBeGreaterThan(400);
});

test('costly frames come more seldom, but never much more than a second apart', () => {
	expect(framesOfAFlood(20).length).toBeLessThan(120);
	expect(Math.max(...gapsOf(framesOfAFlood(200)))).toBeLessThan(1300);
});
