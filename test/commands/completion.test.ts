// Presses Tab in real shells. zsh and fish are tried where they are installed.
import {spawnSync} from 'node:child_process';
import {describe, expect, test} from 'vitest';
import {output} from '../support/command.ts';
import {scratch} from '../support/scratch.ts';
import {openTerminal} from '../support/terminal.ts';

const zsh = {program: 'zsh', args: ['-f']};
const shells = {
	bash: {program: 'bash', args: ['--norc', '--noprofile'], load: 'source ~/script/_crew-top'},
	zsh: {...zsh, load: 'autoload compinit; compinit -uD; source ~/script/_crew-top'},
	'zsh, from $fpath': {...zsh, load: 'fpath+=~/script; autoload compinit; compinit -uD'},
	fish: {
		program: 'fish',
		args: ['--no-config', '--private'],
		load: 'set fish_autosuggestion_enabled 0; source ~/script/_crew-top',
	},
};

/** Its crew-top only prints its arguments, which shows what the shell made of the line. */
async function openShell({program, args, load}) {
	const place = scratch();
	place.write('home/script/_crew-top', output(['completion', program]));
	place.write('night shift.json', '');
	place.write('logs/events.jsonl', '');
	place.write('exports/week.json', '');
	const stub = place.write('home/bin/crew-top', '#!/bin/sh\nIFS=,; echo "ran($*)"\n');
	spawnSync('chmod', ['+x', stub]);
	const env = {PATH: `${place.at('home/bin')}:${process.env.PATH}`};
	const terminal = openTerminal(args, {place, program, env});
	// fish waits for the terminal to answer its questions.
	terminal.emulator.onData((answer) => terminal.type(answer));
	terminal.type(`${load}; crew-top ready\r`);
	await terminal.shows('ran(ready)');
	return terminal;
}

const completions = [
	['statu\t', 'status'],
	['stats --by mo\t', 'stats,--by,model'],
	['incidents --fail-on cr\t', 'incidents,--fail-on,critical'],
	['--utc snap\t', '--utc,snapshot'],
	['--no-mo\t', '--no-mouse'],
	['report --no-t\t', 'report,--no-titles'],
	['report --ht\t', 'report,--html'],
	['status --ht\t', 'status,--ht'],
	['--agent status --pol\t', '--agent,status,--poll'],
	['--at 02:30 status --tm\t', '--at,02:30,status,--tmux'],
	['--at=02:30 status --tm\t', '--at=02:30,status,--tmux'],
	['check --format din\t', 'check,--format,dinostack'],
	['check --format=din\t', 'check,--format=dinostack'],
	['completion z\t', 'completion,zsh'],
	['completion zsh ba\t', 'completion,zsh,ba'],
	['help ju\t', 'help,jump'],
	['nig\t', 'night shift.json'],
	['exports\tw\t', 'exports/week.json'],
	['replay lo\te\t', 'replay,logs/events.jsonl'],
	['logs stat\t', 'logs,stat'],
	['report -o nig\t', 'report,-o,night shift.json'],
	['status --config=nig\t', 'status,--config=night shift.json'],
	['status --agent nig\t', 'status,--agent,nig'],
	['demo nig\t', 'demo,nig'],
];

describe.each(Object.entries(shells))('%s', (_, shell) => {
	const isMissing = shell.program !== 'bash' && spawnSync(shell.program, ['--version']).error;

	test.skipIf(isMissing)('completes commands, their own flags, values and paths', async () => {
		const terminal = await openShell(shell);
		for (const [typed, completed] of completions) {
			terminal.type(`crew-top ${typed}\r`);
			await terminal.shows(`ran(${completed})`);
		}
	});

	test.skipIf(isMissing)('offers both commands and paths as the first word', async () => {
		const terminal = await openShell(shell);
		terminal.type('crew-top export\t\t');
		await expect.poll(terminal.screen).toMatch(/^export\s/m);
		await terminal.shows('exports/');
	});
});
