import fs from 'node:fs';
import {expect, test} from 'vitest';
import {calling, codexFinished, finished, machine} from '../support/running.ts';

const settle = (m, settings) =>
	m.place.write('home/.config/crew-top/config.json', JSON.stringify(settings));

test('`all` takes every project, unless a path or --no-all says otherwise', async () => {
	const m = machine();
	const own = m.claude('s1', finished);
	m.claude('s2', finished, {folder: m.folderOf('blog')});
	const ids = async (...args) => Object.keys(await m.states(args)).sort();
	expect(await ids()).toEqual(['s1']);
	settle(m, {all: true});
	expect(await ids()).toEqual(['s1', 's2']);
	expect(await ids('--no-all')).toEqual(['s1']);
	expect(await ids(own)).toEqual(['s1']);
	expect((await m.run(['demo', '--json'])).stdout).not.toContain('s2.jsonl');
});

test('more folders add their sessions and their processes, each once', async () => {
	const m = machine();
	m.claude('own', finished);
	m.claude('work', calling, {root: 'home/work'});
	m.pidFile(m.start('claude'), 'work', 'waiting', {root: 'home/work'});
	m.codex('other', codexFinished, {lock: false});
	fs.renameSync(m.place.at('home/codex'), m.place.at('home/codex-work'));
	fs.symlinkSync('work', m.place.at('home/link'));
	const claude = ['~/work', '~/work/', m.place.at('home/link'), '~/claude', '~/missing'];
	settle(m, {folders: {'claude-code': claude, codex: ['~/codex-work']}});
	expect(await m.states()).toEqual({
		own: 'your_turn',
		work: 'waiting permission',
		other: 'your_turn',
	});
	const json = await m.json();
	expect(json.sources).toHaveLength(3);
	expect(json.process_sources.filter(({kind}) => kind === 'pid-files')).toHaveLength(2);
});

test('where two accounts share their transcripts, either may run a session', async () => {
	const m = machine();
	m.claude('s1', calling);
	fs.mkdirSync(m.place.at('home/claude/sessions'));
	m.pidFile(m.start('claude'), 's1', 'waiting', {root: 'home/work'});
	fs.symlinkSync('../claude/projects', m.place.at('home/work/projects'));
	settle(m, {folders: {'claude-code': ['~/work']}});
	expect(await m.states()).toEqual({s1: 'waiting permission'});
});

test.each([
	[{folders: {claude: []}}, /"folders\.claude" is not a known key; try claude-code, codex/],
	[{folders: {codex: ['work']}}, /"folders\.codex" must hold paths that begin with/],
	[{folders: {codex: '~/work'}}, /"folders\.codex" must be an array/],
])('a mistake in the folders is named: %j', async (settings, cause) => {
	const m = machine();
	settle(m, settings);
	expect(await m.run(['status'])).toMatchObject({status: 2, stderr: expect.stringMatching(cause)});
});
