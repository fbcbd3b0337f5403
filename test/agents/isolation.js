// Left alone, a real agent uses any login that it finds and contacts its vendor. Every process that
// runs an agent's code therefore starts here: with no network but loopback and no inherited variable.
import {spawn, spawnSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

// With process ids of its own, the namespace hides the machine's agents from crew-top, and the
// kernel ends whatever is left in it when its first process exits.
const namespaces = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

// The shell stays as the first process, because it reaps orphans and Node does not.
const inNamespaces = (command) => [
	...namespaces,
	...['sh', '-c', 'ip link set lo up && "$@"; exit $?', 'sh', ...command],
];

// Debian keeps `ip` and `sshd` out of an ordinary user's path.
export const systemPath = `${process.env.PATH}:/usr/sbin:/sbin`;

/** Says why agents cannot be isolated on this machine, or returns undefined if they can. */
export function isolationProblem() {
	if (process.platform !== 'linux') return 'network namespaces need Linux';
	const trial = spawnSync('unshare', inNamespaces(['true']), {
		env: {PATH: systemPath},
		encoding: 'utf8',
	});
	if (trial.error) return `unshare could not be started (${trial.error.code})`;
	return trial.status === 0 ? undefined : trial.stderr.trim();
}

/** Guards against a scenario that is started by hand, outside the namespace. */
export function assertIsolated() {
	const interfaces = Object.keys(os.networkInterfaces());
	if (interfaces.join() !== 'lo' || process.ppid !== 1) {
		throw new Error('This process is not isolated. Start it with `npm run test:agents`.');
	}
}

/** A whole environment, with every home inside `folder` and any `programs` first on the path. */
export function scratchEnvironment(folder, programs) {
	const homes = {
		HOME: 'home',
		CLAUDE_CONFIG_DIR: 'claude',
		CODEX_HOME: 'codex',
		COPILOT_HOME: 'copilot',
		XDG_CACHE_HOME: 'cache',
		XDG_CONFIG_HOME: 'config',
		XDG_DATA_HOME: 'data',
		XDG_STATE_HOME: 'state',
		XDG_RUNTIME_DIR: 'run',
		TMPDIR: 'tmp',
		TMUX_TMPDIR: 'tmp',
		CLAUDE_CODE_TMPDIR: 'tmp',
	};
	const PATH = programs ? `${programs}:${systemPath}` : systemPath;
	const env = {PATH, LANG: 'C.UTF-8', TZ: 'UTC', SHELL: '/bin/bash'};
	for (const [variable, name] of Object.entries(homes)) {
		env[variable] = path.join(folder, name);
		fs.mkdirSync(env[variable], {recursive: true, mode: 0o700});
	}
	return env;
}

/** Runs a command in new namespaces, with a scratch environment. */
export function spawnIsolated(command, {folder, programs, stdio}) {
	const env = scratchEnvironment(folder, programs);
	return spawn('unshare', inNamespaces(command), {cwd: folder, env, stdio});
}
