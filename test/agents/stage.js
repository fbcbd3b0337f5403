// What every scenario needs, on this machine or over ssh: a project, a model, and an end.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {MockModel} from './model/server.js';

const timeLimit = 240_000;

export function makeProject(folder) {
	execFileSync('git', ['init', '--quiet', '--initial-branch', 'main', folder]);
	// Codex records a branch only once it has a commit.
	const author = ['-c', 'user.name=synthetic', '-c', 'user.email=synthetic@example.invalid'];
	execFileSync('git', [...author, 'commit', '--quiet', '--allow-empty', '-m', 'Start'], {
		cwd: folder,
	});
	// A command that runs until the scenario lets it end.
	const slowScript = 'touch started; until [ -e finish ]; do sleep 0.2; done\n';
	fs.writeFileSync(path.join(folder, 'slow.sh'), slowScript);
	return folder;
}

/** Returns a mock `model`, and the `variables` that point the program at it and at nothing else. */
export async function startModel(program, place, log) {
	const model = new MockModel(program.api, log);
	await model.listen();
	const variables = {
		...program.configure({modelUrl: model.url, ...place}),
		HTTP_PROXY: model.url,
		HTTPS_PROXY: model.url,
		NO_PROXY: '127.0.0.1,localhost',
	};
	return {model, variables};
}

async function giveUp() {
	await sleep(timeLimit);
	throw new Error(`It took over ${timeLimit / 1000} seconds.`);
}

/** Plays to the end, to an error or to the time limit, and leaves the outcome for run.js. */
export async function saveOutcome(play, check) {
	const error = await Promise.race([play(), giveUp()]).catch(({message}) => message);
	fs.writeFileSync('outcome.json', JSON.stringify({checks: check.results, error}));
}
