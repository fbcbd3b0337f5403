// Synthetic Claude Code sessions on a host of sshd.js. Each has a stand-in in a pane of that host's tmux.
import fs from 'node:fs';
import path from 'node:path';
import {save, sessionOf} from '../bench/inputs/claude-code/sessions.js';
import {standIn} from './stand-ins.js';

/** Opens a session for each of `names`, which has finished so many `turns`. */
export async function openFarSessions(host, names, turns = 1) {
	const project = host.at('shop');
	fs.mkdirSync(project);
	const open = `tmux new-session -d -P -F '#{pane_pid}' -c '${project}'`;
	const pids = await host.run(
		names.map(() => `${open} ${standIn(host.at('stand-ins'), 'claude').join(' ')}`).join(' && '),
	);
	return pids
		.split('\n')
		.map((pid, index) => new FarSession(host, names[index], pid, sessionOf(project, {turns})));
}

class FarSession {
	constructor(host, name, pid, transcript) {
		Object.assign(this, {host, name, pid: Number(pid), transcript});
		this.#save({status: 'idle'});
	}

	work() {
		this.transcript.prompt();
		this.#save({status: 'busy'});
	}

	ask() {
		this.transcript.call([{name: 'AskUserQuestion', input: {questions: []}}]);
		this.#save({status: 'waiting', waitingFor: 'input needed'});
	}

	#save(state) {
		const {host, name, pid, transcript} = this;
		const home = host.env.CLAUDE_CONFIG_DIR;
		const now = Date.now();
		save(home, transcript, now);
		const report = {pid, sessionId: transcript.sessionId, name, nameSource: 'user', ...state};
		fs.mkdirSync(path.join(home, 'sessions'), {recursive: true});
		fs.writeFileSync(
			path.join(home, 'sessions', `${pid}.json`),
			JSON.stringify({...report, statusUpdatedAt: now}),
		);
	}
}
