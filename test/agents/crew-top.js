// The crew-top under test: its commands, and a live screen in a tmux window of its own.
import {execFile} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {Pane, shellPrompt, tmux} from './tmux.js';

export const liveSession = 'crew';

const readIfThere = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

export class CrewTop {
	#alerts = path.resolve('alerts.log');
	#output = path.resolve('screen.bytes');

	/** Given to the live screen and to every command. */
	flags = [];

	constructor(binary, folder) {
		this.binary = binary;
		this.folder = folder;
	}

	/** It opens before any agent has run, so it has to find each one as it appears. */
	async openScreen() {
		this.pane = await Pane.inSession(liveSession, this.folder);
		await tmux('pipe-pane', '-t', this.pane.id, `cat >> '${this.#output}'`);
		const onAlert = `printf '{"at":%s,"input":%s}\\n' "$(date +%s%3N)" "$(cat)" >> '${this.#alerts}'`;
		await this.pane.run([process.execPath, this.binary, ...this.flags, '--on-alert', onAlert]);
		await this.pane.shows(/LIVE/);
	}

	async quitScreen() {
		this.quitAt = Date.now();
		if (shellPrompt.test(await this.pane.screen())) return;
		await this.pane.press('q');
		await this.pane.shows(shellPrompt);
	}

	deleteCache() {
		fs.rmSync(path.join(process.env.XDG_CACHE_HOME, 'crew-top'), {recursive: true, force: true});
	}

	/** Runs a command from outside tmux, so with neither TMUX nor TMUX_PANE. */
	run(...args) {
		const options = {cwd: this.folder, timeout: 15_000};
		return new Promise((resolve) => {
			execFile(
				process.execPath,
				[this.binary, ...args, ...this.flags],
				options,
				(error, stdout, stderr) => resolve({status: error ? error.code : 0, stdout, stderr}),
			);
		});
	}

	async json(...args) {
		const {status, stdout, stderr} = await this.run(...args, '--json');
		if (status !== 0) throw new Error(`"${args.join(' ')}" exits with ${status}: ${stderr.trim()}`);
		return JSON.parse(stdout);
	}

	/** Each call of --on-alert so far, as `{at, input}`. */
	alerts() {
		const lines = readIfThere(this.#alerts).split('\n').slice(0, -1);
		return lines.map((line) => JSON.parse(line));
	}

	/** All that has been written to the live screen's terminal. */
	output() {
		return readIfThere(this.#output);
	}

	/** crew-top ends its titles with ST, so every BEL is a bell. */
	bells() {
		return this.output().split('\u0007').length - 1;
	}
}
