// From a key to its frame, and from the end of a held key to the exit.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {bounded} from '../figures.js';
import {interleave, median} from '../measure.js';
import {Terminal, wholeFrame} from '../terminal.js';
import {at, crewTop} from '../workspace.js';

/** Keys a second while one is held. Keyboards repeat at 30 by default. */
const repeatRate = 100;

export async function keys() {
	const small = await follow(200);
	const selected = () => /^│>.*/m.exec(small.screen)?.[0];
	const [times] = await interleave(41, [
		() => {
			const before = selected();
			return small.press('j', () => selected() !== before);
		},
	]);
	await small.quit();

	const large = await follow(2000);
	for (let count = 0; count < 5 * repeatRate; count++) {
		large.type('j');
		await sleep(1000 / repeatRate);
	}
	return [
		bounded('Key to screen, with 200 agents', median(times), 50),
		bounded('`q` after `j` was held, with 2,000 agents', await large.quit(), 1000),
	];
}

/** Follows a synthetic crew in which each agent has one item of work. */
async function follow(agents) {
	const log = at(`crew-of-${agents}.jsonl`);
	const row = (_, index) => {
		const at = new Date(Date.now() - index * 100).toISOString();
		const event = {at, type: 'commissioned', work: `W-${index}`, to: `agent-${index}`};
		return `${JSON.stringify({...event, title: `Synthetic task ${index}`})}\n`;
	};
	fs.writeFileSync(log, Array.from({length: agents}, row).reverse().join(''));
	const terminal = new Terminal(crewTop(log));
	await terminal.shows(wholeFrame);
	await sleep(1000);
	return terminal;
}
