// Prints the figures of the row `hosts` as JSON. rows/hosts.js starts this inside the namespaces.
//
// Each of 20 hosts has its own sshd, tmux server and crew-top, and 30 open sessions of ten turns,
// of which 12 are at work. They all share this machine's cores with the side that is measured.
// That side runs in a process namespace of its own, so that it does not see the hosts' agents.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import {setTimeout as sleep} from 'node:timers/promises';
import {crewTopProcesses, listProcesses, processesLike} from '../agents/processes.js';
import {openFarSessions} from '../support/far-sessions.js';
import {SshNetwork} from '../support/sshd.js';
import {bounded, compared, duration, percent} from './figures.js';
import {countCpu, interleave, median, medianTime, timed, until} from './measure.js';
import {Terminal, timeToFirstFrame} from './terminal.js';
import {at, bin, crewTop, environment} from './workspace.js';

const [hostCount, sessionCount, busyCount] = [20, 30, 12];
const minute = 60_000;

const network = new SshNetwork(at('ssh'), bin);
environment.PATH = `${network.programs}:${environment.PATH}`;
const apart = (command) => [
	'unshare',
	'--pid',
	'--fork',
	'--kill-child',
	'--mount-proc',
	...command,
];
const flagsFor = (hosts) => hosts.flatMap(({name}) => ['--host', name]);
const bytes = (count) => `${Math.round(count).toLocaleString('en')} bytes`;

async function startHost(name) {
	const host = await network.start(name);
	const names = Array.from({length: sessionCount}, (_, index) => `task${index}`);
	const busy = (await openFarSessions(host, names, 10)).slice(0, busyCount);
	for (const session of busy) session.work();
	return Object.assign(host, {busy});
}

/** What has crossed loopback in both directions, with the headers of TCP and IP. */
const loopbackBytes = () => Number(/lo:\s*(\d+)/.exec(fs.readFileSync('/proc/net/dev', 'utf8'))[1]);

/** What the servers have sent on their open connections: the stream as ssh has packed it. */
async function bytesSentByServers() {
	const {stdout} = await timed(['ss', '-tinH', 'state', 'established', 'sport', 'lt', ':3000']);
	const counts = [...stdout.matchAll(/bytes_sent:(\d+)/g)].map(([, count]) => Number(count));
	assert.equal(counts.length, hostCount);
	return counts.reduce((sum, count) => sum + count);
}

/** The ages on screen change once a minute, so only a whole minute gives a fair share. */
async function idleMinutes(screen, streamed) {
	const childrenOf = (parent) => listProcesses().filter(({ppid}) => ppid === parent);
	const [{pid}] = childrenOf(screen.pid);
	const clients = processesLike(/^\S*ssh .* stream$/);
	assert.equal(clients.length, hostCount);
	// With every host's processes in its table, btop would have far more to do than on a laptop.
	const peer = new Terminal(apart(['btop']));
	await peer.shows(/cpu/);
	// V8 compacts its heap once, some eight seconds after the start.
	await sleep(15_000);

	const traffic = async () => [streamed().length, await bytesSentByServers(), loopbackBytes()];
	const before = await traffic();
	const measure = async (work, length) => {
		const counts = [...childrenOf(peer.pid), {pid}, ...clients].map((each) => countCpu(each.pid));
		await sleep(length);
		const [peerShare, ...shares] = counts.map((count) => count());
		return compared(
			work,
			shares.reduce((sum, each) => sum + each),
			peerShare,
			2,
			percent,
		);
	};
	const first = await measure(
		'CPU when idle, with the ssh clients, against btop, in the first minute',
		minute,
	);
	const [stream, sent, crossed] = (await traffic()).map((count, index) => count - before[index]);
	const later = await measure('… in two later minutes', 2 * minute);
	await peer.quit();
	return [
		first,
		later,
		bounded('What an idle host sends in a minute, on the stream', stream, 1000, bytes),
		bounded('… as ssh sends it', sent / hostCount, 1000, bytes),
		{work: '… both ways, with TCP and IP headers', measured: bytes(crossed / hostCount)},
	];
}

/** From the writing of a question to the start of the command for its alert. */
async function timeAlert(session, alerts) {
	// Bells are three seconds apart. The rest is uneven, so that a poll is met at every phase.
	await sleep(3100 + Math.random() * 1000);
	fs.writeFileSync(alerts, '');
	const began = Date.now();
	session.ask();
	const read = () => /^(\d+) (.*)\n/.exec(fs.readFileSync(alerts, 'utf8'));
	const [, time, input] = await until(read);
	assert.ok(JSON.parse(input).summary.includes(`${session.name}@${session.host.name}`), input);
	return time - began;
}

async function liveScreen(hosts) {
	const streamed = hosts[1].tapOutput();
	const alerts = at('alerts.log');
	const onAlert = `echo "$(date +%s%3N) $(cat)" >> '${alerts}'`;
	const screen = new Terminal(apart(crewTop(...flagsFor(hosts), '--on-alert', onAlert)));
	await screen.shows(new RegExp(`Agents ${hostCount * sessionCount}`));
	const idle = await idleMinutes(screen, streamed);
	const [times] = await interleave(9, [(round) => timeAlert(hosts[2 + round].busy[0], alerts)]);
	await screen.quit();
	const work = `A far question to its alert, with ${hostCount} hosts of ${sessionCount} sessions`;
	return [
		bounded(work, median(times), 1000),
		bounded('… the slowest of 9', Math.max(...times), 1000),
		...idle,
	];
}

/** The far sides of one trial must not take the cores from the next. */
const streamsHaveEnded = () => until(() => crewTopProcesses().length === 0);

async function firstFrames(hosts) {
	const server = net.createServer((socket) => socket.on('error', () => {}));
	await once(server.listen(0, '127.0.0.1'), 'listening');
	network.describe('hangs', {Port: server.address().port});
	const trials = [[], hosts, [{name: 'hangs'}]].map((some) => async () => {
		await streamsHaveEnded();
		return timeToFirstFrame(apart(crewTop(...flagsFor(some))));
	});
	const [none, all, hanging] = (await interleave(5, trials)).map(median);
	return [
		compared(`First frame with ${hostCount} hosts, against none`, all, none, 1.5),
		compared('… with a host that hangs', hanging, none, 1.5),
	];
}

async function status(host) {
	const shared = {ControlMaster: 'auto', ControlPath: at('master'), ControlPersist: 60};
	network.describe('kept', {...host.route, ...shared});
	const trials = [host.name, 'kept'].map((name) => async () => {
		await streamsHaveEnded();
		const result = await timed(crewTop('status', '--host', name));
		assert.match(result.stdout, new RegExp(`${busyCount} working`));
		return result;
	});
	// This opens the master, and fills the far side's cache.
	await trials[1]();
	const [fresh, kept] = (await interleave(9, trials)).map(medianTime);
	return [
		bounded('`status` with one host', fresh, 3000),
		{work: '… with `ControlPersist`', measured: duration(kept)},
	];
}

const hosts = [];
for (let number = 1; number <= hostCount; number++) hosts.push(await startHost(`host${number}`));
const figures = [
	...(await liveScreen(hosts)),
	...(await firstFrames(hosts)),
	...(await status(hosts[0])),
];
console.log(JSON.stringify(figures));
process.exit();
