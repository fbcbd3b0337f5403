// Permissions do not stop root, so here the home is a file, in which nobody can make a folder.
import {expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import {commission, minutesAgo} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';
import {openTerminal} from '../support/terminal.ts';
import {transcript} from '../support/transcripts.js';

function setUp() {
	const [place, s] = [scratch(), transcript()];
	const session = place.write('s1.jsonl', [s.prompt(0), s.answer(1)]);
	return {place, session, env: {HOME: place.write('read-only', '')}};
}

test('a command says once that the cache is off, and gives the same answer', () => {
	const {place, session, env} = setUp();
	const args = ['report', session, '--compare', session];
	const {status, stdout, stderr} = run(args, {place, env});
	expect(stderr).toMatch(/^crew-top: the cache is off \(.*read-only.*\); set XDG_CACHE_HOME.*\n$/);
	expect([status, stdout]).toEqual([0, output([...args, '--no-cache'], {place, env})]);
	expect(run(['status', '--tmux', session], {place, env})).toMatchObject({status: 0, stderr: ''});
});

test('the screen says what it cannot save, and a dismissal holds on it', async () => {
	const {place, session, env} = setUp();
	const log = place.write('log.jsonl', [commission('W-1', 'builder', {at: minutesAgo(40)})]);
	const terminal = openTerminal([log, session], {place, env});
	await terminal.shows(/Cannot save dismissals or the cache; S says why/);
	terminal.type('x');
	await terminal.shows(/1 dismissed[\s\S]*On this screen only; cannot write .*read-only: not a/);
	terminal.type('S');
	await terminal.shows(/XDG_STATE_HOME[\s\S]*XDG_CACHE_HOME/);
});
