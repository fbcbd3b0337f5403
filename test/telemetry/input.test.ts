import fs from 'node:fs';
import {expect, test} from 'vitest';
import {resumeCommand} from '../../source/jump/resume-command.ts';
import {knownSessions} from '../../source/processes/known-sessions.ts';
import {output, run, snapshot} from '../support/command.ts';
import {figures, follow, jsonAt, load, rowsOf, snapshotAt} from '../support/crew.ts';
import * as rollouts from '../support/rollouts.js';
import {minutes, stamp} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';
import {claudeTelemetry, codexTelemetry, requestsOf, secret} from '../support/telemetry.js';
import {transcript} from '../support/transcripts.js';

const c = claudeTelemetry('s1');
const x = codexTelemetry('x1');
const turnOf = (s, from = 0) => [s.prompt(from), s.response(from + 1), s.end(from + 2)];
const at = ['--at', stamp(5), '--since', 'all'];

test('names and filters know the host and the project', () => {
	const place = scratch();
	const other = claudeTelemetry('s2', {project: 'till'});
	const file = place.write('crew.jsonl', requestsOf([c, x, other].flatMap((each) => turnOf(each))));
	const names = (...filter) =>
		snapshot([file, ...at, ...filter], {place})
			.agents.map(({name}) => name)
			.sort();
	expect(names()).toEqual(['shop@ci-1', 'shop@ci-2', 'till@ci-1']);
	expect(names('--agent', 'ci-1')).toEqual(['shop@ci-1', 'till@ci-1']);
	expect(names('--sprint', 'shop')).toEqual(['shop@ci-1', 'shop@ci-2']);
	expect(names('--agent', 'shop@ci-2')).toEqual(['shop@ci-2']);
});

test.each([
	['Claude Code', claudeTelemetry('s1'), [transcript('s1').prompt(0), transcript('s1').answer(1)]],
	[
		'Codex',
		codexTelemetry('s1'),
		[
			rollouts.header(0, 's1'),
			rollouts.prompt(0),
			rollouts.count(1, [50, 0, 7]),
			rollouts.answer(1),
		],
	],
])('a transcript of %s wins, though the telemetry begins first', async (_, sender, lines) => {
	const place = scratch();
	const own = place.write('session.jsonl', lines.flat());
	const sent = place.write('crew.jsonl', requestsOf([...turnOf(sender, -0.5), sender.prompt(90)]));
	const crewOf = async (files) => ({...jsonAt(await load(files), minutes(5)), sources: undefined});
	expect(await crewOf([sent, own])).toEqual(await crewOf([own]));
});

test('live, a transcript that appears later takes the session over', async () => {
	const place = scratch();
	place.write('crew.jsonl', requestsOf(turnOf(c)));
	const inputs = await follow(place.folder);
	const s = transcript('s1');
	const own = place.write('session.jsonl', [s.prompt(0), s.answer(1)].flat());
	const expected = figures(jsonAt(await load(own), minutes(5)));
	await expect.poll(() => figures(jsonAt(inputs, minutes(5))), {timeout: 10_000}).toEqual(expected);
});

test('a turn goes on across the Collector’s rotation', async () => {
	const place = scratch();
	const file = place.write('crew.jsonl', requestsOf([x.prompt(0), x.response(1)]));
	const inputs = await follow(file);
	fs.renameSync(file, place.at('crew-2026-03-02T12-00-05.000.jsonl'));
	place.write('crew.jsonl', requestsOf([x.response(1), x.response(3), x.end(4)]));
	await expect
		.poll(() => figures(jsonAt(inputs, minutes(5))), {timeout: 10_000})
		.toMatchObject({states: {x1: 'your_turn'}, tokens: [20, 10, 0, 200]});
});

test('a pipe may hold one long line, metrics and other programs’ records', () => {
	const responses = Array.from({length: 300}, (_, index) => c.response(index / 10));
	const foreign = {resourceLogs: [{scopeLogs: [{logRecords: [{body: {stringValue: 'hello'}}]}]}]};
	for (const more of [[], [{resourceMetrics: []}, foreign]]) {
		const crew = snapshot(['-', ...at], {input: jsonLines([...requestsOf(responses), ...more])});
		expect([crew.tokens.output, crew.sources[0].skipped]).toEqual([1500, 0]);
	}
});

test('a bad record is reported, and the rest of its batch is kept', () => {
	const place = scratch();
	const bad = [
		c.response(2, {'event.timestamp': 'soon'}),
		c.response(3, {'session.id': undefined}),
	];
	const file = place.write('crew.jsonl', [
		...requestsOf([c.prompt(0), ...bad, c.response(4)]),
		{resourceLogs: 7},
	]);
	expect(snapshot([file, ...at], {place})).toMatchObject({
		tokens: {output: 5},
		sources: [{skipped: 3}],
	});
	expect(run(['check', file], {place}).stdout).toMatch(
		/:1: .*no valid time[\s\S]*:1: .*no session[\s\S]*:2: .*array/,
	);
});

test('no command or output reaches a row, an output or a file that crew-top writes', async () => {
	const place = scratch();
	const spawned = JSON.stringify({agent_id: 'kid', nickname: 'Noether', more: secret});
	const records = [
		...[c, x].flatMap((s) => [s.prompt(0), s.decision(1, 'a'), s.result(2, 'a', {success: false})]),
		x.result(3, 'b', {tool_name: 'spawn_agent', output: spawned}),
		x.result(4, 'c', {tool_name: 'spawn_agent', output: secret}),
		x.event(5, 'api_request', {'error.message': secret}),
		c.error(5),
	];
	const file = place.write('crew.jsonl', requestsOf(records));
	const texts = [JSON.stringify(await rowsOf(await load(file)))];
	for (const command of [['snapshot'], ['snapshot', '--json'], ['export'], ['report', '--html']]) {
		texts.push(output([...command, file, ...at], {place}));
	}
	const written = fs.readdirSync(place.folder, {recursive: true}).map(place.at);
	for (const each of written.filter((name) => name !== file && fs.statSync(name).isFile())) {
		texts.push(fs.readFileSync(each, 'latin1'));
	}
	expect(texts.join()).toContain('exec_command');
	expect(texts.join()).not.toContain(secret);
});

test('a remote session is not looked for among the processes here, and has no resume command', async () => {
	const child = claudeTelemetry('s1', {agent: 'a1'});
	const inputs = await load(
		scratch().write('crew.jsonl', requestsOf([...turnOf(c), child.response(1)])),
	);
	const {agents} = snapshotAt(inputs, minutes(5));
	expect(agents.map(({profile}) => resumeCommand(profile))).toEqual([undefined, undefined]);
	expect(knownSessions(inputs.sessions)).toEqual([]);
});
