// How the sessions of pi and Gemini CLI are found with no path given.
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {run, snapshot} from '../support/command.ts';
import {jsonAt} from '../support/crew.ts';
import * as gemini from '../support/gemini-chats.js';
import * as pi from '../support/pi-sessions.js';
import {minutes} from '../support/rows.js';
import {scratch, useEnv} from '../support/scratch.ts';
import {followAtRest} from '../support/stepping.ts';

const now = (Date.now() - minutes(1)) / 60_000;
const chat = (id, kind) => [gemini.header(now, id, kind), ...gemini.prompt(now)];

function projects() {
	const place = scratch();
	for (const name of ['shop', 'shop-admin']) place.write(`${name}/.git/HEAD`, '');
	const session = (id, folder) => [pi.header(now, id, {cwd: place.at(folder)}), pi.prompt(now)];
	const found = (args = [], env = {}) =>
		snapshot(args, {place, env, cwd: place.at('shop')})
			.agents.map(({id}) => id)
			.sort();
	return {place, session, found};
}

test('pi’s sessions are told apart by their header, in its own folder or a chosen one', () => {
	const {place, session, found} = projects();
	for (const [id, folder] of Object.entries({a: 'shop', b: 'shop/admin', c: 'shop-admin'})) {
		place.write(pi.sessionPath(id, place.at(folder)), session(id, folder));
		place.write(`chosen/2026-03-02T12-00-00-000Z_x${id}.jsonl`, session(`x${id}`, folder));
	}
	expect(found()).toEqual(['a', 'b']);
	expect(found(['--all'])).toEqual(['a', 'b', 'c']);
	expect(found([], {PI_CODING_AGENT_SESSION_DIR: '~/../chosen'})).toEqual(['a', 'b', 'xa', 'xb']);
});

test('Gemini CLI’s stores are matched by their marker, the index or the older hash', () => {
	const {place, found} = projects();
	const hash = createHash('sha256').update(place.at('shop')).digest('hex');
	place.write(`${gemini.store('marked')}/.project_root`, place.at('shop'));
	place.write(`${gemini.store('shop')}/.project_root`, place.at('shop-admin'));
	const index = {projects: {[place.at('shop/src')]: 'listed'}};
	place.write('home/.gemini/projects.json', JSON.stringify(index, null, 2));
	for (const [id, slug] of Object.entries({a: 'marked', b: 'listed', c: hash, d: 'shop'})) {
		place.write(gemini.chatPath(id, slug), chat(id));
	}
	place.write(gemini.chatPath('e').replace('.gemini', '.cache/.gemini'), chat('e'));
	expect(found()).toEqual(['a', 'b', 'c']);
	expect(found(['--all'])).toEqual(['a', 'b', 'c', 'd', 'e']);
});

test('a Gemini CLI session and its sub-agents bring each other', () => {
	const {place, found} = projects();
	place.write(`${gemini.store()}/.project_root`, place.at('shop'));
	const parent = place.write(gemini.chatPath(), chat('session1'));
	place.write(gemini.subagentPath('child'), chat('child', 'subagent'));
	const longAgo = new Date(minutes(now - 30 * 60));
	fs.utimesSync(parent, longAgo, longAgo);
	expect(found()).toEqual(['child', 'session1']);
	expect(found([parent])).toEqual(['child', 'session1']);
});

test('jump prints the command that resumes a closed session', () => {
	const {place, session} = projects();
	place.write(pi.sessionPath('a', place.at('shop')), session('a', 'shop'));
	place.write(`${gemini.store()}/.project_root`, place.at('shop'));
	place.write(gemini.chatPath('b'), chat('b'));
	const said = (id) => Object.values(run(['jump', '--agent', id], {place}).output).join('');
	expect(said('a')).toContain(`cd ${place.at('shop')} && pi --session a`);
	expect(said('b')).toContain(`cd ${place.at('shop')} && gemini --resume b`);
});

test('both are picked up when they are first used after crew-top has started', async () => {
	const {place, session} = projects();
	place.write('home/.profile', '');
	const unset = {PI_CODING_AGENT_DIR: '', PI_CODING_AGENT_SESSION_DIR: '', GEMINI_CLI_HOME: ''};
	useEnv({...place.env, ...unset});
	const inputs = await followAtRest(place.at('shop'));
	const ids = () =>
		jsonAt(inputs, Date.now())
			.agents.map(({id}) => id)
			.sort();
	place.write(pi.sessionPath('a', place.at('shop')), session('a', 'shop'));
	place.write(`${gemini.store()}/.project_root`, place.at('shop'));
	place.write(gemini.chatPath(), chat('session1'));
	await expect.poll(ids).toEqual(['a', 'session1']);
	place.write(gemini.subagentPath('child'), chat('child', 'subagent'));
	await expect.poll(ids).toEqual(['a', 'child', 'session1']);
});
