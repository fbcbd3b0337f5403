import {expect, test} from 'vitest';
import {run} from '../support/command.ts';
import {load, rowsOf} from '../support/crew.ts';
import {plantEverySession, plantedSessions} from '../support/planted-sessions.ts';
import {trail} from '../support/private-text.ts';
import {stamp} from '../support/rows.js';
import {scratch, useEnv} from '../support/scratch.ts';
import {marker} from '../support/transcripts.js';

test.each(plantedSessions)(
	'no private text of $program ($id) is kept in the rows that the crew is made from',
	async ({write, titles}) => {
		const place = scratch();
		useEnv(place.env);
		write(place);
		const kept = JSON.stringify(await rowsOf(await load([], {all: true})));
		for (const text of [...titles, trail]) expect(kept).toContain(text);
		expect(kept).not.toContain(marker);
	},
);

const roots = ['claude', 'codex', '.copilot', '.pi', '.gemini', '.local/share/opencode'].map(
	(name) => `home/${name}`,
);
const at = ['--at', stamp(40)];

test.each([
	[['snapshot', ...at], 0, /ada/],
	[['snapshot', '--json', ...at], 0, /Title of a todo/],
	[['status', ...at], 0, /stalled/],
	[['report', ...at], 0, /ada/],
	[['report', '--html', ...at], 0, /ada/],
	[['export', ...at], 0, /Title of an errand/],
	[['check'], 1, /not valid JSON/],
	[['check', '--json'], 1, /not valid JSON/],
])('no private text reaches %j', (args, exitStatus, sign) => {
	const place = plantEverySession(scratch());
	const {status, stdout, stderr} = run([...args, ...roots.map(place.at)], {place});
	expect(status).toBe(exitStatus);
	expect(stdout).toMatch(sign);
	expect(stdout + stderr).not.toContain(marker);
	expect(stdout + stderr).not.toContain(trail);
});
