import fs from 'node:fs';
import {expect, test} from 'vitest';
import {rootsOf} from '../../source/input/finding/roots.ts';
import {snapshot} from '../support/command.ts';
import {figures, follow, jsonAt, load} from '../support/crew.ts';
import {commissioned, complete, minutes, stamp, start} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';

const now = async (paths, view) => figures(jsonAt(await load(paths), minutes(10), view));

test.each([
	['a git repository', 'shop/.git/HEAD'],
	['a plain folder', 'shop/README'],
])('from a sub-folder of %s, all the sources of the project make one crew', (_name, marker) => {
	const place = scratch();
	place.write(marker, '');
	place.write('shop/.agentic/events-prev.jsonl', [start(0, 'engineer', {task: 'T-1'})]);
	place.write('shop/api/.agentic/events.jsonl', [complete(5, 'engineer', {task: 'T-1'})]);
	place.write('shop/.crew/events.jsonl', [commissioned(1, 'W-1')]);
	place.write('shop/node_modules/x/.crew/events.jsonl', [commissioned(1, 'vendored')]);
	place.write('other/.crew/events.jsonl', [commissioned(1, 'foreign')]);
	fs.mkdirSync(place.at('shop/api/source'));
	const json = snapshot(['--at', stamp(10)], {place, cwd: place.at('shop/api/source')});
	expect(json.sources).toHaveLength(3);
	expect(figures(json)).toMatchObject({open: ['W-1'], completed: 1});
});

test('across projects, only the ids that collide get a prefix', async () => {
	const place = scratch();
	place.write('shop/.agentic/events.jsonl', [start(0, 'engineer', {task: 'T-1'})]);
	place.write('blog/.agentic/events.jsonl', [
		start(0, 'engineer', {task: 'T-1'}),
		start(1, 'architect', {task: 'T-2'}),
		complete(2, 'engineer', {task: 'T-1'}),
	]);
	for (const paths of [place.folder, [place.at('shop'), place.at('blog')]]) {
		const {states, open} = await now(paths);
		expect(states).toEqual({
			'shop/engineer': 'working',
			'blog/engineer': 'idle',
			architect: 'working',
		});
		expect(open).toEqual(['T-2', 'shop/T-1']);
	}
	expect((await now(place.folder, {agents: ['shop/engineer']})).open).toEqual(['shop/T-1']);
});

test('projects of one name are told apart by the folders above them', async () => {
	const place = scratch();
	const logs = ['a', 'b'].map((top) => place.write(`${top}/app/log`, [commissioned(0, 'W-1')]));
	expect((await now(logs)).open).toEqual(['a/app/W-1', 'b/app/W-1']);
});

test('two formats in one project keep their ids apart', async () => {
	const place = scratch();
	place.write('.agentic/events.jsonl', [start(0, 'engineer', {task: 'T-1'})]);
	place.write('.crew/events.jsonl', [commissioned(0, 'T-1')]);
	expect((await now(place.folder)).open).toEqual(['crew-events/T-1', 'dinostack/T-1']);
});

test("other JSON in a named folder is passed over, but not in a harness's own log", async () => {
	const place = scratch();
	place.write('package.json', '{\n"name": "shop"\n}');
	place.write('access.jsonl', [{level: 'info'}]);
	const log = place.write('.crew/events.jsonl', [{level: 'info'}]);
	const {reports} = await load(place.folder);
	expect(reports).toMatchObject([{path: log, failure: {isUnknownFormat: true}}]);
});

function linkedWorktree() {
	const place = scratch();
	place.write('shop/.git/worktrees/fix/commondir', '../..\n');
	place.write('shop/.git/worktrees/fix/gitdir', place.at('fix/.git'));
	place.write('fix/.git', `gitdir: ${place.at('shop/.git/worktrees/fix')}\n`);
	return place;
}

test("in a linked worktree, DinoStack's log in the primary checkout joins its own", () => {
	const place = linkedWorktree();
	place.write('fix/.agentic/events.jsonl', [start(0, 'engineer', {task: 'T-1'})]);
	place.write('shop/.agentic/events.jsonl', [complete(5, 'engineer', {task: 'T-1'})]);
	place.write('shop/.crew/events.jsonl', [commissioned(1, 'of the primary checkout alone')]);
	const json = snapshot(['--at', stamp(10)], {place, cwd: place.at('fix')});
	expect(figures(json)).toMatchObject({states: {engineer: 'idle'}, open: [], completed: 1});
});

test("in a linked worktree, the primary checkout's log may be created later", async () => {
	const place = linkedWorktree();
	const inputs = await follow(place.at('fix'));
	place.write('shop/.agentic/events.jsonl', [start(0, 'engineer', {task: 'T-1'})]);
	await expect.poll(() => inputs.reports).toMatchObject([{rows: 1}]);
});

test("a harness's folder is found three levels below the project's root, and no deeper", async () => {
	const place = scratch();
	place.write('.git/HEAD', '');
	place.write('a/b/c/.crew/events.jsonl', [commissioned(0, 'W-3')]);
	place.write('a/b/c/d/.crew/events.jsonl', [commissioned(0, 'W-4')]);
	expect((await now(place.folder)).open).toEqual(['W-3']);
});

test('a root that the settings name again through a link is searched once', () => {
	const place = scratch();
	place.write('work/settings.json', '');
	fs.symlinkSync('work', place.at('link'));
	const format = {name: 'agent', program: {variable: 'UNSET_IN_TESTS', folder: 'none'}};
	const [, ...extra] = rootsOf(format, {agent: [place.at('work'), place.at('link')]});
	expect(extra).toHaveLength(1);
});
