// A year of 30 sessions a day, each of about 300 KB with a sub-agent, kept by the binary itself. Only
// the last day's transcripts remain. The size counts whole blocks of the disk, as du does.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {bounded, compared, duration, megabytes, notInstalled} from '../figures.js';
import {save, sessionOf, writeBusyDay} from '../inputs/claude-code/sessions.js';
import {highestPeak, interleave, median, medianTime, timed, weighed} from '../measure.js';
import {timeToFirstFrame} from '../terminal.js';
import {at, crewTop, isInstalled} from '../workspace.js';

const day = 86_400_000;
const sessionsPerDay = 30;
const daysPerBatch = 28;
const days = 13 * daysPerBatch + 1;

const project = at('year-project');
const home = at('year');
const state = at('year-state');
const options = {
	cwd: project,
	env: {CLAUDE_CONFIG_DIR: home, XDG_STATE_HOME: state, XDG_CACHE_HOME: at('year-cache')},
};

export async function history() {
	fs.mkdirSync(path.join(project, '.git'), {recursive: true});
	const outputTokens = await keepYear();
	const withAndWithout = async (trial) => {
		const trials = [() => trial(), () => trial('--no-history')];
		for (const warmUp of trials) await warmUp();
		return interleave(15, trials);
	};
	const status = await withAndWithout((...flags) => timed(crewTop('status', ...flags), options));
	const frames = await withAndWithout((...flags) => timeToFirstFrame(crewTop(...flags), options));

	const hasPeer = isInstalled('ccusage');
	const peerOptions = {env: {CLAUDE_CONFIG_DIR: at('year-peer')}};
	if (hasPeer) writeBusyDay(at('year-peer'), project);
	const [stats, peer] = await interleave(3, [
		() => weighed(crewTop('stats', '--since', 'all', '--json'), options),
		() => hasPeer && timed(['ccusage', 'claude', 'daily', '--offline', '--json'], peerOptions),
	]);
	assert.equal(JSON.parse(stats[0].stdout).total.output_tokens, outputTokens);
	fs.rmSync(at('year-peer'), {recursive: true, force: true});
	const report = [await weighed(crewTop('report', '--since', 'all'), options)];

	const work = '`stats --since all`, against ccusage on 272 transcripts';
	return [
		bounded(`History of ${days * sessionsPerDay} sessions, on disk`, diskUse(), 100e6, megabytes),
		compared('… `status`, against `--no-history`', ...status.map(medianTime), 1.2),
		compared('… first frame, against `--no-history`', ...frames.map(median), 1.2),
		hasPeer
			? compared(`… ${work}`, medianTime(stats), medianTime(peer), 1)
			: notInstalled(work, 'ccusage'),
		{work: '… its peak memory', measured: megabytes(highestPeak(stats))},
		{work: '… its first run, which fills the cache', measured: duration(medianTime([stats[0]]))},
		{
			work: '… `report --since all`; its peak memory',
			measured: `${duration(medianTime(report))}; ${megabytes(highestPeak(report))}`,
		},
	];
}

/** Returns the output tokens that the transcripts had, as they were read before they were deleted. */
async function keepYear() {
	const now = Date.now();
	let outputTokens = 0;
	for (let first = days; first > 0; first -= daysPerBatch) {
		fs.rmSync(home, {recursive: true, force: true});
		const count = Math.min(first, daysPerBatch) * sessionsPerDay;
		for (let index = 1; index <= count; index++) {
			const session = sessionOf(project, {turns: 7, subagents: 1, responses: 35});
			session.name(`Synthetic ${first} ${index}`);
			save(home, session, now - first * day + ((index - 0.1) * day) / sessionsPerDay);
		}
		const since = new Date(now - first * day).toISOString();
		const {stdout} = await timed(
			crewTop('stats', '--json', '--no-cache', '--since', since),
			options,
		);
		outputTokens += JSON.parse(stdout).total.output_tokens;
	}
	return outputTokens;
}

function diskUse() {
	const folder = path.join(state, 'crew-top/history');
	const names = fs.readdirSync(folder, {recursive: true});
	const files = [folder, ...names.map((name) => path.join(folder, name))];
	return files.reduce((sum, file) => sum + 512 * fs.statSync(file).blocks, 0);
}
