// Runs the built binary with no terminal.
import {execFile, spawnSync} from 'node:child_process';
import {expect} from 'vitest';
import {bin, scratch} from './scratch.ts';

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

/** For a test that has to answer the command meanwhile, as a mock server does. */
export function runAsync(args, {place, env, cwd = place.folder}) {
	return new Promise((resolve) => {
		const options = {cwd, env: {...place.env, ...env}, timeout: 25_000};
		execFile(process.execPath, [bin, ...args], options, (error, stdout, stderr) =>
			resolve({status: error ? error.code : 0, stdout, stderr}),
		);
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
