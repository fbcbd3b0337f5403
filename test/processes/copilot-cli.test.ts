import fs from 'node:fs';
import {expect, test} from 'vitest';
import * as copilot from '../support/copilot.js';
import {ago, machine} from '../support/running.ts';
import {hasTmux} from '../support/stand-ins.js';
import {marker} from '../support/transcripts.js';

/** Above the highest pid that Linux or macOS gives out. */
const dead = {pid: 5_000_000};

const asking = () => [copilot.call(ago(4), 'c1'), copilot.requested(ago(4), 'c1')];

function session({place, cwd}, id, holder, {folder = cwd, story = asking} = {}) {
	const home = copilot.sessionFolder(id);
	place.write(`${home}/workspace.yaml`, copilot.workspace(undefined, folder));
	const lock = holder && place.write(`${home}/inuse.${holder.pid}.lock`, `${holder.pid}\n`);
	const lines = [copilot.start(ago(6), id, folder), copilot.prompt(ago(5)), story()];
	return {lock, log: copilot.writeSession(place, lines, id)};
}

const keepLocks = ({place}) => place.write('home/.copilot/open-sessions-state.json', '{}');

test('a session is open only while its lock names its own living process', async () => {
	const m = machine();
	keepLocks(m);
	session(m, 'open', m.start('MainThread'));
	session(m, 'killed', dead);
	session(m, 'unlocked');
	session(m, 'resumed', m.start('MainThread'));
	m.place.write(`${copilot.sessionFolder('resumed')}/inuse.${dead.pid}.lock`, '');
	const hourAgo = new Date(Date.now() - 3_600_000);
	fs.utimesSync(session(m, 'reused', m.start('other')).lock, hourAgo, hourAgo);
	await m.shows({
		open: 'waiting permission',
		resumed: 'waiting permission',
		killed: 'idle',
		unlocked: 'idle',
		reused: 'idle',
	});
});

test('where a version keeps no locks, the log decides', async () => {
	const m = machine();
	session(m, 's1');
	expect(await m.states()).toEqual({s1: 'waiting permission'});
});

test('sessions are found by project, with --all, and by their file, folder or variable', async () => {
	const m = machine();
	const story = () => copilot.answer(ago(4));
	session(m, 'here', undefined, {story});
	const {log} = session(m, 'there', undefined, {story, folder: m.folderOf('other')});
	const ids = async (args, options) => Object.keys(await m.states(args, options)).sort();
	expect(await ids()).toEqual(['here']);
	expect(await ids(['--all'])).toEqual(['here', 'there']);
	expect(await ids([log])).toEqual(['there']);
	expect(await ids([m.place.at('home/.copilot')])).toEqual(['here', 'there']);
	fs.renameSync(m.place.at('home/.copilot'), m.place.at('elsewhere'));
	expect(await ids([], {env: {COPILOT_HOME: m.place.at('elsewhere')}})).toEqual(['here']);
});

test.runIf(hasTmux)(
	'a jump goes to the pane of the lock’s process, whose title is never shown',
	async () => {
		const m = machine();
		const pane = m.startInPane('MainThread', {title: marker});
		session(m, 's1', pane);
		session(m, 'closed', dead);
		await m.shows({s1: `waiting permission ${pane.id}`, closed: 'idle'});
		expect((await m.run(['jump'])).status).toBe(0);
		expect(m.tmux.selected()).toBe(pane.id);
		expect((await m.run(['jump', '--agent', 'closed'])).stderr).toContain(
			'copilot --resume closed',
		);
	},
);

test('live, a first session appears, takes its new name, and leaves with its lock', async () => {
	const m = machine();
	const screen = m.screen();
	await screen.shows('LIVE');
	keepLocks(m);
	const {lock} = session(m, 's1', m.start('MainThread'));
	await screen.shows(/main.*waiting/);
	m.place.write(`${copilot.sessionFolder()}/workspace.yaml`, copilot.workspace('stocktake', m.cwd));
	await screen.shows(/stocktake.*waiting/);
	fs.rmSync(lock);
	await screen.shows(/stocktake.*idle/);
});
