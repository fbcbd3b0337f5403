// From a key or an append to the bytes of the frame that answers it.
// Replay shows all of the log with the timeline up, and live shows the last 24 hours. A filter is
// opening the list plus applying a choice, with a new name and time each round.
import {setTimeout as sleep} from 'node:timers/promises';
import {showsWorking, timeAppend} from '../appending.js';
import {compared} from '../figures.js';
import {roles} from '../inputs/events-log.js';
import {interleave, median} from '../measure.js';
import {keys, Terminal, wholeFrame} from '../terminal.js';
import {crewTop, eventsLog} from '../workspace.js';

export async function response() {
	const logs = [eventsLog(1_000_000), eventsLog(1000)];
	const figures = [];
	for (const mode of ['Replay', 'Live']) {
		const terminals = [];
		for (const log of logs) terminals.push(await (mode === 'Live' ? follow(log) : replay(log)));
		await sleep(2000);
		const compare = async (work, rounds, trial) => {
			const trials = terminals.map((terminal, at) => (round) => trial(terminal, round, logs[at]));
			const [large, small] = (await interleave(rounds, trials)).map(median);
			figures.push(compared(`${mode}: ${work}, 1,000,000 rows against 1,000`, large, small, 2));
		};
		if (mode === 'Live') await compare('append', 7, append);
		// Each name once, so that no answer comes from a cache.
		await compare('filter by agent', roles.length, filterByAgent);
		await compare('filter by sprint', 7, filterBySprint);
		await compare('seek', 31, seek);
		for (const terminal of terminals) await terminal.quit();
	}
	return figures;
}

async function follow(log) {
	const terminal = new Terminal(crewTop(log));
	await terminal.shows(wholeFrame);
	return terminal;
}

async function replay(log) {
	const terminal = new Terminal(crewTop('replay', log));
	await terminal.shows(/Incidents/);
	await terminal.press(keys.escape, /Timeline/);
	return terminal;
}

const append = (terminal, round, log) => timeAppend(terminal, log, showsWorking, round);

function seek(terminal) {
	const before = terminal.line(0);
	return terminal.press(keys.left, () => terminal.line(0) !== before);
}

const filterByAgent = (terminal, round) => filter(terminal, 'agent', round);
const filterBySprint = (terminal, round) => filter(terminal, 'sprint', round);

/** The time to open the list plus the time to apply a choice. */
async function filter(terminal, noun, position) {
	// To another time, for which no list has been made yet.
	await seek(terminal);
	const opening = await terminal.press(noun[0], new RegExp(`Filter by ${noun}`));
	await terminal.press(keys.down.repeat(position + 1), new RegExp(`  all ${noun}s`));
	const applying = await terminal.press(keys.enter, new RegExp(`${noun}: (?!all)[^]*Agents`));
	await terminal.press(keys.escape, () => !new RegExp(`${noun}: (?!all)`).test(terminal.line(0)));
	return opening + applying;
}
