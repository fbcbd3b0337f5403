import fs from 'node:fs';
import {expect, test} from 'vitest';
import {formats} from '../../source/input/formats.ts';
import {load, rowsOf, snapshotAt} from '../support/crew.ts';
import {fixture, scratch} from '../support/scratch.ts';

const at = '2026-03-09T09:00:00Z';
const logsOf = (folder) =>
	fs
		.readdirSync(fixture(folder), {recursive: true})
		.filter((name) => name.endsWith('.jsonl'))
		.map((name) => fixture(`${folder}/${name}`));

const claimants = (value) =>
	formats
		.filter(({kinds}) => kinds.some((kind) => kind.shape === 'lines' && kind.recognises(value)))
		.map(({name}) => name);

// Any line may be a file's first, after a rotation or a `tail`.
test.each(['autocode', 'brainfile'])('each line of %s is claimed by it alone', (name) => {
	const lines = logsOf(name).flatMap((file) => fs.readFileSync(file, 'utf8').trim().split('\n'));
	const claims = new Set(lines.map((line) => claimants(JSON.parse(line)).join()));
	expect([...claims]).toEqual([name]);
});

test.each([
	{at, type: 'delivery', kind: 'goal_approval', actor: 'user', from: 'a', to: 'b'},
	{at, type: 'task', id: 'a', completedAt: at},
	{ts: at, event: 'stage_started', phase: 'build', agent: 'a'},
	{task_id: 'a', status: 'done', kind: 'task'},
	{kind: 'Pod', at},
	{id: 1, title: 'A to-do', createdAt: at, completedAt: at},
	{at, event: 'transition', from: 'red', to: 'green'},
])('neither Autocode nor Brainfile claims %j', (value) => {
	expect(claimants(value).filter((name) => /autocode|brainfile/.test(name))).toEqual([]);
});

const record = {schema_version: 'crew-record.v0', generated_at: at, agents: [], user_events: []};
const state = {status: 'RUNNING', task_id: 'a', created_at: at, user_events: []};

test.each([
	['a record with a key of a state', JSON.stringify(record, null, 1), 'crew-record'],
	['a state with a key of a record', JSON.stringify({...state, generated_at: at}), 'autocode'],
	["another tool's state", JSON.stringify({status: 'RUNNING', created_at: at}), undefined],
	['a log with bare carriage returns', '{"iteration":1}\r{"next_stage":"a"}', undefined],
	['a page of a documentation site', '---\nid: intro\ntitle: Intro\n---\ncolumn: 1\n', undefined],
	["a board's configuration", '---\ntitle: Board\ncolumns:\n  - id: todo\n---\n', undefined],
])('%s', async (_, text, format) => {
	expect((await load(scratch().write('input', text))).reports[0].format).toBe(format);
});

test.each(['autocode', 'brainfile'])('no body text of %s reaches the crew', async (name) => {
	const inputs = await load(fixture(name));
	const rows = await rowsOf(inputs);
	expect(snapshotAt(inputs, '2026-03-10').query.all('work')).not.toEqual([]);
	expect(JSON.stringify(rows)).not.toContain('SECRET');
});
