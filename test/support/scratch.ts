import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {onTestFinished, vi} from 'vitest';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const bin = path.join(root, 'bin/crew-top.js');
export const fixture = (name) => path.join(root, 'fixtures', name);
export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Sets these variables in the test's own process, until the test ends. */
export function useEnv(env) {
	for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
	onTestFinished(() => void vi.unstubAllEnvs());
}

/** A folder that lasts for one test, with an environment whose every home lies inside it. */
export function scratch() {
	const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'crew-top-')));
	// A crew-top that is just exiting may still write its history there.
	onTestFinished(() => fs.promises.rm(folder, {recursive: true, force: true, maxRetries: 5}));
	const at = (name) => path.join(folder, name);
	const put = (method) => (name, content) => {
		fs.mkdirSync(path.dirname(at(name)), {recursive: true});
		method(at(name), Array.isArray(content) ? jsonLines(content) : content);
		return at(name);
	};
	return {
		folder,
		at,
		/** An array is written as one JSON object a line. Both return the path. */
		write: put(fs.writeFileSync),
		append: put(fs.appendFileSync),
		env: {
			PATH: process.env.PATH,
			HOME: at('home'),
			CLAUDE_CONFIG_DIR: at('home/claude'),
			CODEX_HOME: at('home/codex'),
			// So that no test reaches the tmux server of whoever runs it.
			TMUX_TMPDIR: folder,
			TZ: 'UTC',
			LANG: 'C.UTF-8',
		},
	};
}
