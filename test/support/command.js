// Runs the built binary with no terminal.
import {spawnSync} from 'node:child_process';
import {expect} from 'vitest';
import {bin, scratch} from './scratch.js';

export function run(args, {place = scratch(), env, ...options} = {}) {
	return spawnSync(process.execPath, [bin, ...args], {
		encoding: 'utf8',
		cwd: place.folder,
		env: {...place.env, ...env},
		maxBuffer: 2 ** 28,
		timeout: 25_000,
		...options,
	});
}

/** What a command that must succeed prints. */
export function output(args, options) {
	const {status, stdout, stderr} = run(args, options);
	expect({status, stderr}).toEqual({status: 0, stderr: ''});
	return stdout;
}

export const snapshot = (args, options) =>
	JSON.parse(output(['snapshot', '--json', ...args], options));
