import {expect, test} from 'vitest';
import * as codex from '../support/rollouts.js';
import {readSessionFiles} from '../support/session-files.ts';

const patching = (id, minute, headers) => [
	codex.header(0, id),
	codex.prompt(0, id),
	codex.item(minute, 'custom_tool_call', {
		call_id: id,
		name: 'apply_patch',
		input: ['*** Begin Patch', ...headers.map((each) => `*** ${each}`), '*** End Patch'].join('\n'),
	}),
	codex.item(minute, 'custom_tool_call_output', {call_id: id, output: 'Success.'}),
];

const several = ['Add File: a.ts', 'Update File: b.ts', 'Move to: c.ts', 'Delete File: d.ts'];

const readWithChangeTo = (file) =>
	readSessionFiles({
		[codex.rolloutPath('x1')]: patching('x1', 1, several),
		[codex.rolloutPath('x2')]: patching('x2', 2, [`Update File: ${file}`]),
	});

test.each(['a.ts', 'b.ts', 'c.ts', 'd.ts'])(
	'a patch of several files collides at %s',
	async (file) => {
		const {json} = await readWithChangeTo(file);
		expect(json(3).findings.open).toMatchObject([
			{kind: 'edit_collision', evidence: expect.stringContaining(`changed ${file} `)},
		]);
	},
);

test('its call names the first file, and counts the others', async () => {
	const {all} = await readWithChangeTo('e.ts');
	expect([...all('calls', 3)].map(({note}) => note.path).sort()).toEqual([
		'a.ts and 3 more',
		'e.ts',
	]);
});
