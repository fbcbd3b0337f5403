// Time, money, usage limits and calls, as whole screens. See screens.test.ts for accepting a change.
import {expect, test} from 'vitest';
import {commission, minutesAgo} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';
import {spendersAt, writeSpenders} from '../support/spenders.js';
import {openTerminal} from '../support/terminal.ts';
import {marker} from '../support/transcripts.js';

async function replay(size, options) {
	const place = scratch();
	writeSpenders(place, options);
	const args = ['replay', 'home/claude', 'home/codex', '--at', spendersAt];
	const terminal = openTerminal(args, {place, size});
	await terminal.shows(/NEEDS YOU/);
	return terminal;
}

test.each([
	['money-120x40', [120, 40], 42, '7', /by day/],
	['money-80x24', [80, 24], 93, '7bbb', /by agent/],
	['money-60x25', [60, 25], 93, '7bb', /by model/],
	['money-40x10', [40, 10], 93, '7', /by day/],
	['calls-100x40', [100, 40], 42, '\r', /Latest calls/],
	['calls-60x25', [60, 25], 42, '\r', /Latest calls/],
	['waits', [100, 20], 42, 'i', /Incidents/],
])('the %s screen', async (name, size, percent, typed, sign) => {
	const terminal = await replay(size, {percent});
	terminal.type(typed);
	await terminal.shows(sign);
	await terminal.shows(/q quit$/);
	await expect(`${terminal.screen()}\n`).toMatchFileSnapshot(`screens/${name}.txt`);
	expect(terminal.raw).not.toContain(marker);
});

test('live, the sums take in a new row with no key pressed', async () => {
	const place = scratch();
	const terminal = openTerminal(
		[place.write('log.jsonl', [commission('W-1', 'builder', {at: minutesAgo(9)})])],
		{
			place,
		},
	);
	await terminal.shows(/Agents 1/);
	terminal.type('7bbb');
	await terminal.shows(/Time and money by agent[\s\S]*> builder +━/);
	place.append('log.jsonl', [commission('W-2', 'painter', {at: minutesAgo(5)})]);
	await terminal.shows(/Time and money by agent[\s\S]*painter +━+ +5m[\s\S]*total/);
});
