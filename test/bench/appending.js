import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {completionLine, spawns, startLine} from './inputs/events-log.js';

const moreSpawns = spawns(2);

/** After a quiet spell, the time from appending a row to the screen that `shows` it. */
export async function timeAppend(terminal, log, shows, round) {
	// Of uneven length, so that a program that polls is met at every phase.
	await sleep(900 + ((round * 67) % 200));
	const spawn = {...moreSpawns.next().value, role: `probe-${round}`, task: null, verdict: {}};
	const append = (line) => fs.appendFileSync(log, line(spawn, Date.now()));
	const time = await terminal.timeOf(() => append(startLine), shows(spawn.role));
	append(completionLine);
	return time;
}

export const showsWorking = (role) => new RegExp(`${role} .*working`);
