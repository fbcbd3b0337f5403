// For --record: logs what the programs leave for crew-top to find, to turn a failure into a fixture.
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {listProcesses} from '../processes.js';
import {tmux} from '../tmux.js';
import {daemonReader} from './codex-daemon.js';

/** Paths within the scratch folder. The content of a pid file is logged, and of the rest the size. */
const kept = [
	'claude/projects',
	'claude/sessions',
	'codex/sessions',
	'codex/session_index.jsonl',
	'codex/thread-writer-locks',
	'codex/app-server-control',
	'copilot/session-state',
	'home/.pi/agent/sessions',
	'home/.gemini/tmp',
	'data/kilo/kilo.db',
	'data/kilo/kilo.db-wal',
	'home/.qwen/projects',
	'data/opencode/opencode.db',
	'data/opencode/opencode.db-wal',
	'state/crew-top/history',
];
const isPidFile = (file) => /^claude\/sessions\/\d+\.json$/.test(file);

function filesUnder(name) {
	const stat = fs.lstatSync(name, {throwIfNoEntry: false});
	if (!stat?.isDirectory()) return stat ? [[name, stat]] : [];
	return fs.readdirSync(name).flatMap((child) => filesUnder(path.join(name, child)));
}

const readFiles = () =>
	kept
		.flatMap(filesUnder)
		.map(([file, {size}]) => [file, isPidFile(file) ? fs.readFileSync(file, 'utf8') : size]);

async function readPanes() {
	const format = '#{pane_id} #{pane_tty} #{pane_pid} #{pane_current_command} #{pane_title}';
	const lines = (await tmux('list-panes', '-a', '-F', format)).split('\n');
	// Each frame of a spinner would be a change.
	return lines.map((line) => [line.split(' ')[0], line.replace(/[⠀-⣿]/, '⠋')]);
}

const readProcesses = () =>
	listProcesses()
		.filter(({pid, ppid}) => pid !== process.pid && ppid !== process.pid)
		.map((each) => [each.pid, each]);

export class Recorder {
	#moments = 0;

	constructor(folder) {
		this.folder = folder;
		fs.rmSync(folder, {recursive: true, force: true});
		fs.mkdirSync(folder, {recursive: true});
	}

	log(kind, value) {
		const line = JSON.stringify({at: Date.now(), kind, value});
		fs.appendFileSync(path.join(this.folder, 'log.jsonl'), `${line}\n`);
		if (kind === 'result' && value.kind === 'moment') this.saveFiles(`moment-${++this.#moments}`);
	}

	start() {
		this.#watch('file', readFiles, 10);
		this.#watch('pane', readPanes, 200);
		this.#watch('process', readProcesses, 200);
		this.#watch(
			'daemon',
			daemonReader((message) => this.log('daemon notification', message)),
			100,
		);
	}

	saveFiles(name) {
		for (const [file, stat] of kept.flatMap(filesUnder)) {
			try {
				if (stat.isFile()) fs.cpSync(file, path.join(this.folder, name, file));
			} catch (error) {
				// The live screen replaces the history's files as it runs.
				if (error.code !== 'ENOENT') throw error;
			}
		}
	}

	/** `read` returns pairs of a name and a value. Each change is logged, with null for what has gone. */
	async #watch(kind, read, interval) {
		let before = new Map();
		for (;;) {
			try {
				const now = new Map(await read());
				for (const name of new Set([...before.keys(), ...now.keys()])) {
					const value = now.get(name) ?? null;
					const hasChanged = JSON.stringify(value) !== JSON.stringify(before.get(name));
					if (hasChanged) this.log(kind, {[name]: value});
				}
				before = now;
			} catch (error) {
				this.log(`${kind} error`, error.message);
			}
			await sleep(interval);
		}
	}
}
