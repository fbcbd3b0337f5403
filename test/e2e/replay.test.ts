import {expect, test} from 'vitest';
import {commission, night} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';
import {keys, openTerminal} from '../support/terminal.ts';
import {transcript} from '../support/transcripts.js';

async function replay(...args) {
	const terminal = openTerminal(['replay', night, ...args]);
	await terminal.shows(/q quit/);
	terminal.press = (typed, sign) => {
		terminal.type(typed);
		return terminal.shows(sign);
	};
	return terminal;
}

const at = (clock) => ['--at', `2026-03-10T${clock}:00Z`];

test('seeking goes both ways, and the view holds only what had happened', async () => {
	const {press} = await replay(...at('02:05'));
	await press(keys.right, /02:07:41/);
	await press(keys.shiftLeft, /01:40:53[\s\S]*Nobody needs you[\s\S]*Stalls 0 · 1 ended/);
	await press(keys.home, /Mon 9 Mar 23:02:00[\s\S]*Open work 1 /);
	await press(keys.end, /03:30:00[\s\S]*Open work 3 · done 9/);
	await press(':00:10\r', /00:10:00[\s\S]*web stalled 18m on W-3/);
	await press(':teatime\r', /go to: teatime.*not a time/);
});

test('steps and moments say where they have gone', async () => {
	const {press} = await replay(...at('01:44'));
	await press(']', /01:45:00[\s\S]*5 of 12 +01:45 +api stalled on W-5/);
	await press(']', /6 of 12 +01:47 +critical finding scope_breach for web on W-8/);
	await press('.', /01:49 .*W-11 opened for tester/);
	await press(',', /01:47:00/);
	await press('[[', /4 of 12 +01:02 +nudge to data/);
});

test('at the end, space starts the play over, and it runs to the end again', async () => {
	const terminal = await replay('--speed', '1');
	await terminal.press(' ', /▶ 1× +Mon 9 Mar 23:02:0[\s\S]*Agents 8/);
	await terminal.press('+'.repeat(12), /▶ 3600×/);
	await terminal.shows(/paused +Tue 10 Mar 03:30:00/);
});

test('play skips a long empty stretch', async () => {
	const place = scratch();
	const piece = (work, at) => [commission(work, 'builder', {at}), {at, type: 'completed', work}];
	const rows = [...piece('W-1', '2026-01-01T09:00:00Z'), ...piece('W-2', '2026-02-01T09:00:00Z')];
	const terminal = openTerminal(['replay', place.write('log.jsonl', rows)], {place});
	await terminal.shows(/Incidents 0/);
	terminal.type(' ');
	await terminal.shows(/▶ 60× +Thu 1 Jan/);
	await terminal.shows(/paused +Sun 1 Feb 09:00:00/);
});

test('the filters reach every pane, intersect, and clear', async () => {
	const {press, screen} = await replay(...at('02:05'));
	await press(
		'ssear\r',
		/sprint: search +nudges 1[\s\S]*Agents 4[\s\S]*Open work 2[\s\S]*Stalls 0 ─/,
	);
	await press('awx', /Filter by agent[\s\S]*no match/);
	await press(`${keys.backspace}\r`, /agent: web +sprint: search +nudges 0[\s\S]*Open work 1 /);
	expect(screen()).not.toMatch(/infra|api/);
	await press(keys.escape, /agent: all +sprint: all[\s\S]*Agents 8/);
	await press('/refund\r', /Open work 6 · 1 row found/);
	expect(screen()).not.toMatch(/Rank results/);
});

test('the post-mortem that the docs walk through', async () => {
	const {press} = await replay();
	await press(
		'jjd',
		/api stall on W-5[\s\S]*2 nudges, the first 16m into the stall; resumed 3m after/,
	);
	await press(keys.enter, /01:45:00[\s\S]*> api +W-5/);
	await press('f', /agent: api/);
	await press(']', /02:01 +nudge to api/);
	await press(`${keys.escape}Fi`, /MODEL +01:54 +data .* asked for gpt-5\.6, served gpt-5\.4/);
});

test('the timeline zooms around the playhead', async () => {
	const {press} = await replay(...at('02:05'));
	await press('>>', /Timeline · 1h7m[\s\S]* 02:00 +02:10 /);
	await press('<<', /Timeline · 4h28m/);
});

test('a silent end does not squeeze the timeline', async () => {
	const place = scratch();
	const at = new Date(Date.now() - 20 * 3_600_000).toISOString();
	const rows = [commission('W-1', 'builder', {at})];
	const terminal = openTerminal(['replay', place.write('log.jsonl', rows)], {place});
	await terminal.shows(/STALL.*builder.* 20h [\s\S]*Timeline · 16m[\s\S]*builder ━+░+▶/);
	terminal.type(keys.left);
	await terminal.shows(/STALL.*builder.* 16m /);
	terminal.type(keys.right);
	await terminal.shows(/STALL.*builder.* 20h /);
});

test('a lane has room for a name with its project in front', async () => {
	const place = scratch();
	for (const project of ['shop', 'blog']) {
		const session = transcript(project, {cwd: `/projects/${project}`});
		place.write(`logs/${project}.jsonl`, [session.prompt(0), session.answer(5)].flat());
	}
	await openTerminal(['replay', 'logs'], {place}).shows(
		/Timeline[\s\S]*blog\/main ━[\s\S]*shop\/main ━/,
	);
});
