import fs from 'node:fs';
import {expect, test} from 'vitest';
import {run, snapshot} from '../../support/command.ts';
import {jsonAt, snapshotAt} from '../../support/crew.ts';
import {opening, sessionPath, subagentPath, titleLine} from '../../support/oh-my-pi-sessions.js';
import * as pi from '../../support/pi-sessions.js';
import {minutes} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {followAtRest} from '../../support/stepping.ts';

const now = (Date.now() - minutes(1)) / 60_000;

function project() {
	const place = scratch();
	place.write('shop/.git/HEAD', '');
	const cwd = place.at('shop');
	const session = (id, folder = cwd) => [
		...opening(now, id, {cwd: folder}),
		pi.prompt(now),
		pi.reply(now),
	];
	const found = (args = [], env = {}) =>
		snapshot(args, {place, env, cwd})
			.agents.map(({id, program}) => `${id} ${program}`)
			.sort();
	return {place, cwd, session, found};
}

test('a project’s sessions and sub-agents are found, in the XDG folder too', () => {
	const {place, cwd, session, found} = project();
	place.write(sessionPath('a'), session('a'));
	place.write(subagentPath(sessionPath('a'), 'Counter'), session('child'));
	place.write(subagentPath(sessionPath('a'), 'local/notes'), session('notes'));
	place.write(sessionPath('b', 'data/omp'), session('b'));
	place.write(sessionPath('c'), session('c', `${cwd}-admin`));
	expect(found([], {XDG_DATA_HOME: place.at('data')})).toEqual([
		'a oh-my-pi',
		'b oh-my-pi',
		'child oh-my-pi',
	]);
	expect(Object.values(run(['jump', '--agent', 'a'], {place, cwd}).output).join('')).toContain(
		`cd ${cwd} && omp --resume a`,
	);
});

test('in a folder that it shares with pi, each session is its own program’s and counts once', () => {
	const {place, cwd, session, found} = project();
	const inShared = (id) => pi.sessionPath(id, cwd).replace('home/.pi/agent', 'shared');
	const files = [
		place.write(inShared('a'), session('a')),
		place.write(inShared('b'), session('b').slice(1)),
	];
	place.write(subagentPath(inShared('a'), 'Counter'), session('child'));
	const env = {PI_CODING_AGENT_DIR: place.at('shared')};
	for (const args of [[], ['--all'], files]) {
		expect(found(args, env)).toEqual(['a oh-my-pi', 'b pi', 'child oh-my-pi']);
	}
	const {stdout} = run(['stats', '--all', '--json'], {place, env, cwd});
	expect(JSON.parse(stdout).total.output_tokens).toBe(30);
});

test('a file that is written anew, with another title and a line less, repeats nothing', async () => {
	const {place, session} = project();
	const [, header, ...lines] = session('a');
	const dropped = pi.entry(now, 'label');
	const file = place.write(sessionPath('a'), [titleLine(), header, dropped, ...lines]);
	const inputs = await followAtRest(file);
	const renamed = pi.entry(now, 'title_change', {title: 'Shelves', source: 'user'});
	fs.renameSync(place.write('new', [titleLine('Shelves'), header, ...lines, renamed]), file);
	await expect.poll(() => jsonAt(inputs, Date.now()).agents[0].name).toBe('Shelves');
	expect(snapshotAt(inputs, Date.now()).query.all('usage')).toHaveLength(1);
});

test('a report names a command that the person was asked about, and no argument', () => {
	const {place, cwd, session} = project();
	const content = [{type: 'text', text: 'Tool call denied by user: bash'}];
	const file = place.write(sessionPath('a'), [
		...session('a').slice(0, -1),
		pi.call(now, 'c', 'bash', {command: 'npm test -- private'}),
		pi.result(now + 0.1, 'c', 'bash', {isError: true, content}),
	]);
	const {stdout} = run(['report', '--commands', file], {place, cwd});
	expect(stdout).toMatch(/npm test.*refused it/);
	expect(stdout).not.toContain('private');
});
