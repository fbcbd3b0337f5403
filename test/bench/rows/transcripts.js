import assert from 'node:assert/strict';
import fs from 'node:fs';
import {bounded, compared, megabytes} from '../figures.js';
import {transcriptFolder, writeTranscript} from '../inputs/transcripts.js';
import {highestPeak, interleave, median, medianTime, timed, weighed} from '../measure.js';
import {timeToFirstFrame} from '../terminal.js';
import {at, crewTop, probe} from '../workspace.js';

const hour = 3_600_000;
const project = at('shop');

/** A Claude Code home, and the options that run a command on it from inside the project. */
function claudeHome(name) {
	fs.mkdirSync(at('shop/.git'), {recursive: true});
	const options = {cwd: project, env: {CLAUDE_CONFIG_DIR: at(name)}};
	return {folder: transcriptFolder(at(name), project), options};
}

export async function transcripts() {
	const {folder, options} = claudeHome('busy');
	const total = {bytes: 0, lines: 0};
	for (let end = Date.now(); total.bytes < 350e6; end -= hour / 2) {
		const {bytes, lines} = writeTranscript(folder, {project, turns: 60, end});
		total.bytes += bytes;
		total.lines += lines;
	}
	const [ours, stats, bare] = await interleave(5, [
		() => weighed(crewTop('snapshot', '--json', '--since', 'all'), options),
		() => weighed(crewTop('stats', '--json', '--since', 'all'), options),
		() => timed([process.execPath, probe('parse-lines.js'), folder]),
	]);
	const read = JSON.parse(ours[0].stdout).sources.reduce((sum, {rows}) => sum + rows, 0);
	assert.deepEqual([read, Number(bare[0].stdout)], [total.lines, total.lines]);
	assert.equal(
		JSON.parse(stats[0].stdout).total.output_tokens,
		JSON.parse(ours[0].stdout).tokens.output,
	);
	const size = `${megabytes(total.bytes)}, ${Math.round(total.bytes / total.lines)} bytes a line`;
	const work = `Transcripts (${size}), against readline and \`JSON.parse\``;
	return [
		compared(work, medianTime(ours), medianTime(bare), 1.5),
		bounded('… peak memory', highestPeak(ours), 300e6, megabytes),
		compared(
			'… `stats --json`, against `snapshot --json`',
			medianTime(stats),
			medianTime(ours),
			1.2,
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
