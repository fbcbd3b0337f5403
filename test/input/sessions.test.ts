// Files that belong to a session, and appear or are spelt in ways that are easy to miss.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {load} from '../support/crew.ts';
import {codexFinished, finished, machine} from '../support/running.ts';

test.each([
	['NFC', 'NFD'],
	['NFD', 'NFC'],
])('a project spelt in %s finds a session that spells it in %s', async (ours, theirs) => {
	const m = machine();
	const cwd = m.folderOf('café'.normalize(ours));
	m.claude('s1', finished, {folder: cwd.normalize(theirs)});
	expect(await m.states([], {cwd})).toEqual({s1: 'your_turn'});
});

test('a workflow’s folders are watched for more sub-agents', async () => {
	const m = machine();
	const file = m.claude('00000000-0000-4000-8000-000000000000', finished);
	const workflows = file.replace(/\.jsonl$/, '/subagents/workflows');
	fs.mkdirSync(`${workflows}/run-1`, {recursive: true});
	const {folders} = (await load(file)).discovery;
	expect([...folders]).toEqual(expect.arrayContaining([workflows, `${workflows}/run-1`]));
});

test('Codex’s names come with a named rollout, and live from an index that is made later', async () => {
	const m = machine();
	const file = m.codex('s1', codexFinished, {lock: false});
	const terminal = m.screen();
	await terminal.shows(/NEEDS YOU.*main/);
	m.codex('s2', codexFinished, {lock: false, name: 'stocktake'});
	await terminal.shows(/stocktake/);
	const {agents} = await m.json([file.replace('s1.jsonl', 's2.jsonl')]);
	expect(agents).toMatchObject([{name: 'stocktake'}]);
});
