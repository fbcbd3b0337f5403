// Whole screens. To accept a change, run `npx vitest run --update` and read the diff in screens/.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {output} from '../support/command.ts';
import {crowded, crowdedAt, hostile, night} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';
import {keys, openTerminal} from '../support/terminal.ts';

const sizes = [
	[120, 40],
	[80, 24],
	[60, 25],
	[40, 10],
];
const worstMoment = ['--at', '2026-03-10T02:05:00Z'];

async function expectScreen(terminal, name, sign) {
	await terminal.shows(sign);
	await terminal.shows(/q quit$/);
	await expect(`${terminal.screen()}\n`).toMatchFileSnapshot(`screens/${name}.txt`);
}

test.each(sizes)('ten agents with long names, CJK and emoji at %i×%i', async (width, height) => {
	const place = scratch();
	const args = ['replay', place.write('crowd.jsonl', crowded), '--at', crowdedAt];
	const terminal = openTerminal(args, {place, size: [width, height]});
	await expectScreen(terminal, `crowd-${width}x${height}`, /NEEDS YOU/);
});

test.each(sizes)('a record at %i×%i', async (width, height) => {
	const terminal = openTerminal(['replay', night, ...worstMoment], {size: [width, height]});
	await expectScreen(terminal, `night-${width}x${height}`, /NEEDS YOU/);
});

test.each([
	['incidents', '', /Incidents 7/],
	['stall-details', 'jjd', /Story of W-5/],
	['feed', 'e', /Events/],
	['help', '?', /Select a row/],
	['agent-details', `${keys.escape}/data\r\r`, /Agent data/],
	['work-details', `2z/W-5\r\r`, /Work W-5/],
	['nudges', '5z', /nudge to api/],
])('the %s view', async (name, typed, sign) => {
	const place = scratch();
	place.write('night.json', fs.readFileSync(night));
	const terminal = openTerminal(['replay', 'night.json'], {place, size: [100, 36]});
	await terminal.shows(/Incidents/);
	terminal.type(typed);
	await expectScreen(terminal, name, sign);
});

test('every size follows a storm of resizes', async () => {
	const terminal = openTerminal(['replay', night, ...worstMoment]);
	await terminal.shows(/q quit/);
	for (let step = 0; step < 150; step++)
		terminal.resize(2 + ((step * 37) % 190), 1 + ((step * 11) % 55));
	for (const [width, height] of sizes) {
		terminal.resize(width, height);
		const fresh = openTerminal(['replay', night, ...worstMoment], {size: [width, height]});
		await fresh.shows(/q quit/);
		await expect.poll(terminal.screen).toBe(fresh.screen());
	}
});

test('a printed frame has the five panes and no keys', async () => {
	const frame = output(['snapshot', night, ...worstMoment]);
	await expect(frame).toMatchFileSnapshot('screens/printed.txt');
	expect(output(['replay', night, ...worstMoment])).toBe(frame);
});

test('--ascii draws the same screen in ASCII', async () => {
	const terminal = openTerminal(['replay', night, ...worstMoment, '--ascii']);
	await expectScreen(terminal, 'ascii', /NEEDS YOU/);
	terminal.type('?G');
	await terminal.shows(/! n m +Finding/);
	expect(terminal.raw).toMatch(/^\p{ASCII}+$/u);
});

function coloursOf({raw}) {
	const codes = raw
		.split('\u001B[')
		.flatMap((part) => /^([\d;]+)m/.exec(part)?.[1].split(';') ?? []);
	return [...new Set(codes.map(Number))].filter((code) => code >= 30).sort();
}

test('it uses the basic foreground colours alone, and none under NO_COLOR', async () => {
	const args = ['replay', night, ...worstMoment];
	const [coloured, plain] = [openTerminal(args), openTerminal(args, {env: {NO_COLOR: '1'}})];
	await coloured.shows(/q quit/);
	await plain.shows(/q quit/);
	expect(coloursOf(coloured)).toEqual([31, 32, 33, 35, 36, 39]);
	expect(coloursOf(plain)).toEqual([]);
	expect(plain.screen()).toBe(coloured.screen());
});

test('a dumb terminal gets one frame of plain text', async () => {
	const terminal = openTerminal([night], {env: {TERM: 'dumb'}, size: [100, 60]});
	expect((await terminal.exited()).exitCode).toBe(0);
	expect(terminal.raw).toMatch(/Agents 8/);
	expect(terminal.raw).toMatch(/^[ -~\r\n]+$/);
});

test('it draws where CI is set', async () => {
	await openTerminal([night], {env: {CI: 'true'}}).shows(/Agents 8/);
});

test('escapes in a log reach the terminal as text', async () => {
	const place = scratch();
	const terminal = openTerminal([place.write('log.jsonl', hostile())], {place});
	await terminal.shows(/NEEDS YOU.*owned/);
	for (const [typed, sign] of [
		['\r', /Agent a/],
		['e', /Events/],
		['i', /Incidents/],
		['s', /Filter by sprint/],
	]) {
		terminal.type(typed);
		await terminal.shows(sign);
	}
	expect(terminal.title).toBe('(2) crew-top');
	for (const code of ['\u0007', '\u001B]0', '\u001B[2J', '\u009B', '\u202E']) {
		expect(terminal.raw).not.toContain(code);
	}
});
