// Real OpenSSH servers on loopback, each with scratch keys and a home of its own, and an `ssh` that
// knows only them. This works only inside the namespaces of agents/isolation.js.
import {execFile, execFileSync, spawn} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {promisify} from 'node:util';
import {assertIsolated, scratchEnvironment, systemPath} from '../agents/isolation.js';
import {poll} from '../agents/waiting.js';

const locate = (program) =>
	systemPath
		.split(path.delimiter)
		.map((folder) => path.resolve(folder, program))
		.find((file) => fs.existsSync(file));

/** The part of OpenSSH that is not installed, if there is one. */
export const missingSshProgram = () => ['sshd', 'ssh', 'ssh-keygen'].find((name) => !locate(name));

export function writeScript(file, text) {
	fs.mkdirSync(path.dirname(file), {recursive: true});
	fs.writeFileSync(file, `#!/bin/bash\n${text}\n`, {mode: 0o755});
}

const settingLines = (settings) =>
	Object.entries(settings)
		.map(([name, value]) => `${name} ${value}\n`)
		.join('');

export class SshNetwork {
	#count = 0;

	/** `binary` is the crew-top that each host has. `programs` must come first on a client's path. */
	constructor(folder, binary) {
		assertIsolated();
		const missing = missingSshProgram();
		if (missing) {
			throw new Error(`${missing} is not installed. On Debian, install openssh-server.`);
		}
		this.at = (...names) => path.join(folder, ...names);
		this.binary = binary;
		this.programs = this.at('bin');
		writeScript(this.at('bin/ssh'), `exec '${locate('ssh')}' -F '${this.at('config')}' "$@"`);
		this.#replaceAccounts();
		this.key = this.newKey('person');
	}

	/** OpenSSH takes homes from the account, not from HOME. The mounts hold in this namespace only. */
	#replaceAccounts() {
		this.#addAccount('root', 0, process.env.HOME);
		for (const name of ['passwd', 'group']) {
			execFileSync('mount', ['--bind', this.at(name), `/etc/${name}`]);
		}
		if (os.userInfo().homedir !== process.env.HOME) {
			throw new Error('Accounts do not come from /etc/passwd here, so ssh would find a real home.');
		}
	}

	/** There is no group `tty`, or sshd would try to give each terminal to it, and fail. */
	#addAccount(name, id, home) {
		fs.appendFileSync(this.at('passwd'), `${name}:x:${id}:${id}::${home}:/bin/bash\n`);
		fs.appendFileSync(this.at('group'), `${name}:x:${id}:\n`);
	}

	/** Returns the private key's file. */
	newKey(name, passphrase = '') {
		const file = this.at(`${name}.key`);
		execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-C', name, '-f', file]);
		return file;
	}

	/** Tells ssh how to reach `name`. With `hostKey`, ssh expects that key there. */
	describe(name, {hostKey, ...settings}) {
		if (hostKey) {
			fs.appendFileSync(this.at('known_hosts'), `${name} ${fs.readFileSync(`${hostKey}.pub`)}`);
		}
		const lines = settingLines({
			HostName: '127.0.0.1',
			HostKeyAlias: name,
			IdentityFile: this.key,
			IdentitiesOnly: 'yes',
			IdentityAgent: 'none',
			UserKnownHostsFile: this.at('known_hosts'),
			GlobalKnownHostsFile: '/dev/null',
			...settings,
		});
		fs.appendFileSync(this.at('config'), `Host ${name}\n${lines}`);
	}

	/** Starts a server that `ssh NAME` logs in to. `env` is added to that of each login. */
	async start(name, env) {
		const host = new Host(this, name, ++this.#count, env);
		this.#addAccount(name, host.uid, host.env.HOME);
		this.describe(name, host.route);
		await host.listen();
		return host;
	}
}

class Host {
	constructor(network, name, number, env) {
		this.network = network;
		this.name = name;
		this.uid = 1000 + number;
		this.at = (...names) => network.at(name, ...names);
		this.env = {...scratchEnvironment(this.at(), this.at('bin')), ...env};
		/** What `describe` needs to reach this server, under any name. */
		this.route = {Port: 2200 + number, User: name, hostKey: network.newKey(name)};
		fs.mkdirSync(this.at('bin'));
		fs.symlinkSync(process.execPath, this.at('bin/node'));
		fs.symlinkSync(network.binary, this.at('bin/crew-top'));
		this.authorize(network.key);
	}

	authorize(key) {
		fs.appendFileSync(this.at('authorized_keys'), fs.readFileSync(`${key}.pub`));
	}

	/**
	 * As root, sshd must switch to other users, and the namespace has only one. So it runs as an
	 * ordinary user, in a namespace where that is the same one, and sees only its own processes.
	 */
	async listen() {
		const variables = Object.entries(this.env).map(([name, value]) => `"${name}=${value}"`);
		const config = settingLines({
			ListenAddress: `127.0.0.1:${this.route.Port}`,
			HostKey: this.route.hostKey,
			AuthorizedKeysFile: this.at('authorized_keys'),
			PidFile: 'none',
			// Anyone may write to the temporary folder, which is above the keys.
			StrictModes: 'no',
			SetEnv: variables.join(' '),
		});
		fs.writeFileSync(this.at('sshd_config'), config);
		const user = [`--map-user=${this.uid}`, `--map-group=${this.uid}`];
		const processes = ['--pid', '--fork', '--kill-child', '--mount-proc'];
		const sshd = [locate('sshd'), '-D', '-e', '-f', this.at('sshd_config')];
		const output = fs.openSync(this.at('sshd.log'), 'w');
		const options = {env: {PATH: systemPath}, stdio: ['ignore', output, output]};
		this.pid = spawn('unshare', [...user, ...processes, ...sshd], options).pid;
		fs.closeSync(output);
		if (!(await poll(() => this.#log().includes('Server listening'), 10_000))) {
			throw new Error(`sshd did not start: ${this.#log()}`);
		}
	}

	#log() {
		return fs.readFileSync(this.at('sshd.log'), 'utf8');
	}

	/** How many connections have logged in so far. */
	logins() {
		return this.#log().match(/^Accepted publickey/gm)?.length ?? 0;
	}

	/** Runs a shell command there, and returns its output. */
	async run(command) {
		const ssh = path.join(this.network.programs, 'ssh');
		const {stdout} = await promisify(execFile)(ssh, ['-n', this.name, command]);
		return stdout.trimEnd();
	}

	/** From now on a copy is kept of all that crew-top prints there. Returns a reader of that copy. */
	tapOutput() {
		const copy = this.at('output.bytes');
		fs.writeFileSync(copy, '');
		fs.rmSync(this.at('bin/crew-top'));
		const command = `exec node '${this.network.binary}' "$@"`;
		const tap = path.join(import.meta.dirname, 'tap.js');
		writeScript(this.at('bin/crew-top'), `${command} > >(exec node '${tap}' '${copy}')`);
		return () => fs.readFileSync(copy);
	}
}
