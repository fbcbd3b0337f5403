// One agent program in one tmux pane, driven as a person would drive it.
import {setTimeout as sleep} from 'node:timers/promises';
import {liveSession} from './crew-top.js';
import {listProcesses} from './processes.js';
import {Pane, shellPrompt} from './tmux.js';
import {poll} from './waiting.js';

/** On a busy machine OpenCode takes over 20 seconds to start, and again to send its first request. */
const longestStart = 60_000;

export class Session {
	/** The scripts that this session was asked for. The first gives it its id and its title. */
	scripts = [];
	/** The name that the person gave it. */
	givenName;
	/** The command that brings it back, if that is not the program's usual one. */
	wayBack;
	/** When the person last pressed a key in it, or ended it. */
	actedAt;

	/** `env` holds words like `NAME=value`. With `headless`, a script, no screen is waited for.
	 * `mode` replaces the arguments that run such a script. */
	static async open(world, {tmuxSession, folder = world.folder, ...options} = {}) {
		if (tmuxSession) await Pane.inSession(tmuxSession, world.folder, world.tmux);
		const pane = await Pane.inWindow(tmuxSession ?? liveSession, folder, world.tmux);
		const session = new Session(world, pane);
		await session.launch(options);
		return session;
	}

	constructor(world, pane) {
		this.world = world;
		this.program = world.program;
		this.pane = pane;
	}

	get id() {
		return this.scripts[0]?.agentId;
	}

	get name() {
		const title = this.scripts.find((script) => script.title)?.title;
		return this.givenName ?? title ?? this.program.defaultName ?? 'main';
	}

	async launch({args = [], env = [], headless, usualArgs = this.program.args ?? [], ...options}) {
		const {mode = headless ? this.program.headless(headless.prompt) : []} = options;
		const allArgs = [...mode, ...usualArgs, ...args];
		await this.program.prepare?.(allArgs);
		this.world.log('launch', {pane: this.pane.id, args: allArgs, env});
		await this.pane.run(['env', ...env, this.program.command, ...allArgs]);
		const {ready} = this.program.screens;
		await (headless ? this.#follow(headless) : this.pane.shows(ready, longestStart));
	}

	/** Codex takes a text and an Enter that arrive together for a paste, so a pause comes between. */
	async send(text) {
		const count = (screen) => screen.split(text).length;
		const before = count(await this.pane.screen());
		await this.pane.type(text);
		await this.pane.shows((screen) => count(screen) > before);
		await sleep(300);
		this.#act('typed', {text});
		await this.pane.press('Enter');
	}

	async press(...keys) {
		this.#act('pressed', {keys});
		await this.pane.press(...keys);
	}

	async interrupt() {
		const {escapeAgain} = this.program.screens;
		await this.press('Escape');
		if (!escapeAgain) return;
		// OpenCode now and then drops a first Esc that comes soon after an earlier interrupt.
		await this.pane.shows(escapeAgain, 2000).catch(() => this.press('Escape'));
		await this.pane.shows(escapeAgain);
		await this.press('Escape');
	}

	/** Sends a prompt that the model answers with these steps, and returns the script. */
	async ask(...steps) {
		const script = this.world.model.script(...steps);
		await this.send(script.prompt);
		await this.#follow(script);
		return script;
	}

	async #follow(script) {
		this.scripts.push(script);
		await this.pane.shows(() => script.agentId, longestStart);
	}

	/** A test of the screen: the script's closing text is there, and the program awaits a prompt. */
	finished(script) {
		return (screen) => screen.includes(script.closing) && this.program.screens.ready.test(screen);
	}

	/** Returns the new session that /clear starts in the same pane. */
	async clear() {
		await this.send(this.program.clearCommand ?? '/clear');
		const {prompt} = this.scripts.at(-1);
		await this.pane.shows((it) => !it.includes(prompt) && this.program.screens.ready.test(it));
		return new Session(this.world, this.pane);
	}

	async exit() {
		await this.send(this.program.exitCommand ?? '/exit');
		await this.pane.shows(shellPrompt);
	}

	async closePane() {
		const pids = await this.#pids();
		this.#act('closed');
		await this.pane.close();
		await this.#outlive(pids);
		// A session ends with its process, unless it logs its end. Both may come seconds after the pane's.
		if (!this.program.logsShutdown) this.actedAt = Date.now();
	}

	async kill() {
		const pids = await this.#pids();
		this.#act('killed', {pids});
		for (const pid of pids) process.kill(pid, 'SIGKILL');
		await this.#outlive(pids);
	}

	#act(kind, details) {
		this.actedAt = Date.now();
		this.world.log(kind, {pane: this.pane.id, ...details});
	}

	/** The program, and the launcher above it if it has one. */
	async #pids() {
		const terminal = await this.pane.format('#{pane_tty}');
		const names = [this.program.processName ?? this.program.command, 'node'];
		return listProcesses()
			.filter(({tty, comm}) => tty === terminal && names.includes(comm))
			.map(({pid}) => pid);
	}

	async #outlive(pids) {
		const haveEnded = () => !listProcesses().some(({pid}) => pids.includes(pid));
		if (pids.length > 0 && (await poll(haveEnded, 15_000))) return;
		throw new Error(`The program's processes [${pids}] were not seen to end.`);
	}
}
