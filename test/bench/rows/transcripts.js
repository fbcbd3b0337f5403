// Claude Code transcripts with the shapes of real ones. Tokens must agree with ccusage's.
// Half of the sessions lack a final newline. A first reading parses every file before it tracks any
// session, which sets its peak memory.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {bounded, compared, megabytes, notInstalled} from '../figures.js';
import {save, sessionOf, writeBusyDay} from '../inputs/claude-code/sessions.js';
import {highestPeak, interleave, median, medianTime, timed, weighed} from '../measure.js';
import {timeToFirstFrame} from '../terminal.js';
import {at, crewTop, isInstalled} from '../workspace.js';

const hour = 3_600_000;
const project = at('shop');

/** A Claude Code home, and the options that run a command on it from inside the project. */
function claudeHome(name) {
	fs.mkdirSync(at('shop/.git'), {recursive: true});
	const env = {
		CLAUDE_CONFIG_DIR: at(name),
		XDG_CACHE_HOME: at(`${name}-cache`),
		XDG_STATE_HOME: at(`${name}-state`),
	};
	return {folder: at(name), options: {cwd: project, env}};
}

/** Old transcripts are never opened, so only their number matters. */
function writeOld(folder, count) {
	for (let age = 72; age < 72 + count; age++) {
		save(folder, sessionOf(project, {turns: 1}), Date.now() - age * hour);
	}
}

export async function transcripts() {
	const {folder, options} = claudeHome('busy');
	const written = writeBusyDay(folder, project);
	const total = (name) => written.reduce((sum, each) => sum + each[name], 0);
	const hasPeer = isInstalled('ccusage');
	const read = (command, ...flags) =>
		weighed(crewTop(command, '--json', '--all', ...flags), options);
	const [first, again, stats, peer] = await interleave(3, [
		() => {
			for (const kept of [options.env.XDG_CACHE_HOME, options.env.XDG_STATE_HOME])
				fs.rmSync(kept, {recursive: true, force: true});
			return read('snapshot');
		},
		() => read('snapshot'),
		() => read('stats'),
		() => hasPeer && timed(['ccusage', 'claude', 'daily', '--offline', '--json'], options),
	]);
	const {sources, tokens} = JSON.parse(again[0].stdout);
	const rows = sources.reduce((sum, source) => sum + source.rows, 0);
	assert.equal(rows, total('lines'));
	assert.deepEqual(JSON.parse(first[0].stdout).tokens, tokens);
	assert.equal(JSON.parse(stats[0].stdout).total.output_tokens, tokens.output);
	if (hasPeer) assert.equal(JSON.parse(peer[0].stdout).totals.outputTokens, tokens.output);
	fs.rmSync(folder, {recursive: true});

	const againstPeer = (work, ours, most) =>
		hasPeer
			? compared(work, medianTime(ours), medianTime(peer), most)
			: notInstalled(work, 'ccusage');
	const size = `${megabytes(total('bytes'))} in ${total('files')} transcripts`;
	return [
		againstPeer(`First read of ${size}, against ccusage`, first, 4),
		bounded('… peak memory', highestPeak(first), 300e6, megabytes),
		againstPeer('The same again, from the cache, against ccusage', again, 1),
		compared(
			'… `stats --json`, against `snapshot --json`',
			medianTime(stats),
			medianTime(again),
			1.2,
		),
	];
}

export async function status() {
	const homes = [claudeHome('recent'), claudeHome('long')].map((home) => ({
		...home,
		latest: writeBusyDay(home.folder, project)[0].session,
	}));
	writeOld(homes[1].folder, 9 * 272);
	const afterGrowth = ({folder, latest, options}) => {
		latest.prompt();
		latest.work(1);
		latest.answer();
		save(folder, latest);
		return timed(crewTop('status', '--all'), options);
	};
	for (const home of homes) await afterGrowth(home);
	const [recent, long, bare] = await interleave(7, [
		() => afterGrowth(homes[0]),
		() => afterGrowth(homes[1]),
		() => timed([process.execPath, '-e', '0']),
	]);
	// Each round adds a prompt, which a stale answer would not count.
	const nudges = recent.map(({stdout}) =>
		Number(/([\d,]+) nudges/.exec(stdout)[1].replace(',', '')),
	);
	assert.equal(nudges.at(-1) - nudges[0], recent.length - 1);
	for (const {folder} of homes) fs.rmSync(folder, {recursive: true});
	const work = '`status --all` on 272 transcripts after one grew, against `node -e 0`';
	return [
		compared(work, medianTime(recent), medianTime(bare), 8),
		compared(
			'… with ten times as many, most of them old, against that',
			medianTime(long),
			medianTime(recent),
			1.5,
		),
	];
}

export async function archive() {
	const homes = [claudeHome('crowded'), claudeHome('fresh')];
	for (const {folder} of homes) save(folder, sessionOf(project, {turns: 3}), Date.now());
	writeOld(homes[0].folder, 5000);
	const trials = homes.map(
		({options}) =>
			() =>
				timeToFirstFrame(crewTop(), options),
	);
	const [crowded, fresh] = (await interleave(9, trials)).map(median);
	return [compared('First frame beside 5,000 old transcripts, against none', crowded, fresh, 2)];
}
