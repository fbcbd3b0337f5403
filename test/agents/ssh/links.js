// Connections that break, fall silent or are shared. The far sessions are synthetic.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {openFarSessions} from '../../support/far-sessions.js';
import {difference} from '../checks/difference.js';
import {processesLike} from '../processes.js';
import {poll} from '../waiting.js';
import {leftOverProblems, mismatch} from './checks.js';

/** One need opens before the link is broken with `signal`, and another while it is down. */
async function breakLink({network, crewTop, check}, signal, noticedWithin) {
	const host = await network.start('gpu');
	const greeting = `echo 'Welcome to a synthetic host.'; echo '{"motd": true}'; printf 'No mail.'`;
	const sessions = await openFarSessions(host, ['before', 'meanwhile']);
	fs.writeFileSync(host.at('home/.bashrc'), greeting);
	check.also('a login', mismatch('its output', await host.run('true'), /^Welcome/));
	for (const session of sessions) session.work();

	const alerted = async (label, wanted) => {
		await poll(() => crewTop.alerts().length >= wanted.length, 5000);
		// One that is repeated would come with it.
		await sleep(2000);
		const names = crewTop.alerts().map(({input}) => /\w+@gpu/.exec(input.summary));
		check.also(label, difference('the list of alerts', names.join(), wanted.join()));
	};
	crewTop.flags = ['--host', 'gpu'];
	await crewTop.openScreen();
	await crewTop.pane.shows(/before@gpu.*working/);
	sessions[0].ask();
	await alerted('a question, behind a greeting', ['before@gpu']);

	// While the server accepts no key, the link stays down however soon it is retried.
	fs.rmSync(host.at('authorized_keys'));
	const [connection] = processesLike(/^sshd(-session)?: gpu@notty/);
	process.kill(connection.pid, signal);
	sessions[1].ask();
	await crewTop.pane.shows(/unreachable/, noticedWithin);
	check.also('while it is down', mismatch('the screen', await crewTop.pane.screen(), /before@gpu/));
	await alerted('while it is down', ['before@gpu']);

	host.authorize(network.key);
	await crewTop.pane.shows((screen) => !screen.includes('unreachable'));
	await alerted('once it is back', ['before@gpu', 'meanwhile@gpu']);

	if (signal === 'SIGSTOP') process.kill(connection.pid, 'SIGCONT');
	await crewTop.quitScreen();
	check.also('after q', await leftOverProblems());
}

export const droppedLink = (stage) => breakLink(stage, 'SIGKILL', 3000);

/** A host is given 25 seconds of silence. */
export const silentLink = (stage) => breakLink(stage, 'SIGSTOP', 28_000);

export async function controlPersist({network, crewTop, check}) {
	const host = await network.start('gpu');
	await network.start('gate');
	const [session] = await openFarSessions(host, ['asking']);
	session.work();
	session.ask();
	const shared = {ControlMaster: 'auto', ControlPath: network.at('%n.socket'), ControlPersist: 60};
	network.describe('direct', {...host.route, ...shared});
	network.describe('behind-gate', {...host.route, ...shared, ProxyJump: 'gate'});

	for (const name of ['direct', 'behind-gate']) {
		const before = host.logins();
		for (const round of ['first', 'second', 'third']) {
			const began = Date.now();
			const {stdout} = await crewTop.run('status', '--host', name);
			const time = Date.now() - began;
			check.also(`${name}: the ${round} status`, [
				...mismatch('status', stdout, /1 waiting/),
				...(time > 3000 ? [`status, or its output, took ${time} ms to end`] : []),
				...difference('the number of logins', host.logins() - before, 1),
				...(await leftOverProblems()),
			]);
			// Time for a signal that was meant for ssh to reach the master too.
			await sleep(1000);
		}
	}
}
