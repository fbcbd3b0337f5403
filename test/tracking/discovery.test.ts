import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {run, snapshot} from '../support/command.ts';
import {jsonAt} from '../support/crew.ts';
import {header, prompt, rolloutPath} from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {scratch, useEnv} from '../support/scratch.ts';
import {followAtRest} from '../support/stepping.ts';
import {transcript, transcriptPath} from '../support/transcripts.js';

const now = (Date.now() - minutes(1)) / 60_000;
const hour = 60;

/** A repository `shop`, with a linked worktree `shop-fix`, beside a project `shop-admin`. */
function projects() {
	const place = scratch();
	place.write('shop/.git/worktrees/fix/gitdir', place.at('shop-fix/.git'));
	place.write('shop/.git/worktrees/fix/commondir', '../..');
	place.write('shop/src/file', '');
	place.write('shop-fix/.git', `gitdir: ${place.at('shop/.git/worktrees/fix')}`);
	place.write('shop-admin/.git/HEAD', '');
	const write = (name, lines, age) => {
		const time = new Date(minutes(now - age));
		fs.utimesSync(place.write(name, lines), time, time);
	};
	return {
		place,
		claude(id, folder, {age = 0, agentId} = {}) {
			const cwd = place.at(folder);
			const line = transcript(id, {cwd, agentId}).prompt(now - age);
			write(transcriptPath(id, agentId, cwd), [{type: 'mode', sessionId: id}, line], age);
		},
		codex(id, folder, {age = 0, day} = {}) {
			const lines = [header(now - age, id, {cwd: place.at(folder)}), ...prompt(now - age)];
			write(rolloutPath(id, day), lines, age);
		},
		from: (folder, ...args) => snapshot(args, {place, cwd: place.at(folder)}),
	};
}

const idsOf = ({agents}) => agents.map(({id}) => id).sort();

test('finds the sessions of a project’s sub-folders and worktrees, from any of them', () => {
	const {claude, codex, from} = projects();
	for (const folder of ['shop', 'shop/src', 'shop-fix', 'shop-admin']) {
		claude(`c-${path.basename(folder)}`, folder);
		codex(`x-${path.basename(folder)}`, folder);
	}
	const own = ['c-shop', 'c-shop-fix', 'c-src', 'x-shop', 'x-shop-fix', 'x-src'];
	expect(idsOf(from('shop/src'))).toEqual(own);
	const crew = from('shop-fix');
	expect(idsOf(crew)).toEqual(own);
	expect(crew.sprints.map(({id}) => id)).toEqual(['main']);
	expect(crew.agents.find(({id}) => id === 'c-shop-fix').name).toBe('shop-fix:c-shop-fix');

	const all = from('shop', '--all');
	expect(all.agents).toHaveLength(8);
	expect(all.sprints.map(({id}) => id).sort()).toEqual(['shop-admin/main', 'shop/main']);
});

test('opens only the files that changed in the window', () => {
	const {claude, codex, from} = projects();
	claude('new', 'shop');
	claude('old', 'shop', {age: 72 * hour});
	claude('waits', 'shop', {age: 25 * hour});
	claude('waits', 'shop', {agentId: 'works'});
	codex('resumed', 'shop', {day: '01'});
	codex('stale', 'shop', {age: 25 * hour});
	const crew = from('shop');
	expect(idsOf(crew)).toEqual(['new', 'resumed', 'works']);
	expect(crew.sources).toHaveLength(3);
	expect(from('shop', '--since', '7d').agents).toHaveLength(6);
});

test('reads a file that is named, however old, with its sub-agents', () => {
	const {place, claude, from} = projects();
	claude('old', 'shop', {age: 900 * hour});
	claude('old', 'shop', {age: 900 * hour, agentId: 'a1'});
	const file = place.at(transcriptPath('old', undefined, place.at('shop')));
	expect(idsOf(from('shop-admin', file))).toEqual(['a1', 'old']);
});

test('looks in the home folder when no variable says otherwise', () => {
	const {place, claude, codex} = projects();
	claude('c', 'shop');
	codex('x', 'shop');
	for (const tool of ['claude', 'codex']) {
		fs.renameSync(place.at(`home/${tool}`), place.at(`home/.${tool}`));
	}
	const env = {CLAUDE_CONFIG_DIR: '', CODEX_HOME: undefined};
	expect(idsOf(snapshot([], {place, env, cwd: place.at('shop')}))).toEqual(['c', 'x']);
});

test('a home folder kept in git does not make one project of all below it', () => {
	const {place, claude, from} = projects();
	place.write('home/.git/HEAD', '');
	claude('c1', 'home/notes');
	claude('c2', 'home/site');
	const {sprints} = from('shop', '--all');
	expect(sprints.map(({id}) => id).sort()).toEqual(['notes/main', 'site/main']);
});

test('says that compressed rollouts were left out', () => {
	const {place} = projects();
	place.write(`${rolloutPath('x')}.zst`, '');
	const {status, stderr} = run(['snapshot', '--json'], {place, cwd: place.at('shop')});
	expect(status).toBe(1);
	expect(stderr).toContain('.jsonl.zst: compressed with another program than gzip');
});

test('picks up sessions and sub-agents that appear later', async () => {
	const {place, claude, codex} = projects();
	useEnv(place.env);
	const inputs = await followAtRest(place.at('shop'));
	const ids = () => idsOf(jsonAt(inputs, Date.now()));
	claude('c', 'shop');
	codex('x', 'shop');
	await expect.poll(ids).toEqual(['c', 'x']);
	claude('c', 'shop', {agentId: 'a1'});
	claude('other', 'shop-admin');
	codex('y', 'shop-fix', {day: '03'});
	await expect.poll(ids).toEqual(['a1', 'c', 'x', 'y']);
});

test('a report claims no earlier window than the transcripts were chosen by', () => {
	const {place, claude} = projects();
	claude('recent', 'shop', {age: 23 * hour});
	const {stdout} = run(['replay', '--json'], {place, cwd: place.at('shop')});
	const {since} = JSON.parse(stdout);
	expect((Date.now() - Date.parse(since)) / 3_600_000).toBeCloseTo(24, 1);
});

test('--all shows each agent’s project, and an alarm says which "main" it means', () => {
	const {place, claude} = projects();
	const frame = () => run(['snapshot', '--all', '--stall-after', '10s'], {place}).stdout;
	claude('one', 'shop');
	expect(frame()).toMatch(/NEEDS YOU +main \(claude\) stalled[\s\S]*main +claude +shop +▲/);
	claude('two', 'shop-admin');
	expect(frame()).toMatch(/NEEDS YOU.* shop-admin\/main \(claude\) stalled/);
});

test('a short window keeps a session that was still open when it began', () => {
	const {claude, from} = projects();
	claude('hung', 'shop', {age: 3 * hour});
	expect(from('shop', '--since', '1h').agents).toMatchObject([{id: 'hung', state: 'stalled'}]);
});
