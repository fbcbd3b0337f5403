// A branch is one sprint, whichever folder it is checked out in.
import {expect, test} from 'vitest';
import {remoteName} from '../../source/text/git-remote.ts';
import {output} from '../support/command.ts';
import {jsonAt, load} from '../support/crew.ts';
import * as codex from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

/** A turn of one minute on `main` in each folder. */
function sessionsIn(place, folders) {
	const lines = folders.flatMap((cwd, index) => {
		const session = transcript(`s${index}`, {cwd});
		return [session.prompt(index), session.answer(index + 1)];
	});
	return writeTranscripts(place, lines);
}

async function sprintsOf(paths) {
	return jsonAt(await load(paths), minutes(30)).sprints.map(({id}) => id);
}

test.each([
	[['/gone/shop/api', '/gone/shop', '/gone/shop/web/src'], ['main']],
	[['/gone/shop/.claude/worktrees/a', '/gone/shop/.worktrees/b/api'], ['main']],
	[['C:\\gone\\shop', 'C:\\gone\\shop\\api'], ['main']],
	[
		['/gone/shop', '/gone/shop-2'],
		['shop/main', 'shop-2/main'],
	],
	[
		['/Users/ada', '/Users/ada/shop', '/Users/ada/blog'],
		['ada/main', 'shop/main', 'blog/main'],
	],
])('the folders %j, which are not on disk, have the sprints %j', async (folders, sprints) => {
	expect(await sprintsOf(sessionsIn(scratch(), folders))).toEqual(sprints);
});

test('clones share their sprints, and a repository inside one does not', async () => {
	const place = scratch();
	const origins = {
		shop: 'git@example.com:ada/shop.git',
		'shop-2': 'https://example.com/ada/shop',
		'shop/vendor': 'https://example.com/bob/vendor',
	};
	for (const [name, url] of Object.entries(origins)) {
		place.write(
			`${name}/.git/config`,
			`[core]\n\tbare = false\n[remote "origin"]\n\turl = ${url}\n`,
		);
	}
	const logs = sessionsIn(place, Object.keys(origins).map(place.at));
	const git = {branch: 'main', repository_url: origins.shop};
	const rollout = place.write('rollout.jsonl', [
		codex.header(5, 'c1', {cwd: '/gone/a-checkout/of/it/on/another/machine/with/a/long/path', git}),
		...codex.prompt(5),
	]);
	expect(await sprintsOf([logs, rollout])).toEqual(['shop/main', 'vendor/main']);
});

test('the shared sprint adds up, filters and exports as one', () => {
	const place = scratch();
	const logs = sessionsIn(place, ['/gone/shop/api', '/gone/shop', '/gone/blog']);
	const record = place.write('out/record.json', output(['export', logs], {place}));
	for (const source of [logs, record]) {
		const args = ['stats', source, '--json', '--by', 'sprint', '--sprint', 'sho'];
		expect(JSON.parse(output(args, {place})).rows).toMatchObject([
			{key: 'shop/main', working_s: 120, output_tokens: 20},
		]);
	}
});

test.each([
	['https://ada:token@Example.com/ada/shop.git/', 'example.com/ada/shop'],
	['ssh://git@example.com:2222/ada/shop', 'example.com/ada/shop'],
	['git@example.com:ada/shop.git', 'example.com/ada/shop'],
	['/srv/git/shop.git', undefined],
	['file:///srv/git/shop.git', undefined],
])('the remote %s is known as %s', (address, name) => {
	expect(remoteName(address)).toBe(name);
});
