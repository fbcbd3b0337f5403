// A second scratch machine as a host of the first. A real crew-top runs there, with no ssh in between.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {Mirror} from '../../source/hosts/mirror.ts';
import {packParts} from '../../source/hosts/pack.ts';
import {PartSender} from '../../source/hosts/sender.ts';
import {unpackParts} from '../../source/hosts/unpack.ts';
import {crewOf} from '../../source/input/crew-of.ts';
import {Pricer} from '../../source/pricing/pricer.ts';
import {shellWord} from '../../source/text/shell.ts';
import {machine} from './running.ts';
import {bin} from './scratch.ts';

/** The start of a shell command that runs what follows it on that machine. */
export function on({place}, env = {}) {
	const variables = Object.entries({...place.env, ...env}).map((each) => shellWord(each.join('=')));
	return `env -i ${variables.join(' ')}`;
}

export const streamOf = (far, env) =>
	`(cd ${far.place.folder} && exec ${on(far, env)} ${shellWord(process.execPath)} ${shellWord(bin)} stream)`;

/** `hosts` has each one's command. */
export function setHosts({place}, hosts, settings = {}) {
	const list = Object.entries(hosts).map(([name, command]) => (command ? {name, command} : name));
	place.write('home/.config/crew-top/config.json', JSON.stringify({hosts: list, ...settings}));
}

/** Two machines, of which `near` knows `far` as gpu. `wrap` may change the command that reaches it. */
export function pair(wrap = (command) => command, env = {}) {
	const [near, far] = [machine(), machine()];
	setHosts(near, {gpu: wrap(streamOf(far, env), far)});
	return {near, far};
}

/** Puts a shell script first on the machine's path. */
export function install({place}, name, script) {
	fs.chmodSync(place.write(`bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
	place.env.PATH = `${place.at('bin')}:${process.env.PATH}`;
}

/** A stand-in for ssh, which notes its arguments and runs the command on `far`. */
export function installSsh(near, far) {
	install(far, 'crew-top', `exec "${process.execPath}" "${bin}" "$@"`);
	install(
		near,
		'ssh',
		`echo "$*" >> ${near.place.at('ssh-calls')}
		while case $1 in -o) shift 2 ;; -*) shift ;; *) false ;; esac; do :; done
		shift
		cd ${far.place.folder} && exec ${on(far, {TERM: 'xterm'})} sh -c "$*"`,
	);
	return () => fs.readFileSync(near.place.at('ssh-calls'), 'utf8').trim().split('\n');
}

/** The environment of a crew-top whose clock is this many minutes ahead. */
export function clockAhead({place}, minutes) {
	const script = `const {now} = Date; Date.now = () => now() + ${minutes * 60_000};`;
	return {NODE_OPTIONS: `--require ${place.write('ahead.cjs', script)}`};
}

const nothing = {sleeps: [], unlogged: [], clients: [], unread: [], skipped: 0, identity: 0};

/** Both ends of a stream, in this process. */
export class Wire {
	messages = [];
	mirror = new Mirror();
	#sender = new PartSender((line) => {
		const message = JSON.parse(line);
		this.messages.push(message);
		if (message.key !== undefined) this.mirror.apply(message, line.length);
	});

	send({local}, rules = {}) {
		this.#sender.update(packParts(local.machine, -Infinity, rules), nothing);
		return this;
	}

	/** The crew of a machine that has no agents of its own, and this host as gpu. */
	crew({rules = {}, clockOffset = 0, lostAt} = {}) {
		const host = unpackParts(this.mirror.parts, {name: 'gpu', clockOffset, lostAt});
		const status = {name: 'gpu', state: 'connected', since: 0, clockOffset, clients: []};
		const local = {...nothing, reports: [], machine: {sessions: [], harnesses: [], sleeps: []}};
		return crewOf(local, rules, new Pricer(rules.prices), {...host, status});
	}
}

/** An output without what tells a host's agents from this machine's. */
export function withoutHost(json) {
	const ignored = ['host', 'hosts', 'sources', 'process_sources', 'origin'];
	const text = JSON.stringify(json, (key, value) => (ignored.includes(key) ? undefined : value));
	return JSON.parse(text.replace(/@gpu|gpu:/g, ''));
}

/** One that has ended, but that nobody has reaped, does not count. */
export function isRunning(pid) {
	const {stdout} = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], {encoding: 'utf8'});
	return /^[^Z]/.test(stdout.trim());
}
