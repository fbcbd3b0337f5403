// The part of the waiting for which the person was away, through the built binary.
import fs from 'node:fs';
import {stripVTControlCharacters} from 'node:util';
import {gzipSync} from 'node:zlib';
import {describe, expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import {keepForEver} from '../support/kept-files.ts';
import {prompt as codexPrompt} from '../support/rollouts.js';
import {complete, stamp, start} from '../support/rows.js';
import {ago, machine} from '../support/running.ts';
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

describe('in one project, while the person works in another', () => {
	const asks = (from, to) => (s) => [
		s.prompt(ago(from)),
		s.call(ago(from), `call-${from}`, 'AskUserQuestion', {}),
		s.result(ago(to), `call-${from}`),
		s.answer(ago(to)),
	];
	const promptsAt = (times) => (s) =>
		times.flatMap((time) => [s.prompt(ago(time)), s.answer(ago(time - 1))]);

	/** A question waits for five hours. The person spends the first two of them in the project api. */
	function twoProjects(end = 10) {
		const m = machine();
		m.claude('here', asks(end + 300, end));
		m.claude('there', promptsAt([260, 220, 180].map((time) => end + time)), {
			folder: m.folderOf('api'),
		});
		const text = (...args) => output(args, {place: m.place, cwd: m.cwd});
		const total = (...args) =>
			inMinutes(JSON.parse(text('stats', '--json', ...args)).total).map(Math.round);
		return {...m, text, total};
	}

	test('stats and an export count only the rest as time away, and list nothing of the other', () => {
		const {place, cwd, text, total} = twoProjects();
		expect(total()).toEqual([300, 180]);
		expect(total(cwd)).toEqual([300, 180]);
		expect(total('--no-cache', '--no-history', '--no-titles')).toEqual([300, 180]);
		expect(text('stats', '--by', 'agent', '--json')).not.toContain('there');
		const record = text('export', '--since', 'all');
		expect(record).not.toMatch(/there|api/);
		expect(total(place.write('crew.json', record))).toEqual([300, 180]);
	});

	test('the other project counts once its transcripts are deleted', () => {
		const {place, total} = twoProjects();
		total('--all');
		fs.rmSync(place.at('home/claude/projects'), {recursive: true});
		expect(total()).toEqual([300, 180]);
	});

	test('another program counts under --format', () => {
		const {codex, total} = twoProjects();
		codex('0199aaaa-0000-7000-8000-000000000001', (id) => codexPrompt(ago(150), id));
		expect(total('--all', '--format', 'claude-code')).toEqual([300, 140]);
	});

	test('a transcript that is named stands alone, since it may come from anywhere', () => {
		const {place, cwd, total} = twoProjects();
		expect(total(place.at(transcriptPath('here', undefined, cwd)))).toEqual([300, 300]);
	});

	test('a report has the same figure, for its period and for the one before', () => {
		expect(twoProjects().text('report')).toMatch(/While you were here \| +2h \|/);
		const {claude, text} = twoProjects(1500);
		claude('today', promptsAt([5]));
		expect(text('report')).toMatch(/While you were here \| +none seen \| +2h \|/);
	});

	test.each([[[]], [['replay', '--at', '1m ago']]])(
		'so has pane 7 of crew-top %s',
		async (args) => {
			const terminal = twoProjects().screen(args, {size: [100, 30]});
			await terminal.shows(/Agents 1/);
			// By day, the wait would be split whenever the test runs just after midnight.
			terminal.type('7bbb');
			await terminal.shows(/by agent.*OF IT AWAY.* 5h +3h /s);
			expect(stripVTControlCharacters(terminal.raw)).not.toMatch(/ 5h +5h /);
		},
	);

	test('an export has only those of the times there that lie within an hour of a wait', () => {
		const {text, claude, folderOf} = twoProjects(200);
		claude('later', promptsAt([170, 100, 20]), {folder: folderOf('api')});
		const minutesAgo = ({at}) => Math.floor((Date.now() - Date.parse(at)) / 60_000 / 10) * 10;
		expect(JSON.parse(text('export')).operator_seen.map(minutesAgo)).toEqual([
			500, 460, 420, 380, 200, 170,
		]);
	});

	test('a file there that cannot be read is counted, and not named', () => {
		const {place, cwd} = twoProjects();
		place.write(
			`${transcriptPath('broken', undefined, place.at('api'))}.gz`,
			gzipSync('{}\n'.repeat(999)).subarray(0, 20),
		);
		const note = /Time away may be too high: 1 source of other projects could not be read/;
		for (const command of ['stats', 'report', 'export']) {
			const {status, stdout, stderr} = run([command], {place, cwd});
			expect({status, stderr}).toEqual({status: 0, stderr: expect.stringMatching(note)});
			expect(note.test(stdout)).toBe(command !== 'export');
			expect(stdout + stderr).not.toContain('broken');
		}
	});

	test('a script’s session that begins the record does not show that the person was there', () => {
		const {place, cwd, claude, folderOf} = machine();
		claude('cron', asks(100, 60), {entrypoint: 'sdk-cli'});
		claude('there', promptsAt([400, 50]), {folder: folderOf('api')});
		const total = (...args) =>
			inMinutes(JSON.parse(output(['stats', '--json', ...args], {place, cwd})).total).map(
				Math.round,
			);
		expect([total(), total('--project', 'shop')]).toEqual([
			[40, 40],
			[40, 40],
		]);
	});

	test('the other project is not read unless a wait seems to be time away', () => {
		const m = machine();
		m.claude('here', asks(30, 10));
		m.claude('there', promptsAt([20]), {folder: m.folderOf('api')});
		output(['stats'], {place: m.place, cwd: m.cwd});
		fs.rmSync(m.place.at('home/claude/projects'), {recursive: true});
		const {rows} = stats(m.place, '--all', '--by', 'agent');
		expect(rows.map(({key}) => key)).toEqual(['here']);
	});
});
