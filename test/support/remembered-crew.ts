// A synthetic crew of which the history already has a part, for tests of what can go wrong with it.
import fs from 'node:fs';
import path from 'node:path';
import {expect} from 'vitest';
import {stoppedClock} from './clock.ts';
import {output, run} from './command.ts';
import {historyPath, keptPaths, unzip} from './kept-files.ts';
import {minutes, stamp} from './rows.js';
import {ago, machine} from './running.ts';
import {root} from './scratch.ts';

/** The environment in which the binary meets a fault: see failing-disk.cjs. */
export const withFault = (fault, more = {}) => ({
	NODE_OPTIONS: `--require ${JSON.stringify(path.join(root, 'test/support/failing-disk.cjs'))}`,
	FAULT: fault,
	...more,
});

/** Each turn has other tokens, so one that is lost or counted twice shows in the total. */
export const turn = (minute, tokens) => (s) => [
	s.prompt(minute),
	s.answer(minute + 1, {model: 'claude-sonnet-4-5', usage: [1, tokens, 0, 0]}),
];

export function rememberingMachine() {
	const m = machine();
	const {place} = m;
	/** Every answer is for this minute, which has passed, so that no sum grows with the clock. */
	const end = Math.floor(ago(1));
	const view = ['--all', '--since', 'all', '--at', stamp(end)];
	const statsArgs = ['stats', '--json', '--by', 'agent', ...view];
	/** It must succeed, and warn once of each unread file and of nothing else. */
	const stats = (flags = [], env = {}) => {
		const {status, stdout, stderr} = run([...statsArgs, ...flags], {place, env});
		expect(status, stderr).toBe(0);
		const json = JSON.parse(stdout);
		const warnings = json.unread.map(({path, cause}) => `crew-top: left out ${path} (${cause})\n`);
		expect(stderr).toBe(warnings.join(''));
		return json;
	};
	return Object.assign(m, {
		end,
		view,
		statsArgs,
		stats,
		/** What the history alone says. The transcripts and the cache are out of sight meanwhile. */
		remembered() {
			fs.renameSync(place.at('home/claude'), place.at('aside'));
			const json = stats([], {XDG_CACHE_HOME: fs.mkdtempSync(place.at('cache-'))});
			fs.renameSync(place.at('aside'), place.at('home/claude'));
			return json;
		},
		/** Claude Code has been at a prompt since that minute, of which its transcript says nothing. */
		asks: (child, id, minute) =>
			m.pidFile(child, id, 'waiting', {
				statusUpdatedAt: minutes(minute),
				waitingFor: 'permission prompt',
			}),
		timelineFileOf: (id) => keptPaths(place).find((file) => unzip(file).timeline?.id === id),
		/** Returns a function that puts the history back as it is now. */
		saveHistory() {
			const [folder, copy] = [place.at(historyPath), fs.mkdtempSync(place.at('history-'))];
			fs.cpSync(folder, copy, {recursive: true});
			return () => {
				fs.rmSync(folder, {recursive: true});
				fs.cpSync(copy, folder, {recursive: true});
			};
		},
	});
}

/**
 * The history alone has the session `gone`, and the wait in `asked`. Since it was written, `asked` has
 * gone on and `fresh` has begun. `before` is what it says now, and `after` what it should come to say.
 */
export function crewWithNews() {
	const m = rememberingMachine();
	const {end} = m;
	const gone = m.claude('gone', turn(end - 60, 1));
	m.claude('asked', (s) => [s.prompt(end - 30), s.call(end - 29, 'c1', 'Deploy')]);
	const child = m.start('claude');
	m.asks(child, 'asked', end - 29);
	const clock = stoppedClock(m.place);
	clock.moveTo(-7);
	output(['stats'], {place: m.place, cwd: m.cwd, env: clock.env});
	const before = m.remembered();
	const restore = m.saveHistory();

	fs.rmSync(gone);
	m.pidFile(child, 'asked', 'idle', {statusUpdatedAt: minutes(end - 4)});
	m.claude('asked', (s) => [s.result(end - 5, 'c1'), s.answer(end - 4, {usage: [1, 200, 0, 0]})]);
	m.claude('fresh', turn(end - 3, 4000));
	const after = m.stats();
	expect(after.total.output_tokens).toBe(4211);
	expect(rowsOf(after).asked.waiting_s).toBeGreaterThan(20 * 60);
	restore();
	return Object.assign(m, {before, after, restore});
}

export const rowsOf = ({rows}) => Object.fromEntries(rows.map((row) => [row.key, row]));
