import {expect, test} from 'vitest';
import {groupings} from '../../source/crew/totals/totals.ts';
import {load} from '../support/crew.ts';
import {screenOf} from '../support/frames.ts';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {writeSpenders} from '../support/spenders.js';

async function screenAt(minute, {percent, size = [120, 40], ...choices} = {}) {
	const inputs = await load(writeSpenders(scratch(), {percent}));
	return screenOf(inputs, {mode: 'replay', size, playhead: minutes(minute), ...choices});
}

const totalRow = (screen) => screen.lines().find((line) => /^│ +total /.test(line));

test('every grouping with several rows shows the same total, which is that of the top line', async () => {
	const screen = (await screenAt(60)).press('7');
	const totals = {};
	for (const grouping of groupings.filter((each) => each !== 'host')) {
		expect(screen.text()).toContain(`Time and money by ${grouping}`);
		totals[grouping] = totalRow(screen)?.match(/\S*\d\S*/g);
		screen.press('b');
	}
	// Sonnet wrote 440,000 tokens at $15 a million. GPT-5 read 200,000 at $1.25 and wrote 100,000 at $10.
	const total = ['1h32m', '2h10m', '2h', '21h40m', '824k', '$7.85+'];
	expect(totals).toMatchObject({model: total, agent: total, sprint: total});
	expect(screen.lines()[0]).toContain('$7.85+ ');
	expect(screen.press('B').text()).toContain('by project');
});

test('the sums obey the filter and the playhead', async () => {
	const screen = (await screenAt(20)).press('7', 'b', 'b', 'b');
	expect(screen.text()).toMatch(/> Fix the checkout +\S+ +40m +2h .*\$4\.50/);
	expect(screen.text()).not.toContain('house-model-1');
	const filtered = await screenAt(60, {filter: {agents: ['x1']}});
	expect(filtered.press('7').text()).toMatch(/\$1\.25 (at )?list.*> \S+ +━+ +12m .*\$1\.25/s);
});

test('sorted by cost, the total stays last', async () => {
	const sorts = {totals: {column: 'COST', isReversed: true}};
	const screen = await screenAt(60, {focus: 'totals', grouping: 'agent', sorts});
	expect(screen.text()).toMatch(/by agent.*Tune the search.*invoices.*Fix the checkout.*total/s);
});

test('details name the model with no price, and the way to price it', async () => {
	const screen = (await screenAt(60)).press('down', 'enter');
	expect(screen.text()).toMatch(
		/Cost +not priced\. No price for house-model-1: add it under "prices"/,
	);
});

test('a sprint and a work item have their own cost', async () => {
	const screen = await screenAt(60, {grouping: 'sprint'});
	expect(screen.press('7', 'enter').text()).toMatch(
		/Sprint checkout.*Cost +\$6\.60 at list prices of \d/s,
	);
	expect(screen.press('escape', '2', 'enter').text()).toMatch(/Work s1\.1.*Cost +\$3\.60 at list/s);
	expect(screen.press('escape', 's').text()).toMatch(/checkout .*\$6\.60/);
});

test('a call that has not returned by the playhead shows no outcome', async () => {
	const text = (await screenAt(13)).press('enter').text();
	expect(text).toMatch(/Calling +Bash for 1m: Run the cart tests/);
	expect(text).not.toMatch(/failed|rounding\.ts/);
});

test("descriptions and paths show in an agent's details, and in no other view", async () => {
	const about = /cart tests|cart\.ts|0042-round/;
	for (const keys of ['', '2d', '5z', '6z', '7z', 'i', 'id', 'e', 'a', 's']) {
		const screen = await screenAt(60, {size: [200, 60]});
		expect(screen.press(...keys).text(), keys).not.toMatch(about);
	}
	expect((await screenAt(60)).press('d').text()).toMatch(about);
});

test.each([
	[40, 10],
	[60, 25],
	[80, 24],
	[200, 60],
])('at %i×%i a nearly used limit shows with its reset and its age', async (...size) => {
	const screen = await screenAt(60, {percent: 93, size});
	const line = screen.lines().find((each) => each.includes('codex 5h'));
	for (const part of [/93%/, /resets \d\d:\d\d/, /3m ago/]) expect(line).toMatch(part);
});

test('a limit shows from its reading to its reset, whatever the filter', async () => {
	const textAt = async (minute) =>
		(await screenAt(minute, {percent: 93, filter: {agents: ['s1']}})).press('7').text();
	expect(await textAt(56)).not.toMatch(/codex (5h|7d)/);
	expect(await textAt(119)).toMatch(/codex 5h limit 93% used.*read 1h2m ago/);
	expect(await textAt(120)).not.toContain('codex 5h');
	expect(await textAt(120)).toContain('codex 7d limit 31% used');
});
