import fs from 'node:fs';
import {setTimeout} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {stoppedClock} from '../support/clock.ts';
import {commission, crowded, minutesAgo, night} from '../support/crews.ts';
import {bin, jsonLines, scratch} from '../support/scratch.ts';
import {keys, openTerminal} from '../support/terminal.ts';

function follow(rows, args = [], {stopsClock = false} = {}) {
	const place = scratch();
	const clock = stopsClock ? stoppedClock(place) : undefined;
	const log = place.write('log.jsonl', rows);
	const terminal = openTerminal([log, ...args], {place, env: clock?.env});
	return {clock, log, terminal, append: (more) => place.append('log.jsonl', more)};
}

test('appended rows appear, through a half-written line and a rotation', async () => {
	const {terminal, append, log} = follow([commission('W-1', 'builder')]);
	await terminal.shows(/LIVE[\s\S]*builder +● working/);
	const row = jsonLines([commission('W-2', 'painter')]);
	append(row.slice(0, 30));
	await setTimeout(200);
	expect(terminal.screen()).not.toMatch(/skipped/);
	append(row.slice(30));
	await terminal.shows(/painter +● working/);
	fs.renameSync(log, `${log}.1`);
	append([{at: minutesAgo(0), type: 'completed', work: 'W-1'}]);
	await terminal.shows(/Open work 1 · done 1/);
});

test('silence alone brings a stall on', async () => {
	const {terminal, clock} = follow([commission('W-1', 'builder')], [], {stopsClock: true});
	await terminal.shows(/Nobody needs you · 1 working/);
	clock.passTo(16, terminal);
	await terminal.shows(/NEEDS YOU +builder stalled 16m on W-1/);
	terminal.type('3\r');
	await terminal.shows(/no \w+ after 16m \(limit 15m\)[\s\S]*derived by a rule[\s\S]*log\.jsonl:1/);
});

test('it writes nothing while nothing visible changes, and only the lines that do', async () => {
	const {terminal} = follow(fs.readFileSync(night), [], {stopsClock: true});
	await terminal.shows(/q quit/);
	await expect.poll(() => terminal.title).toBe('crew-top');
	const before = terminal.raw.length;
	// A key with no action makes a frame, as a tick of the clock does.
	terminal.type('Q');
	await setTimeout(500);
	expect(terminal.raw.slice(before)).toBe('');
	terminal.type('j');
	await expect.poll(() => terminal.raw.slice(before).split('\u001B[2K').length - 1).toBe(2);
});

test('paused, the screen holds while rows arrive, and F catches up', async () => {
	const {terminal, append} = follow([commission('W-1', 'builder', {at: minutesAgo(10)})]);
	await terminal.shows(/newest row 10m ago/);
	terminal.type(' ');
	await terminal.shows(/PAUSED/);
	append([commission('W-2', 'painter')]);
	await terminal.shows(/newest row <1m ago/);
	expect(terminal.screen()).toMatch(/Open work 1/);
	terminal.type('F');
	await terminal.shows(/LIVE[\s\S]*Open work 2/);
	terminal.type(keys.shiftLeft);
	await terminal.shows(/PAUSED[\s\S]*Open work 1/);
	terminal.type('+++++ ');
	await terminal.shows(/LIVE[\s\S]*Open work 2/);
});

test('the selection follows its agent as rows move', async () => {
	const {terminal, append} = follow([commission('W-1', 'b'), commission('W-2', 'c')]);
	await terminal.shows(/> b +●/);
	terminal.type('j');
	await terminal.shows(/> c +●/);
	append([commission('W-3', 'a'), {at: minutesAgo(0), type: 'completed', work: 'W-1'}]);
	await terminal.shows(/ {2}a +●.*\n│> c +●.*\n│ {2}b +○/);
});

test('bad rows and rows from the future are owned up to', async () => {
	const {terminal, append} = follow([commission('W-1', 'builder')]);
	await terminal.shows(/builder/);
	append('{"at": torn\n');
	append([commission('W-2', 'painter', {at: minutesAgo(-125)})]);
	await terminal.shows(/1 skipped.*rows 2h\d+m ahead of the clock/);
	terminal.type('S');
	await terminal.shows(/crew-events +2 rows, 1 skipped[\s\S]*line 2: /);
});

test('the window hides old work, and w widens it', async () => {
	const old = minutesAgo(3 * 24 * 60);
	const {terminal} = follow([
		commission('W-1', 'veteran', {at: old}),
		{at: old, type: 'completed', work: 'W-1'},
		commission('W-2', 'builder'),
	]);
	await terminal.shows(/last 24h[\s\S]*Agents 1/);
	terminal.type('w7d\r');
	await terminal.shows(/last 7d[\s\S]*veteran[\s\S]*done 1/);
});

test('the default window widens for a log with nothing in it', async () => {
	const {terminal} = follow(crowded);
	await terminal.shows(/Agents 10[\s\S]*done 10/);
	expect(terminal.screen()).not.toMatch(/last 24h/);
});

test('a filter that matches nothing waits for a match', async () => {
	const {terminal, append} = follow([commission('W-1', 'builder')], ['--agent', 'paint']);
	await terminal.shows(/agent: paint \(no match yet\)[\s\S]*Open work 0/);
	append([commission('W-2', 'painter')]);
	await terminal.shows(/agent: painter [\s\S]*Open work 1/);
});

test('with nothing found it says where it looked, and takes a log that appears', async () => {
	const place = scratch();
	place.write('shop/.git/HEAD', 'ref: refs/heads/main\n');
	const terminal = openTerminal([], {place, cwd: place.at('shop')});
	await terminal.shows(/Nothing found[\s\S]*crew-top demo[\s\S]*shop \(.*\.agentic/);
	place.write('shop/.crew/events.jsonl', [commission('W-1', 'builder')]);
	await terminal.shows(/builder +● working/);
});

test('a named log may be created later', async () => {
	const place = scratch();
	const terminal = openTerminal(['logs/late.jsonl', '--poll'], {place});
	await terminal.shows(/polling[\s\S]*Waiting for a first row: no such file/);
	place.write('logs/late.jsonl', [commission('W-1', 'builder')]);
	await terminal.shows(/builder +● working/);
});

test.each([
	['standard input', 'cat log.jsonl | "$0" "$1" -'],
	['a process substitution', '"$0" "$1" <(cat log.jsonl)'],
])('with %s the keys work, and the screen outlives the pipe', async (_, script) => {
	const place = scratch();
	place.write('log.jsonl', crowded);
	const terminal = openTerminal(['-c', script, process.execPath, bin], {place, program: 'bash'});
	await terminal.shows(/pipe ended[\s\S]*Agents 10/);
	terminal.type('?');
	await terminal.shows(/Select a row/);
	terminal.type('q');
	expect((await terminal.exited()).exitCode).toBe(0);
});

test('a record that is rewritten is followed', async () => {
	const record = JSON.parse(fs.readFileSync(night, 'utf8'));
	const {terminal, log} = follow(JSON.stringify(record));
	await terminal.shows(/LIVE +Tue 10 Mar 03:30/);
	fs.writeFileSync(log, JSON.stringify({...record, now: '2026-03-10T02:05:00Z'}));
	await terminal.shows(/LIVE +Tue 10 Mar 02:05[\s\S]*infra held 14m/);
});

test('a clock that jumps moves the screen with it, both ways', async () => {
	const {terminal, clock} = follow([commission('W-1', 'builder')], [], {stopsClock: true});
	await terminal.shows(/builder +● working/);
	clock.passTo(60, terminal);
	await terminal.shows(/builder stalled 1h/);
	clock.moveTo(-60);
	await terminal.shows(/ahead of the clock[\s\S]*Agents 0/);
});

test('a filter and a dismissal hold when another project takes the same id', async () => {
	const place = scratch();
	const stalled = [commission('W-1', 'builder', {at: minutesAgo(40)})];
	place.write('all/shop/.crew/events.jsonl', stalled);
	const terminal = openTerminal(['all', '--agent', 'builder'], {place});
	await terminal.shows(/builder stalled/);
	terminal.type('x');
	await terminal.shows(/1 dismissed/);
	place.write('all/blog/.crew/events.jsonl', stalled);
	await terminal.shows(/NEEDS YOU +blog\/builder stalled 40m on blog\/W-1\n[\s\S]*shop\/builder/);
});

test('each process substitution is a project, named by its place', async () => {
	const place = scratch();
	place.write('log.jsonl', [commission('W-1', 'builder')]);
	const script = '"$0" "$1" <(cat log.jsonl) <(cat log.jsonl)';
	const terminal = openTerminal(['-c', script, process.execPath, bin], {place, program: 'bash'});
	await terminal.shows(/pipe1\/builder[\s\S]*pipe2\/builder/);
});
