import {expect, test} from 'vitest';
import {output} from '../support/command.ts';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

test.each(['session', 'day'])('status counts a passed %s limit without --cost', (scope) => {
	const place = scratch();
	const s = transcript();
	const dollars = {model: 'house-model', usage: [0, 1_000_000, 0, 0]};
	const logs = writeTranscripts(place, [
		...[s.prompt(0), s.answer(1, dollars)],
		...[s.prompt(2), s.text(3, dollars)],
	]);
	// `--at` would have all of each session read, limit or no limit, so the clock is set instead.
	const clock = place.write('clock.cjs', `Date.now = () => ${minutes(3.5)};`);
	const statusWith = (limit) => {
		const prices = {'house-model': {input: 0, output: 4}};
		const settings = {prices, rules: {spend_limit: {[scope]: limit}}};
		place.write('home/.config/crew-top/config.json', JSON.stringify(settings));
		return output(['status', logs], {place, env: {NODE_OPTIONS: `--require ${clock}`}});
	};
	expect([5, 10].map(statusWith)).toEqual([
		'1 critical · 1 working · 1 nudge\n',
		'1 working · 1 nudge\n',
	]);
});
