// However crew-top ends, the person gets their terminal back.
import fs from 'node:fs';
import os from 'node:os';
import {expect, test} from 'vitest';
import {commission, night} from '../support/crews.ts';
import {bin, scratch} from '../support/scratch.ts';
import {keys, openTerminal} from '../support/terminal.ts';

/** Runs crew-top from a shell that then prints its status and whether the terminal's modes are back. */
async function underShell(args, {place = scratch(), env} = {}) {
	const script = `before=$(stty -g)
		sh -c 'echo $$ > pid; exec "$@"' sh "$@"
		echo "status $?, modes $([ "$(stty -g)" = "$before" ] && echo kept)"`;
	const terminal = openTerminal(['-c', script, 'sh', process.execPath, bin, ...args], {
		place,
		env,
		program: 'sh',
	});
	return {terminal, pid: () => Number(fs.readFileSync(place.at('pid')))};
}

const plainModes = {wraparoundMode: true, bracketedPasteMode: false, mouseTrackingMode: 'none'};

async function expectRestored(terminal, status) {
	await terminal.shows(new RegExp(`status ${status}, modes kept`));
	expect(terminal.isAlternate()).toBe(false);
	expect(terminal.emulator.modes).toMatchObject(plainModes);
	expect(terminal.raw.lastIndexOf('\u001B[?25h')).toBeGreaterThan(
		terminal.raw.lastIndexOf('\u001B[?25l'),
	);
}

test.each([
	['q', 'q'],
	['Ctrl-C', keys.ctrlC],
	['Ctrl-C in a prompt', `/abc${keys.ctrlC}`],
])('after %s', async (_, typed) => {
	const {terminal} = await underShell([night]);
	await terminal.shows(/q quit/);
	expect(terminal.isAlternate()).toBe(true);
	expect(terminal.emulator.modes.mouseTrackingMode).toBe('vt200');
	terminal.type(typed);
	await expectRestored(terminal, 0);
});

test.each([
	['SIGTERM', 143],
	['SIGHUP', 129],
	['SIGINT', 130],
])('after %s', async (signal, status) => {
	const {terminal, pid} = await underShell([night]);
	await terminal.shows(/q quit/);
	process.kill(pid(), signal);
	await expectRestored(terminal, status);
});

test('after a bug in drawing, whose stack trace names lines of the source', async () => {
	const place = scratch();
	const fault = place.write(
		'fault.cjs',
		`process.on('SIGUSR2', () => {
			Array.prototype.flat = () => { throw new Error('planted'); };
			process.emit('SIGWINCH');
		});`,
	);
	const {terminal, pid} = await underShell([night], {
		place,
		env: {NODE_OPTIONS: `--require ${fault}`},
	});
	await terminal.shows(/q quit/);
	process.kill(pid(), 'SIGUSR2');
	await expectRestored(terminal, 1);
	expect(terminal.screen()).toMatch(
		/^crew-top: this is a bug.*\nError: planted\n[\s\S]* at .*source\/ui\/[\w/-]+\.tsx?:\d+/,
	);
});

test('an unusable file is named, and the screen is never left half drawn', async () => {
	const place = scratch();
	const {terminal} = await underShell([place.write('notes.jsonl', [{level: 'info'}])], {place});
	await terminal.shows(/crew-top: .*notes\.jsonl: .*format[\s\S]*status 1, modes kept/);
	expect(terminal.isAlternate()).toBe(false);
});

test('Ctrl-Z gives the shell its terminal, and fg brings the screen back at its new size', async () => {
	const terminal = openTerminal(['--norc', '-i'], {program: 'bash', env: {PS1: 'ready> '}});
	await terminal.shows(/ready>/);
	terminal.type(`'${process.execPath}' '${bin}' '${night}'\r`);
	await terminal.shows(/q quit/);
	terminal.type(keys.ctrlZ);
	await terminal.shows(/Stopped[\s\S]*ready>/);
	expect(terminal.isAlternate()).toBe(false);
	expect(terminal.emulator.modes.mouseTrackingMode).toBe('none');
	terminal.resize(60, 25);
	terminal.type('fg\r');
	await terminal.shows(/^1 Agents 8 ─+$/m);
	expect(terminal.emulator.modes.mouseTrackingMode).toBe('vt200');
	terminal.type('?');
	await terminal.shows(/Select a row/);
	terminal.type('q');
	await terminal.shows(/ready>\s*$/);
});

/** Keeps crew-top from hearing of the hang-up in these ways. */
const deafTo = (...events) => `
	const {EventEmitter} = require('node:events');
	const {on} = EventEmitter.prototype;
	EventEmitter.prototype.on = function (name, listener) {
		const isDeaf = ${JSON.stringify(events)}.includes(name) && (this === process || this.isTTY);
		return on.call(this, name, isDeaf ? () => {} : listener);
	};`;

test.each([
	['live', 'log.jsonl', /q quit/, []],
	['with keys from /dev/tty', 'replay - < log.jsonl', /REPLAY/, []],
	['while it loads', 'replay <(sleep 20)', /Reading/, []],
	['noticed as the end of input', 'log.jsonl', /q quit/, ['SIGHUP']],
	['noticed on a write', 'demo', /REPLAY/, ['SIGHUP', 'end']],
])('closing the terminal ends it by SIGHUP: %s', async (_, args, shown, unheard) => {
	const place = scratch();
	place.write('log.jsonl', [commission('W-1', 'builder')]);
	const script = `ulimit -c 0; exec "$0" --require "$1" "$2" ${args}`;
	const deaf = place.write('deaf.cjs', deafTo(...unheard));
	const terminal = openTerminal(['-c', script, process.execPath, deaf, bin], {
		place,
		program: 'bash',
	});
	await terminal.shows(shown);
	terminal.child.destroy();
	expect((await terminal.exited()).signal).toBe(os.constants.signals.SIGHUP);
});

test('a slow load shows its progress, and q ends it', async () => {
	const script = '"$0" "$1" replay <(sleep 20)';
	const terminal = openTerminal(['-c', script, process.execPath, bin], {program: 'bash'});
	await terminal.shows(/Reading[\s\S]*░+ 0%/);
	terminal.type('q');
	expect((await terminal.exited()).exitCode).toBe(0);
	expect(terminal.isAlternate()).toBe(false);
});
