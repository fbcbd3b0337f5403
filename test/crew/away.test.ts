// The part of the waiting for which the person was away, through the built binary.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {output} from '../support/command.ts';
import {keepForEver} from '../support/kept-files.ts';
import {complete, stamp, start} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {openTerminal} from '../support/terminal.ts';
import {transcript, transcriptPath, writeTranscripts} from '../support/transcripts.js';

/** A question at `from` that is answered at `to`. */
function question(id, from, to, fields) {
	const lines = transcript(id, fields);
	return [
		lines.prompt(from),
		lines.call(from, id, 'AskUserQuestion', {}),
		lines.result(to, id),
		lines.answer(to),
	];
}

function prompts(id, times, fields) {
	const lines = transcript(id, fields);
	return times.flatMap((time) => [lines.prompt(time), lines.answer(time + 1)]);
}

function placeWith(...sessions) {
	const place = scratch();
	writeTranscripts(place, sessions.flat());
	return place;
}

const stats = (place, ...args) => JSON.parse(output(['stats', '--json', ...args], {place}));
const inMinutes = (row) => [row.waiting_s / 60, row.waiting_away_s / 60];
const everything = ['--all', '--since', 'all'];
const night = question('night', 0, 600);
const other = transcript('other');

test.each([
	['a night is all away', [night], [600, 600]],
	['an hour is not', [question('slow', 0, 60)], [60, 0]],
	[
		'prompts in another project end a stretch',
		[night, prompts('other', [30, 570], {cwd: '/projects/api'})],
		[600, 540],
	],
	['so does an answer', [night, question('other', 10, 50)], [640, 550]],
	['and an interrupt', [night, [other.prompt(0), other.text(1), other.interrupt(40)]], [600, 560]],
	[
		'and a quick approval',
		[
			night,
			[
				other.prompt(0),
				other.call(39.99, 'run', 'Bash'),
				{
					...other.result(40, 'run'),
					permissionDecision: {decision: 'accept', source: 'user_temporary'},
				},
				other.answer(41),
			],
		],
		[600, 560],
	],
	[
		'a script’s prompts do not',
		[night, prompts('cron', [30, 570], {entrypoint: 'sdk-cli'})],
		[600, 600],
	],
])('%s, in the logs, the history and an export', (_, sessions, expected) => {
	const place = placeWith(...sessions);
	keepForEver(place);
	expect(inMinutes(stats(place, ...everything).total)).toEqual(expected);
	output(['export', ...everything, '-o', 'crew.json'], {place});
	expect(inMinutes(stats(place, 'crew.json').total)).toEqual(expected);
	fs.rmSync(place.at('home/claude/projects'), {recursive: true});
	// The second reading is of the sums that the first has cached.
	for (const _ of [1, 2]) expect(inMinutes(stats(place, ...everything).total)).toEqual(expected);
});

test('a filter or a window does not change when the person was away', () => {
	const place = placeWith(night, prompts('other', [30, 570]));
	const total = (...args) => inMinutes(stats(place, ...everything, ...args).total);
	expect(total('--agent', 'night')).toEqual([600, 540]);
	output(['export', ...everything, '--agent', 'night', '-o', 'night.json'], {place});
	expect(inMinutes(stats(place, 'night.json').total)).toEqual([600, 540]);
	// A view holds no later prompt, so a stretch is time away only once it is an hour old.
	expect(total('--at', stamp(50))).toEqual([50, 0]);
	expect(total('--at', stamp(100))).toEqual([100, 70]);
	expect(inMinutes(stats(place, '--all', '--since', stamp(550)).total)).toEqual([50, 20]);
});

test('a session that ended just before the window shows that the person was there', () => {
	const place = placeWith(question('slow', 0, 70), prompts('other', [30]));
	fs.utimesSync(place.at(transcriptPath('other')), new Date(stamp(31)), new Date(stamp(31)));
	expect(inMinutes(stats(place, '--all', '--since', stamp(40)).total)).toEqual([30, 0]);
});

test('it is split at midnight, and has a column in the table and the last in CSV', () => {
	const place = placeWith(question('night', 600, 1200));
	expect(stats(place, ...everything).rows.map(inMinutes)).toEqual([
		[120, 120],
		[480, 480],
	]);
	expect(output(['stats', ...everything], {place})).toMatch(/WAITING +OF IT AWAY/);
	expect(output(['stats', ...everything, '--csv'], {place})).toMatch(
		/,waiting_away_s\r?\n.*,7200\r?\n/,
	);
});

test('it is not recorded where no prompt is', () => {
	const place = scratch();
	const log = place.write('events.jsonl', [start(0, 'engineer'), complete(200, 'engineer')]);
	expect(stats(place, log).total.waiting_away_s).toBeNull();
});

test('pane 7 has it in a column, and leaves it out of the bars', async () => {
	const place = placeWith(question('slow', -30, -20), night);
	const terminal = openTerminal(['replay', ...everything, '--at', stamp(600)], {
		place,
		size: [100, 30],
	});
	await terminal.shows(/REPLAY/);
	terminal.type('7');
	await terminal.shows(/WAITING +OF IT AWAY.*10h10m +10h.*waiting, not away/s);
});
