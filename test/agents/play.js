// Plays one scenario. run.js starts this inside the namespaces, in the scenario's scratch folder.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {programs} from './catalogue.js';
import {Checker} from './checks/checker.js';
import {CrewTop} from './crew-top.js';
import {assertIsolated} from './isolation.js';
import {MockModel} from './model/server.js';
import {Recorder} from './recording/recorder.js';
import {Session} from './session.js';
import {tmux} from './tmux.js';

assertIsolated();

const timeLimit = 240_000;
const order = JSON.parse(process.argv[2]);
const program = programs.find(({name}) => name === order.program);
const recorder = order.recording ? new Recorder(order.recording) : undefined;
const log = (kind, value) => recorder?.log(kind, value);

const folder = path.resolve('shop');
execFileSync('git', ['init', '--quiet', '--initial-branch', 'main', folder]);
// Codex records a branch only once it has a commit.
const author = ['-c', 'user.name=synthetic', '-c', 'user.email=synthetic@example.invalid'];
execFileSync('git', [...author, 'commit', '--quiet', '--allow-empty', '-m', 'Start'], {
	cwd: folder,
});
// A command that runs until the scenario lets it end.
const slowScript = 'touch started; until [ -e finish ]; do sleep 0.2; done\n';
fs.writeFileSync(path.join(folder, 'slow.sh'), slowScript);

const model = new MockModel(program.api, log);
await model.listen();
Object.assign(process.env, program.configure({modelUrl: model.url, folder}), {
	HTTP_PROXY: model.url,
	HTTPS_PROXY: model.url,
	NO_PROXY: '127.0.0.1,localhost',
});

const crewTop = new CrewTop(order.binary, folder);
const check = new Checker(crewTop, log);

async function play() {
	await crewTop.openScreen();
	recorder?.start();
	const start = (options) => Session.open({program, model, folder, log}, options);
	await program.scenarios[order.scenario]({program, model, folder, crewTop, check, start});
	await check.finish();
	await crewTop.quitScreen();
	await check.remembered('after quitting');
	recorder?.saveFiles('before-deleting');
	fs.rmSync(program.transcripts, {recursive: true});
	crewTop.deleteCache();
	await check.remembered('with the transcripts deleted');
}

async function giveUp() {
	await sleep(timeLimit);
	throw new Error(`It took over ${timeLimit / 1000} seconds.`);
}

const error = await Promise.race([play(), giveUp()]).catch(({message}) => message);
fs.writeFileSync('outcome.json', JSON.stringify({checks: check.results, error}));
recorder?.saveFiles('end');
program.cleanUp?.();
await tmux('kill-server');
process.exit();
