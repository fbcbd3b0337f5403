// Claude Code transcripts with lines of 1.1 KB on average; real ones are about 1 KB. Tokens must
// agree with ccusage's.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {bounded, compared, megabytes, notInstalled} from '../figures.js';
import {transcriptFolder, turnLines, writeTranscript} from '../inputs/transcripts.js';
import {highestPeak, interleave, median, medianTime, timed, weighed} from '../measure.js';
import {timeToFirstFrame} from '../terminal.js';
import {at, crewTop, isInstalled, probe} from '../workspace.js';

const minute = 60_000;
const hour = 60 * minute;
const project = at('shop');
const activeCount = 272;
/** With this many turns in each, the active transcripts come to 350 MB. */
const turns = 25;

/** A Claude Code home, and the options that run a command on it from inside the project. */
function claudeHome(name) {
	fs.mkdirSync(at('shop/.git'), {recursive: true});
	const env = {CLAUDE_CONFIG_DIR: at(name), XDG_CACHE_HOME: at(`${name}-cache`)};
	return {folder: transcriptFolder(at(name), project), options: {cwd: project, env}};
}

/** Sessions that ended over the last 18 hours, the latest first. */
function writeActive(folder) {
	return Array.from({length: activeCount}, (_, index) =>
		writeTranscript(folder, {project, turns, end: Date.now() - (index + 1) * 4 * minute}),
	);
}

export async function transcripts() {
	const {folder, options} = claudeHome('busy');
	const written = writeActive(folder);
	const total = (name) => written.reduce((sum, each) => sum + each[name], 0);
	const hasPeer = isInstalled('ccusage');
	const read = (command, ...flags) =>
		weighed(crewTop(command, '--json', '--all', ...flags), options);
	const [first, again, stats, bare, peer] = await interleave(5, [
		() => {
			fs.rmSync(options.env.XDG_CACHE_HOME, {recursive: true, force: true});
			return read('snapshot');
		},
		() => read('snapshot'),
		() => read('stats'),
		() => timed([process.execPath, probe('parse-lines.js'), folder]),
		() => hasPeer && timed(['ccusage', 'claude', 'daily', '--offline', '--json'], options),
	]);
	const {sources, tokens} = JSON.parse(again[0].stdout);
	const rows = sources.reduce((sum, source) => sum + source.rows, 0);
	assert.deepEqual([rows, Number(bare[0].stdout)], [total('lines'), total('lines')]);
	assert.deepEqual(JSON.parse(first[0].stdout).tokens, tokens);
	assert.equal(JSON.parse(stats[0].stdout).total.output_tokens, tokens.output);
	if (hasPeer) assert.equal(JSON.parse(peer[0].stdout).totals.outputTokens, tokens.output);
	fs.rmSync(folder, {recursive: true});

	const againstPeer = (work, ours, most) =>
		hasPeer
			? compared(work, medianTime(ours), medianTime(peer), most)
			: notInstalled(work, 'ccusage');
	const size = `${megabytes(total('bytes'))} in ${activeCount} transcripts`;
	return [
		againstPeer(`First read of ${size}, against ccusage`, first, 4),
		compared('… against readline and `JSON.parse`', medianTime(first), medianTime(bare), 1.5),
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
		latest: writeActive(home.folder)[0],
	}));
	// Old transcripts are never opened, so only their number matters.
	for (let age = 48; age < 48 + 9 * activeCount; age++)
		writeTranscript(homes[1].folder, {project, turns: 1, end: Date.now() - age * hour});
	const afterGrowth = ({latest, options}) => {
		fs.appendFileSync(
			latest.file,
			turnLines(latest.sessionId, {project, turns: 1, end: Date.now(), pace: 2}).join(''),
		);
		return timed(crewTop('status', '--all'), options);
	};
	for (const home of homes) await afterGrowth(home);
	const [recent, long, bare] = await interleave(11, [
		() => afterGrowth(homes[0]),
		() => afterGrowth(homes[1]),
		() => timed([process.execPath, '-e', '0']),
	]);
	const nudges = activeCount * (turns - 1) + 1 + recent.length;
	assert.match(recent.at(-1).stdout, new RegExp(`${nudges.toLocaleString('en')} nudges`));
	for (const {folder} of homes) fs.rmSync(folder, {recursive: true});
	const work = `\`status --all\` on ${activeCount} transcripts after one grew, against \`node -e 0\``;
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
	for (const {folder} of homes) writeTranscript(folder, {project, turns: 3, end: Date.now()});
	for (let age = 72; age < 5072; age++)
		writeTranscript(homes[0].folder, {project, turns: 1, end: Date.now() - age * hour});
	const trials = homes.map(
		({options}) =>
			() =>
				timeToFirstFrame(crewTop(), options),
	);
	const [crowded, fresh] = (await interleave(9, trials)).map(median);
	return [compared('First frame beside 5,000 old transcripts, against none', crowded, fresh, 2)];
}
