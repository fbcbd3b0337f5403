import {expect, test} from 'vitest';
import {output} from '../support/command.ts';
import {stamp} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

test.each(['session', 'day'])('status counts a passed %s limit without --cost', (scope) => {
	const place = scratch();
	const s = transcript();
	const reply = s.text(1, {model: 'house-model', usage: [0, 1_000_000, 0, 0]});
	const logs = writeTranscripts(place, [s.prompt(0), reply]);
	const statusWith = (limit) => {
		const prices = {'house-model': {input: 0, output: 7}};
		const settings = {prices, rules: {spend_limit: {[scope]: limit}}};
		place.write('home/.config/crew-top/config.json', JSON.stringify(settings));
		return output(['status', logs, '--at', stamp(1.5)], {place});
	};
	expect([5, 10].map(statusWith)).toEqual(['1 critical · 1 working\n', '1 working\n']);
});
