import fs from 'node:fs';
import {until} from './measure.js';
import {Terminal} from './terminal.js';
import {at, bin, probe} from './workspace.js';

const report = at('memory-report');

/** A crew-top screen that can be asked what it holds. With a `clock`, it sees that clock's time. */
export class WatchedScreen extends Terminal {
	constructor(args, {clock, env, ...options} = {}) {
		const flags = ['--expose-gc', '--require', probe('heap.cjs'), ...(clock?.flags ?? [])];
		super([process.execPath, ...flags, bin, ...args], {
			...options,
			env: {...env, ...clock?.env, MEMORY_REPORT: report},
		});
	}

	/** The bytes of `heap`, with buffers, and of `resident` memory after a full collection. */
	async memory() {
		fs.writeFileSync(report, '');
		process.kill(this.pid, 'SIGUSR2');
		return JSON.parse(await until(() => fs.readFileSync(report, 'utf8')));
	}

	/** How many `descriptors` are open, and how many inotify `watches` they hold. */
	handles() {
		const folder = `/proc/${this.pid}/fdinfo`;
		const infos = fs.readdirSync(folder).flatMap((name) => {
			try {
				return fs.readFileSync(`${folder}/${name}`, 'utf8');
			} catch {
				// It was closed meanwhile.
				return [];
			}
		});
		return {descriptors: infos.length, watches: infos.join('').match(/^inotify /gm)?.length ?? 0};
	}
}
