// What a report says to change, through the built binary.
import fs from 'node:fs';
import zlib from 'node:zlib';
import {describe, expect, test} from 'vitest';
import {output} from '../support/command.ts';
import * as copilot from '../support/copilot.js';
import {keepForEver} from '../support/kept-files.ts';
import * as codex from '../support/rollouts.js';
import {stamp} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {marker, transcript, transcriptPath, writeTranscripts} from '../support/transcripts.js';

const report = (place, ...args) => output(['report', '--all', '--since', 'all', ...args], {place});
const sectionOf = (markdown, heading) => markdown.split(`## ${heading}\n`)[1].split('\n## ')[0];
const commandsIn = (markdown) => sectionOf(markdown, 'Commands that needed your permission');
const rowsOf = (section) =>
	section
		.match(/^\|.*/gm)
		.filter((_, index) => index !== 1)
		.map((row) => row.split(/ *\| */).slice(1, -1));

/** One turn for each command, with a prompt of so many minutes, which the turn's recorded length leaves out. */
function asking(id, from, steps) {
	const lines = transcript(id);
	let at = from;
	return [
		lines.line(from, 'ai-title', {aiTitle: id}),
		...steps.flatMap(([command, waits, decision = 'accept', source = 'user_temporary'], step) => {
			const start = at;
			at += waits + 3;
			const result = lines.result(start + 1 + waits, `call-${step}`);
			return [
				lines.prompt(start),
				lines.call(start + 1, `call-${step}`, 'Bash', {command}),
				{...result, permissionDecision: {decision, source}},
				lines.answer(start + 2 + waits),
				lines.system(start + 2 + waits, 'turn_duration', {durationMs: 120_000}),
			];
		}),
	];
}

function placeWith(lines) {
	const place = scratch();
	writeTranscripts(place, lines);
	keepForEver(place);
	return place;
}

const week = [
	...asking('Tests', 0, [
		[`cd web && npm test -- ${marker}`, 10],
		[`TOKEN=${marker} npm test`, 5],
		['npm test', 0],
		[`git push ${marker}`, 20],
		[`git add ${marker} && git commit -m ${marker}`, 4],
		[`python3 ${marker}`, 3],
		['cargo build', 2, 'reject', 'user_reject'],
		['ls', 0, 'accept', 'config'],
	]),
	...asking('Night', 100, [['pytest', 600]]),
];

describe('--commands', () => {
	test('ranks commands by the time lost, without the time away, and gives a rule only where it is safe', () => {
		const markdown = report(placeWith(week), '--commands');
		expect(rowsOf(commandsIn(markdown))).toEqual([
			[
				'Command',
				'Agent',
				'Prompts',
				'Refused',
				'Time lost',
				'Rule that allows it',
				'Why there is no rule',
			],
			['git push', 'claude', '1', '', '20m', '', 'It can publish or send data.'],
			['npm test', 'claude', '3', '', '15m', '`"Bash(npm test *)"`', ''],
			[
				'git add, git commit',
				'claude',
				'1',
				'',
				'4m',
				'`"Bash(git add *)"` `"Bash(git commit *)"`',
				'',
			],
			['python3', 'claude', '1', '', '3m', '', 'It can run anything.'],
			['cargo build', 'claude', '1', '1', '2m', '', 'You have refused it.'],
			['pytest', 'claude', '1', '', '', '`"Bash(pytest *)"`', ''],
		]);
		expect(markdown).not.toContain(marker);
	});

	test('keeps no command, and answers the same after other runs have filled the cache', () => {
		const place = placeWith(week);
		const first = report(place, '--commands');
		expect(report(place)).not.toContain('npm');
		expect(report(place, '--commands')).toBe(first);
		const kept = ['home/.cache', 'home/.local'].flatMap((folder) =>
			fs
				.readdirSync(place.at(folder), {recursive: true})
				.map((name) => place.at(`${folder}/${name}`))
				.filter((file) => fs.statSync(file).isFile()),
		);
		expect(kept.length).toBeGreaterThan(2);
		for (const file of kept) {
			const bytes = fs.readFileSync(file);
			expect(
				(file.endsWith('.gz') ? zlib.gunzipSync(bytes) : bytes).toString('latin1'),
			).not.toMatch(/npm|pytest/);
		}
	});

	test('says how many prompts it cannot name once a transcript is gone', () => {
		const place = placeWith(week);
		report(place, '--commands');
		fs.rmSync(place.at(transcriptPath('Tests')));
		const section = commandsIn(report(place, '--commands'));
		expect(section).not.toContain('npm');
		expect(section).toContain('Left out: 6 prompts');
	});

	test('gives each program its own rule, and a prompt to the call that it held up', () => {
		const place = scratch();
		copilot.writeSession(place, [
			copilot.start(0),
			...copilot.prompt(0),
			...copilot.call(1, 'running', 'bash', {command: 'sleep 600'}),
			...copilot.call(1, 'asking', 'bash', {command: 'go test ./...'}),
			copilot.requested(1, 'asking'),
			copilot.decided(8, 'asking'),
			copilot.result(9, 'asking'),
			copilot.result(11, 'running'),
			...copilot.answer(12),
		]);
		const leavesSandbox = {sandbox_permissions: 'require_escalated'};
		place.write(codex.rolloutPath('c1'), [
			codex.header(0, 'c1'),
			...codex.prompt(0),
			codex.call(1, 'a', 'exec_command', {cmd: `npm ci ${marker}`, ...leavesSandbox}),
			codex.result(4, 'a', 'Wall time: 60 seconds\nOutput:'),
			codex.call(5, 'b', 'shell', {command: ['bash', '-lc', 'npm ci'], ...leavesSandbox}),
			codex.result(7, 'b', 'Wall time: 60 seconds\nOutput:'),
			codex.call(8, 'c', 'exec_command', {cmd: 'cargo build', ...leavesSandbox}),
			codex.event(10, 'item_completed', {
				item: {type: 'CommandExecution', id: 'c', status: 'declined'},
			}),
			codex.result(10, 'c', 'Wall time: 120 seconds\naborted by user'),
			...codex.answer(11),
		]);
		expect(rowsOf(commandsIn(report(place, '--commands'))).slice(1)).toEqual([
			['go test', 'copilot', '1', '', '7m', "`--allow-tool='shell(go test:*)'`", ''],
			[
				'npm ci',
				'codex',
				'2',
				'',
				'3m',
				'`prefix_rule(pattern=["npm","ci"], decision="allow")`',
				'',
			],
			['cargo build', 'codex', '1', '1', '2m', '', 'You have refused it.'],
		]);
	});
});

describe('a report', () => {
	const child = transcript('Build', {agentId: 'helper1'});
	const parent = transcript('Build');
	const dear = {model: 'claude-sonnet-4-5', usage: [0, 200_000, 0, 0]};
	const lines = [
		...week,
		parent.line(70, 'ai-title', {aiTitle: 'Build'}),
		parent.prompt(70),
		parent.spawn(71, 'spawn'),
		child.brief(71, 'spawn'),
		child.call(72, 'ask', 'AskUserQuestion', {}),
		child.result(84, 'ask'),
		child.answer(85, dear),
		parent.returned(85, 'spawn', 'helper1'),
		parent.answer(86),
	];

	test('opens with its period, its sessions and the three things that cost most', () => {
		const opening = report(placeWith(lines), '--at', stamp(800)).split('\n\n|')[0];
		expect(opening.replaceAll('\\', '').split(/\n+/)).toEqual([
			'# Crew report, Mon 2 Mar to Tue 3 Mar 2026',
			'Mon 2 Mar 12:00 to Tue 3 Mar 01:20 (13h20m), 3 sessions and 1 sub-agent. Times are in UTC.',
			'- **44m** went to 6 permission prompts for Bash; report --commands says which commands to allow.',
			'- **12m** went to 1 question; settle such points in the first prompt.',
			'- **$3.00+** went to Build (claude), which is 100% of the priced cost.',
		]);
	});

	test('knows of the time away before its window, in a wait that began there', () => {
		const markdown = output(['report', '--all', '--since', stamp(600)], {place: placeWith(week)});
		expect(sectionOf(markdown, 'Longest waits')).toContain('**10h while you were away** Night');
	});

	test('knows that the person had left just before the previous period ended', () => {
		const markdown = output(['report', '--all', '--at', stamp(800), '--since', stamp(120)], {
			place: placeWith(week),
		});
		expect(markdown).toMatch(/While you were here +\| +none seen \| +44m \|/);
	});

	test('ranks a slow answer above a night, and names no sub-agent in a command', () => {
		const markdown = report(placeWith(lines));
		expect(sectionOf(markdown, 'Longest waits').match(/(?<=^- \*\*)\w+/gm)).toEqual([
			'20m',
			'12m',
			'10m',
			'5m',
			'4m',
		]);
		expect(markdown).toMatch(/While you were here +\| +56m \| the waiting without 10h(00m)? away/);
		const commands = markdown.match(/crew-top replay.*/g).join('\n');
		expect(commands).toContain('--agent Build');
		expect(commands).not.toContain('helper1');
	});
});
