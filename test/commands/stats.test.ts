import fs from 'node:fs';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {groupings} from '../../source/crew/totals/totals.ts';
import {output, run} from '../support/command.ts';
import {night} from '../support/crews.ts';
import {expectValidStats} from '../support/output-schemas.ts';
import {commissioned, event, minutes, nudge} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {transcript, transcriptPath, writeTranscripts} from '../support/transcripts.js';

function stats(args, options) {
	const json = JSON.parse(output(['stats', '--json', ...args], options));
	expectValidStats(json);
	return json;
}

/** A priced session with a turn across midnight, and one whose model has no price. */
function twoSessions(place) {
	const [first, second] = [
		transcript('s1'),
		transcript('s2', {gitBranch: '長い名前の枝'.repeat(8)}),
	];
	const priced = {model: 'claude-sonnet-4-5', usage: [1000, 100_000, 0, 0]};
	return writeTranscripts(place, [
		first.prompt(715),
		first.answer(722, priced),
		first.prompt(752),
		first.answer(753, priced),
		second.prompt(800),
		second.answer(802, {model: 'house-model'}),
	]);
}

test('the table has a row for each day, and says what its money means', () => {
	const place = scratch();
	expect(
		output(['stats', twoSessions(place)], {place, env: {COLUMNS: '80'}}),
	).toMatchInlineSnapshot(`
		"Time and money by day, up to 3 Mar 2026 01:22 UTC

		DAY         WORKING  WAITING  STALLED  YOUR TURN  TOKENS    COST
		2026-03-02       5m        0        0          0       0   $0.00
		2026-03-03       5m        0        0        30m    202k  $3.01+
		total           10m        0        0        30m    202k  $3.01+

		Waiting: it could not go on without you. Your turn: it had finished, until your
		next prompt.
		In these sources, not recorded: held.
		Money is at list price as of 2026-10-15, not what a subscription costs.
		No price for house-model: add it under "prices" in the settings.
		"
	`);
});

test('every grouping has the same total, and its rows add up to it', () => {
	const place = scratch();
	const logs = twoSessions(place);
	for (const by of groupings) {
		const {rows, total} = stats([logs, '--by', by], {place});
		expect(total).toMatchObject({
			working_s: 600,
			awaiting_s: 1800,
			held_s: null,
			cost_usd: 3.006,
			cost_lower_bound: true,
			unpriced_models: ['house-model'],
		});
		for (const field of ['working_s', 'awaiting_s', 'output_tokens', 'cost_usd']) {
			expect(rows.reduce((sum, row) => sum + row[field], 0)).toBeCloseTo(total[field], 9);
		}
	}
});

test('a long name is cut, and the figures beside it stay', () => {
	const place = scratch();
	const lines = output(['stats', twoSessions(place), '--by', 'sprint'], {
		place,
		env: {COLUMNS: '80'},
	}).split('\n');
	expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);
	expect(lines).toContainEqual(expect.stringMatching(/^長い.*… +2m +0 +0 +0 +11 +not priced$/));
});

test('what no source records is not shown as zero', () => {
	expect(output(['stats', night])).toContain('not recorded: awaiting, tokens, cost.');
	expect(stats([night]).total).toMatchObject({input_tokens: null, cost_usd: null});
	expect(output(['stats', night, '--csv']).split('\n')[1]).toMatch(/\d,{10}false,,0$/);
});

test('an agent whose run begins with the last row is listed, with no time', () => {
	const place = scratch();
	const log = place.write('log.jsonl', [commissioned(0, 'W-1')]);
	expect(stats([log, '--by', 'agent'], {place}).rows).toMatchObject([{key: 'ada', working_s: 0}]);
});

test('transcripts that are discovered go back 30 days', () => {
	const place = scratch();
	for (const days of [0.5, 20, 40]) {
		const time = Date.now() - days * 86_400_000;
		const minute = Math.round((time - minutes(0)) / 60_000);
		const session = transcript(`s${days}`);
		const file = place.write(transcriptPath(`s${days}`), [
			session.prompt(minute - 2),
			session.answer(minute - 1),
		]);
		fs.utimesSync(file, new Date(time), new Date(time));
	}
	expect(output(['stats', '--all'], {place})).toContain('by day, last 30d');
	const worked = (...args) => stats(args, {place}).total.working_s;
	expect([
		worked('--all'),
		worked('--all', '--since', '7d'),
		worked(place.at('home/claude')),
	]).toEqual([120, 60, 180]);
});

test('text from a log stays text in a spreadsheet and in a terminal', () => {
	const place = scratch();
	const names = ['=1+1', '\t@SUM(A1)', 'a;=1', 'b,"c"\n-2', 'd\u001B[2J'];
	const log = place.write('log.jsonl', [
		...names.map((name, index) => commissioned(index, `W-${index}`, name)),
		nudge(9, '=1+1'),
	]);
	output(['stats', log, '--by', 'agent', '-o', 'agents.csv'], {place});
	const [, ...rows] = fs.readFileSync(place.at('agents.csv'), 'utf8').trimEnd().split('\n');
	expect(rows.map((row) => /^("([^"]|"")*"|[^,]*)/.exec(row)[0])).toEqual([
		"'=1+1",
		"'@SUM(A1)",
		'"a;=1"',
		'"b,""c"" -2"',
		'd\uFFFD[2J',
	]);
	expect(output(['stats', log, '--by', 'agent'], {place})).not.toContain('\u001B');
});

test('a bad row is counted, and rows from the future add no time and no incident', () => {
	const place = scratch();
	const future = ['2099-01-01T00:00:00Z', '9999-12-31T23:30:00-05:00'].map((at) => ({
		...event(0, 'completed', {work: 'W-1'}),
		at,
	}));
	const log = place.write('log.jsonl', [commissioned(0, 'W-1'), nudge(5), ...future]);
	expect(stats([log], {place}).rows).toMatchObject([
		{key: '2026-03-02', working_s: 300, stalled_s: 0},
	]);
	expect(output(['incidents', log, '--fail-on', 'stall'], {place})).toContain('No incidents.');
	place.append('log.jsonl', '{"at":\n');
	expect(run(['stats', log], {place})).toMatchObject({
		status: 0,
		stderr: 'crew-top: left out 1 bad row; crew-top check says why\n',
	});
});

test.each([
	[['--by', 'month'], '--by takes day, week, model, agent, sprint, project, host, not "month"'],
	[['--by', 'models'], 'Did you mean model?'],
	[['--json', '--csv'], '--json and --csv do not go together'],
])('stats %j is refused before anything is read', (flags, cause) => {
	expect(run(['stats', 'missing.jsonl', ...flags])).toMatchObject({
		status: 2,
		stdout: '',
		stderr: expect.stringContaining(cause),
	});
});
