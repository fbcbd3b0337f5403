import {expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import {commissioned, event, nudge, stamp, start} from '../support/rows.js';
import {jsonLines, scratch} from '../support/scratch.ts';

const faulty = [
	JSON.stringify(commissioned(0, 'W-1')),
	'{"at": "2026-03-02T12:01:00Z", "type": "prog',
	'',
	'{"at": "02/03/2026", "type": "progress"}',
	'{"type": "progress"}',
	JSON.stringify(event(2, 'completed', {work: 7})),
	'[1]',
	JSON.stringify(event(3, 'completed', {work: 'W-9'})),
].join('\n');

function check(files, args = [], options = {}) {
	const place = scratch();
	for (const [name, content] of Object.entries(files)) place.write(name, content);
	const result = run(['check', ...Object.keys(files), ...args], {place, ...options});
	return {...result, lines: result.stdout.split('\n')};
}

test('says where and why each row is bad, then sums up, even with CI set', () => {
	const files = {'log.jsonl': faulty, 'good.jsonl': [start(0, 'engineer')]};
	const {status, stderr, stdout} = check(files, [], {env: {CI: 'true'}});
	expect([status, stderr]).toEqual([1, '']);
	expect(stdout).toBe(`log.jsonl: crew-events, 2 good rows
log.jsonl:2: not valid JSON
log.jsonl:4: "at" must be an ISO 8601 time such as 2026-11-03T02:30:00Z, not "02/03/2026"
log.jsonl:5: "at" is missing
log.jsonl:6: "work" must be a string, not a number
log.jsonl:7: not a JSON object
log.jsonl:8: warning: work "W-9" is mentioned before it is commissioned
good.jsonl: dinostack, 1 good row

┌─────────────┬───────┬──────┬──────────┬──────────┬──────────────────┐
│ Format      │ Files │ Rows │ Problems │ Warnings │ Newest row       │
├─────────────┼───────┼──────┼──────────┼──────────┼──────────────────┤
│ crew-events │ 1     │ 2    │ 5        │ 1        │ 2 Mar 2026 12:03 │
├─────────────┼───────┼──────┼──────────┼──────────┼──────────────────┤
│ dinostack   │ 1     │ 1    │ 0        │ 0        │ 2 Mar 2026 12:00 │
└─────────────┴───────┴──────┴──────────┴──────────┴──────────────────┘
`);
});

test('--json says the same', () => {
	const {status, stdout} = check({'log.jsonl': faulty}, ['--json']);
	const {ok, sources} = JSON.parse(stdout);
	expect([status, ok]).toEqual([1, false]);
	expect(sources).toMatchObject([{format: 'crew-events', rows: 2, problem_count: 5}]);
	expect(sources[0].problems[0]).toEqual({line: 2, pointer: null, cause: 'not valid JSON'});
	expect(sources[0].warnings).toMatchObject([{line: 8}]);
});

test('warnings and empty logs are no problem, and --ascii keeps to ASCII', () => {
	const files = {'log.jsonl': [event(0, 'progress')], 'empty.jsonl': ''};
	const {status, stdout, lines} = check(files, ['--ascii']);
	expect(status).toBe(0);
	expect(lines).toContain('log.jsonl:1: warning: a "progress" event should have "from"');
	expect(lines).toContain('empty.jsonl: empty');
	expect(stdout).toMatch(/^[ -~\n]+$/);
});

test('caps the list, and counts the rest', () => {
	const {lines} = check({'log.jsonl': jsonLines([nudge(0)]) + 'torn\n'.repeat(80)});
	expect(lines.filter((line) => line.endsWith('not valid JSON'))).toHaveLength(50);
	expect(lines).toContain('log.jsonl: and 30 more problems');
});

test('gives a path into a record, and doubts its references and its nudge summary', () => {
	const record = {
		schema_version: 'crew-record.v0',
		generated_at: stamp(9),
		agents: [{id: 'ada'}, {id: 'me', family: 'human'}],
		work: [{id: 'W-1', producer: 'bo', created_at: stamp(0), work_state: 'active'}],
		events: [],
		deliveries: [{sent_at: stamp(1), sender: 'me', recipient: 'ada', kind: 'question'}],
		stalls: [{agent: 'ada', started_at: 'noon'}],
		nudges: {operator: 'me', total: 4},
	};
	const {status, stdout} = check({'crew.json': JSON.stringify(record)});
	expect(status).toBe(1);
	expect(stdout).toMatch(/^crew\.json: stalls\[0\]: "started_at" must be an ISO 8601 time/m);
	expect(stdout).toMatch(/^crew\.json: work\[0\]: warning: producer "bo" is not in "agents"$/m);
	expect(stdout).toMatch(/^crew\.json: nudges\.total: warning: the summary says 4, .* 1$/m);
});

test('goes on past an unusable file, and shows how to learn what it lacks', () => {
	const files = {'mine.jsonl': [{time: stamp(0), what: 'began'}], 'good.jsonl': [nudge(0)]};
	const {status, stdout} = check(files, ['missing.jsonl']);
	expect(status).toBe(1);
	expect(stdout).toMatch(/^mine\.jsonl: no known format.*\nmine\.jsonl: add --format NAME/);
	expect(stdout).toContain('good.jsonl: crew-events, 1 good row\nmissing.jsonl: no such file');
	expect(check(files, ['--format', 'crew-events']).lines).toContain(
		'mine.jsonl:1: "at" is missing',
	);
});

test('reads standard input, and lets no escape sequence through', () => {
	const input = jsonLines([event(0, 'completed', {work: '\u001B[2J\u009B2J'})]);
	expect(output(['check', '-'], {input})).toContain('-:1: warning: work "\uFFFD[2J\uFFFD2J"');
});

test('with nothing to check, says where it looked', () => {
	const {status, stderr} = check({});
	expect(status).toBe(1);
	expect(stderr).toMatch(/Nothing found\. Looked in .*\.agentic/);
});

test('a line number comes from the parser, and never from the words of a message', () => {
	const place = scratch();
	place.write('cut.json', '{\n"schema_version": "crew-record.v0",\n"agents": ["cut');
	place.write('odd.json', '{\n"schema_version": "v9 at line 7"}');
	const {stdout} = run(['check', '--json', 'cut.json', 'odd.json'], {place});
	expect(JSON.parse(stdout).sources.map(({problems}) => problems[0].line)).toEqual([3, null]);
});
