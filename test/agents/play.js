// Plays one scenario. run.js starts this inside the namespaces, in the scenario's scratch folder.
import fs from 'node:fs';
import path from 'node:path';
import {programs} from './catalogue.js';
import {Checker} from './checks/checker.js';
import {CrewTop} from './crew-top.js';
import {assertIsolated} from './isolation.js';
import {Recorder} from './recording/recorder.js';
import {Session} from './session.js';
import {makeProject, saveOutcome, startModel} from './stage.js';
import {tmux} from './tmux.js';

assertIsolated();

const order = JSON.parse(process.argv[2]);
const program = programs.find(({name}) => name === order.program);
const recorder = order.recording ? new Recorder(order.recording) : undefined;
const log = (kind, value) => recorder?.log(kind, value);

const folder = makeProject(path.resolve('shop'));
const {model, variables} = await startModel(program, {folder}, log);
Object.assign(process.env, variables);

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

await saveOutcome(play, check);
recorder?.saveFiles('end');
program.cleanUp?.();
await tmux('kill-server');
process.exit();
