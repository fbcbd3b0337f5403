// The temporary folder that holds every input and every home, and the processes started in it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {writeEventsLog} from './inputs/events-log.js';

const ownBin = fileURLToPath(new URL('../../bin/crew-top.js', import.meta.url));
/** `CREW_TOP_BIN` names the `bin/crew-top.js` of another built checkout, to measure that instead. */
export const bin = path.resolve(process.env.CREW_TOP_BIN || ownBin);
export const probe = (name) => fileURLToPath(new URL(`probes/${name}`, import.meta.url));
export const crewTop = (...args) => [process.execPath, bin, ...args];

export const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'crew-top-bench-')));
export const at = (...names) => path.join(folder, ...names);

export const environment = {
	PATH: process.env.PATH,
	HOME: at('home'),
	CLAUDE_CONFIG_DIR: at('home/claude'),
	CODEX_HOME: at('home/codex'),
	TMPDIR: folder,
	TMUX_TMPDIR: folder,
	TZ: 'UTC',
	LANG: 'C.UTF-8',
};
fs.mkdirSync(environment.HOME);

/** Each ends something that is still running. */
export const endings = new Set();

export function endAll() {
	for (const end of endings) end();
	endings.clear();
}

process.on('exit', () => {
	endAll();
	fs.rmSync(folder, {recursive: true, force: true, maxRetries: 3});
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

const logSizes = new Map();

/** The path of a log of that many rows, without what earlier measurements appended to it. */
export function eventsLog(rows) {
	const file = at(`log-${rows}`, 'events.jsonl');
	if (!logSizes.has(rows)) {
		fs.mkdirSync(path.dirname(file));
		writeEventsLog(file, rows);
		logSizes.set(rows, fs.statSync(file).size);
	}
	fs.truncateSync(file, logSizes.get(rows));
	return file;
}

export function isInstalled(program) {
	return process.env.PATH.split(path.delimiter).some((each) =>
		fs.existsSync(path.join(each, program)),
	);
}
