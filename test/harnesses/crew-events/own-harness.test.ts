import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {output, snapshot} from '../../support/command.ts';
import {figures} from '../../support/crew.ts';
import {root, scratch} from '../../support/scratch.ts';

test('each line of the how-to does what the page says', () => {
	const page = fs.readFileSync(path.join(root, 'docs/formats/crew-events.md'), 'utf8');
	const [setUp, ...lines] = /```sh\n([^`]+)```/.exec(page)[1].split('\n').filter(Boolean);
	const place = scratch();
	const crews = lines.map((line) => {
		execFileSync('sh', ['-c', `${setUp}\n${line}`], {cwd: place.folder, env: place.env});
		return figures(snapshot([], {place}));
	});
	expect(crews).toMatchObject([
		{open: ['W-1'], states: {builder: 'working'}},
		{open: ['W-1'], nudges: null},
		{nudges: 1},
		{states: {builder: 'idle', critic: 'working'}},
		{open: [], completed: 1},
	]);
	const {sources} = JSON.parse(output(['check', '--json'], {place}));
	expect(sources).toMatchObject([{rows: 5, warning_count: 0}]);
});
