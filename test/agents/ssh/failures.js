// Each common way for a host to fail, made to happen to a real ssh.
import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import {openFarSessions} from '../../support/far-sessions.js';
import {writeScript} from '../../support/sshd.js';
import {difference} from '../checks/difference.js';
import {Pane} from '../tmux.js';
import {leftOverProblems, mismatch} from './checks.js';

/** `make` sets the failure up. No host's name gives its cause away, since every line has the name. */
const cases = {
	'no crew-top on the PATH': {
		make: (network, name) => network.start(name, {PATH: '/nowhere'}),
		cause: /crew-top.*(PATH|not found|not installed)|no crew-top/i,
		wayOut: /install|command/i,
	},
	'crew-top but no node, as with nvm': {
		async make(network, name) {
			const host = await network.start(name, {PATH: network.at(name, 'bin')});
			fs.rmSync(host.at('bin/node'));
		},
		cause: /node/i,
		wayOut: /PATH|command/,
	},
	'an old crew-top': {
		async make(network, name) {
			const file = (await network.start(name)).at('bin/crew-top');
			fs.rmSync(file);
			// Release 0.2.0 takes the word for a path.
			writeScript(file, 'echo "crew-top: $1: no such file or folder" >&2; exit 1');
		},
		cause: /old/i,
		wayOut: /upgrade|update/i,
	},
	'a key with a passphrase': {
		async make(network, name) {
			const host = await network.start(`${name}-server`);
			const key = network.newKey('locked', 'synthetic passphrase');
			host.authorize(key);
			network.describe(name, {...host.route, IdentityFile: key});
		},
		asks: /Enter passphrase/,
		cause: /key|denied|login/i,
		wayOut: /ssh-add|ssh-agent/,
	},
	'an unknown host key': {
		async make(network, name) {
			const {route} = await network.start(`${name}-server`);
			network.describe(name, {...route, hostKey: undefined});
		},
		asks: /continue connecting/,
		cause: /unknown|not known/i,
		wayOut: /ssh host\d/,
	},
	'a changed host key': {
		async make(network, name) {
			const {route} = await network.start(`${name}-server`);
			network.describe(name, {...route, hostKey: network.newKey('former')});
		},
		cause: /changed/i,
		wayOut: /ssh host\d|ssh-keygen/,
	},
	'nothing listening': {
		make: (network, name) => network.describe(name, {Port: 2100}),
		cause: /cannot connect/,
		wayOut: /Connection refused.*ssh host\d/,
	},
	'a server that accepts and hangs': {
		async make(network, name) {
			const server = net.createServer((socket) => socket.on('error', () => {}));
			await once(server.listen(0, '127.0.0.1'), 'listening');
			network.describe(name, {Port: server.address().port});
		},
		// `status` gives up before ssh does, and `snapshot` does not.
		cause: /no answer|cannot connect/,
		wayOut: /ssh host\d|check/i,
	},
};

async function statusProblems(crewTop, {name, cause, wayOut}) {
	const began = Date.now();
	const {stdout, stderr} = await crewTop.run('status', '--host', name);
	const time = Date.now() - began;
	return [
		...mismatch('status', stdout, new RegExp(`${name} unreachable since \\d\\d:\\d\\d \\(`), cause),
		...mismatch('its standard error', stderr, /^.+\n$/, new RegExp(name), cause, wayOut),
		...(time > 3000 ? [`status took ${time} ms`] : []),
		...(await leftOverProblems()),
	];
}

function snapshotProblems({hosts, unread}, {name, cause}) {
	const host = hosts.find((each) => each.name === name);
	return [
		...difference('its state', host?.state, 'unreachable'),
		...mismatch('its cause', host?.cause, cause),
		...mismatch('unread', JSON.stringify(unread), new RegExp(name)),
	];
}

export async function failures({network, crewTop, check}) {
	const hosts = Object.entries(cases).map(([label, each], index) => ({
		...each,
		label,
		name: `host${index + 1}`,
	}));
	for (const host of hosts) {
		await host.make(network, host.name);
		check.also(`${host.label}: status`, await statusProblems(crewTop, host));
	}

	const healthy = await network.start('gpu');
	const [session] = await openFarSessions(healthy, ['unhindered']);
	session.work();
	crewTop.flags = [...hosts, healthy].flatMap(({name}) => ['--host', name]);
	await crewTop.openScreen();
	await crewTop.pane.shows(/unhindered@gpu.*working/, 5000);
	const snapshot = JSON.parse((await crewTop.run('snapshot', '--json')).stdout);
	for (const host of hosts) check.also(`${host.label}: snapshot`, snapshotProblems(snapshot, host));
	await crewTop.pane.shows(/unreachable/);

	for (const {label, name, asks} of hosts.filter((host) => host.asks)) {
		// Left to itself on a terminal, ssh does ask.
		const pane = await Pane.inSession(name, crewTop.folder);
		await pane.run(['ssh', name]);
		await pane.shows(asks);
		const hasAsked = asks.test(crewTop.output());
		check.also(`${label}: the live screen`, hasAsked ? ['ssh has prompted over it'] : []);
	}
	await crewTop.quitScreen();
	check.also('after q', await leftOverProblems());
}
