// Plays one scenario over ssh. run.js starts this inside the namespaces, in the scenario's scratch folder.
import path from 'node:path';
import {SshNetwork} from '../../support/sshd.js';
import {Checker} from '../checks/checker.js';
import {CrewTop} from '../crew-top.js';
import {makeProject, saveOutcome} from '../stage.js';
import {ssh} from './scenarios.js';

const order = JSON.parse(process.argv[2]);
// This side sees the hosts' processes too. It follows a project in which none of them runs.
const crewTop = new CrewTop(order.binary, makeProject(path.resolve('desk')));
const check = new Checker(crewTop, () => {});

async function play() {
	const network = new SshNetwork(path.resolve('ssh'), order.binary);
	process.env.PATH = `${network.programs}:${process.env.PATH}`;
	await ssh.scenarios[order.scenario]({network, crewTop, check});
}

await saveOutcome(play, check);
process.exit();
