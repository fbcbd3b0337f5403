import path from 'node:path';
import {expect, test} from 'vitest';
import {run} from '../../support/command.ts';
import {load} from '../../support/crew.ts';
import {commissioned} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';

const board = (tasks) => `---\ntitle: Synthetic\ncolumns:\n  - id: todo\n${tasks}---\n`;
const version1 = board('    tasks:\n      - id: task-1\n        title: Tidy the cart\n');
const refused = [{format: 'brainfile', trouble: expect.stringContaining('version 1')}];

test.each(['.brainfile/brainfile.md', 'brainfile.md', '.brainfile.md'])(
	'a version 1 board in %s is named as the cause',
	async (name) => {
		const place = scratch();
		const file = place.write(`shop/${name}`, version1);
		for (const named of [file, path.dirname(file), place.at('shop'), place.folder])
			expect((await load(named)).reports).toMatchObject(refused);
		const {status, stderr} = run(['snapshot'], {place, cwd: place.at('shop')});
		expect([status, stderr]).toEqual([1, expect.stringContaining('version 1')]);
	},
);

test('with Windows line ends and beside another source, it is still reported', async () => {
	const place = scratch();
	place.write('brainfile.md', version1.replaceAll('\n', '\r\n'));
	place.write('.crew/events.jsonl', [commissioned(0, 'W-1')]);
	expect((await load(place.folder)).reports).toMatchObject([...refused, {rows: 1}]);
	expect(run(['snapshot'], {place}).status).toBe(0);
});

test('the brainfile.md of version 2 is no source', async () => {
	const place = scratch();
	place.write('.brainfile/brainfile.md', board('types:\n  tasks:\n    idPrefix: task\n'));
	expect((await load(place.folder)).reports).toEqual([]);
});
