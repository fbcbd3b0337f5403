// However crew-top ends, the person gets their terminal back.
import fs from 'node:fs';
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

function hasEnded(pid) {
	try {
		process.kill(pid, 0);
		// Where nothing reaps orphans, one that has ended stays listed.
		return /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
	} catch (error) {
		return error.code === 'ESRCH';
	}
}

test('it exits when its terminal is closed under it, even with no signal', async () => {
	const place = scratch();
	const log = place.write('log.jsonl', [commission('W-1', 'builder')]);
	const deaf = place.write(
		'deaf.cjs',
		`const {on} = process;
		process.on = (name, listener) => on.call(process, name, name === 'SIGHUP' ? () => {} : listener);`,
	);
	const {terminal, pid} = await underShell([log], {
		place,
		env: {NODE_OPTIONS: `--require ${deaf}`},
	});
	await terminal.shows(/q quit/);
	terminal.child.destroy();
	await expect.poll(() => hasEnded(pid())).toBe(true);
});

test('a slow load shows its progress, and q ends it', async () => {
	const script = '"$0" "$1" replay <(sleep 20)';
	const terminal = openTerminal(['-c', script, process.execPath, bin], {program: 'bash'});
	await terminal.shows(/Reading[\s\S]*░+ 0%/);
	terminal.type('q');
	expect((await terminal.exited()).exitCode).toBe(0);
	expect(terminal.isAlternate()).toBe(false);
});
