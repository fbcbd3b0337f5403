import {expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import {night} from '../support/crews.ts';
import {expectValidIncidents} from '../support/output-schemas.ts';
import {stamp} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

function incidents(args, options) {
	const json = JSON.parse(output(['incidents', '--json', ...args], options));
	expectValidIncidents(json);
	return json;
}

/** One question that stood for three hours, and one that was answered in half a minute. */
function questions(place) {
	const {prompt, call, result, answer} = transcript();
	const ask = (minute, id) => call(minute, id, 'AskUserQuestion', {});
	return writeTranscripts(place, [
		prompt(0),
		ask(1, 'a'),
		result(181, 'a'),
		ask(182, 'b'),
		result(182.5, 'b'),
		answer(183),
	]);
}

test('the table fits 80 columns, worst first', () => {
	expect(output(['incidents', night], {env: {COLUMNS: '80'}})).toMatchInlineSnapshot(`
		"Incidents, up to 10 Mar 2026 03:30 UTC (synthetic)

		TYPE           FROM  LASTED  AGENT  WHAT            WORK  OUTCOME
		HOLD   10 Mar 01:51     40m  infra  classifier      W-9   ended
		CRIT   10 Mar 01:47     34m  web    scope_breach    W-8   ended
		STALL  10 Mar 01:45     34m  api    stall           W-5   resumed
		STALL   9 Mar 23:52     27m  web    stall           W-3   resumed
		WARN   10 Mar 00:26     15m  lead   protocol_drift  W-2   ended

		1 hold, 2 stalls, 2 findings, worst first. --json has the evidence in full.
		"
	`);
});

test('a wait of a minute or more is an incident, in JSON and in CSV', () => {
	const place = scratch();
	const logs = questions(place);
	const json = incidents([logs], {place});
	expect(json).toMatchObject({
		not_recorded: ['hold'],
		incidents: [
			{
				type: 'wait',
				kind: 'question',
				agent: 's1',
				started_at: stamp(1),
				ended_at: stamp(181),
				duration_s: 10_800,
			},
		],
	});
	const {host: _, ...fields} = json.incidents[0];
	const [header, row, ...rest] = output(['incidents', logs, '--csv'], {place}).split('\n');
	expect([header.split(','), rest]).toEqual([[...Object.keys(fields), 'unread', 'host'], ['']]);
	expect(row).toContain(`wait,question,,s1,main,,main,${stamp(1)},${stamp(181)},10800,`);
	expect(output(['incidents', logs], {place})).toContain('not recorded: holds.');
});

test('a stall that was never heard from again has no length', () => {
	const place = scratch();
	const [silent, later] = [transcript('s1'), transcript('s2')];
	const logs = writeTranscripts(place, [
		silent.prompt(0),
		silent.thinking(1),
		later.prompt(3000),
		later.answer(3001),
	]);
	expect(incidents([logs], {place}).incidents).toMatchObject([
		{type: 'stall', outcome: 'lost', duration_s: null, evidence: 'never heard from again'},
	]);
});

test.each([
	[['--fail-on', 'hold'], 3, 'matched 1 hold\n'],
	[['--fail-on', 'wait'], 0, ''],
	[
		['--fail-on', 'wait, stall', '--fail-on', 'critical'],
		3,
		'matched 2 stalls, 1 critical finding\n',
	],
	[['--fail-on', 'finding', '--agent', 'lead'], 3, 'matched 1 finding\n'],
	[['--fail-on', 'critical,hold', '--agent', 'lead'], 0, ''],
	[['--fail-on', 'hold', '--since', '30m'], 0, ''],
])('incidents %j prints its list and exits %i', (flags, status, said) => {
	expect(run(['incidents', night, ...flags])).toMatchObject({
		status,
		stdout: expect.stringMatching(/^Incidents/),
		stderr: said && `crew-top: --fail-on ${said}`,
	});
});

test.each([
	[
		['--fail-on', 'hold,stalls'],
		'--fail-on takes hold, wait, stall, finding, critical, not "stalls"',
	],
	[['--fail-on'], '--fail-on needs a value'],
	[['--failOn'], '--fail-on needs a value'],
])('incidents %j is wrong usage', (flags, cause) => {
	expect(run(['incidents', night, ...flags])).toMatchObject({
		status: 2,
		stdout: '',
		stderr: expect.stringContaining(cause),
	});
});
