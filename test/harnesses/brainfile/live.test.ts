import fs from 'node:fs';
import {expect, test} from 'vitest';
import {figures, follow, jsonAt} from '../../support/crew.ts';
import {scratch} from '../../support/scratch.ts';
import {
	archived,
	at,
	boardItem,
	completion,
	contracted,
	ledger,
	ledgerPath,
	writeAll,
} from './items.ts';

const seen = (inputs) => expect.poll(() => figures(jsonAt(inputs, at('10:05'))));
const onBoard = '.brainfile/board/a.md';

test('an item is followed from the board to the ledger, and back', async () => {
	const place = scratch();
	const inputs = await follow(writeAll(place, {'.git/HEAD': ''}));
	writeAll(place, boardItem('a'), ledger(completion('earlier')));
	await seen(inputs).toMatchObject({open: ['a'], completed: 1});

	writeAll(place, boardItem('a', contracted('in_progress')));
	await seen(inputs).toMatchObject({states: {wren: 'stalled'}});
	place.append(onBoard, `\n## Log\n- ${at('09:55')}: [wren] still here\n`);
	await seen(inputs).toMatchObject({states: {wren: 'working'}, stalls: [0, 1]});

	place.append(ledgerPath, [completion('a')]);
	writeAll(place, archived('a', {completedAt: at('10:00')}));
	fs.rmSync(place.at(onBoard));
	await seen(inputs).toMatchObject({open: [], completed: 2});

	writeAll(place, ledger(completion('earlier')), boardItem('a', contracted('blocked')));
	fs.rmSync(place.at('.brainfile/logs/a.md'));
	await seen(inputs).toMatchObject({open: ['a'], completed: 1, states: {wren: 'waiting'}});
});

test('a half-written item leaves its last good version, and a deleted one goes', async () => {
	const place = scratch();
	const inputs = await follow(writeAll(place, boardItem('a'), boardItem('b')));
	place.write(onBoard, '---\nid: a\ncolumn: to');
	await expect.poll(() => inputs.reports.some((report) => report.failure)).toBe(true);
	await seen(inputs).toMatchObject({open: ['a', 'b']});
	fs.rmSync(place.at(onBoard));
	await seen(inputs).toMatchObject({open: ['b']});
});

test('a ledger that is cut back to nothing takes its completion back', async () => {
	const place = scratch();
	const inputs = await follow(place.write(ledgerPath, [completion('a')]));
	await seen(inputs).toMatchObject({completed: 1});
	fs.truncateSync(place.at(ledgerPath));
	// A file that has only just been emptied is given time to be written again.
	fs.utimesSync(place.at(ledgerPath), 0, 0);
	await seen(inputs).toMatchObject({completed: 0});
});
