// npm run bench [-- name…]. Each file in rows/ begins with its method, and gives its targets
// beside what it measures. docs/performance.md quotes some of the figures.
//
// A whole run takes about 55 minutes, 3 GB of memory and 1.5 GB in the temporary folder. A row that
// needs tmux, sshd, lnav, btop or ccusage says so if it is missing. The targets were last compared with
// ccusage 20.0.24, lnav 0.11.1, btop 1.2.13, tmux 3.3a and OpenSSH 9.2.
//
// Inputs are synthetic, and screens are 120×40 in a pseudo-terminal. The two sides of a ratio run in
// turn. Times are medians of wall-clock time, and memory is the highest resident size of any round. On
// a shared machine a figure near its target can fall on either side.
//
// For a profile, run `npm run build -- --readable`, then `node --cpu-prof bin/crew-top.js …`.
import os from 'node:os';
import {tableOf} from './figures.js';
import {backlog} from './rows/backlog.js';
import {heap} from './rows/heap.js';
import {history} from './rows/history.js';
import {hosts} from './rows/hosts.js';
import {idle} from './rows/idle.js';
import {keys} from './rows/keys.js';
import {load} from './rows/load.js';
import {month} from './rows/month.js';
import {opening} from './rows/opening.js';
import {record} from './rows/record.js';
import {response} from './rows/response.js';
import {sessions} from './rows/sessions.js';
import {start} from './rows/start.js';
import {statusLine} from './rows/status-line.js';
import {stream} from './rows/stream.js';
import {telemetry} from './rows/telemetry.js';
import {tmux} from './rows/tmux.js';
import {archive, status, transcripts} from './rows/transcripts.js';
import {turnover, window} from './rows/window.js';
import {endAll} from './workspace.js';

const rows = {
	load,
	opening,
	response,
	keys,
	start,
	'status-line': statusLine,
	tmux,
	idle,
	sessions,
	stream,
	telemetry,
	window,
	turnover,
	heap,
	record,
	backlog,
	transcripts,
	status,
	archive,
	month,
	history,
	hosts,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(rows);
const unknown = names.find((name) => !Object.hasOwn(rows, name));
if (unknown) {
	console.error(`No row is called "${unknown}". The rows are ${Object.keys(rows).join(', ')}.`);
	process.exit(2);
}
if (process.platform !== 'linux') {
	console.error('The benchmark reads CPU time and memory from /proc, and so needs Linux.');
	process.exit(1);
}

const figures = [];
for (const name of names) {
	const began = performance.now();
	try {
		figures.push(...(await rows[name]()));
	} catch (error) {
		console.error(error);
		figures.push({work: name, result: '**failed**'});
		process.exitCode = 1;
	}
	endAll();
	console.error(`${name} took ${Math.round((performance.now() - began) / 1000)} s`);
}
console.log(
	`${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.version}\n`,
);
console.log(tableOf(figures));
