import {spawnSync} from 'node:child_process';
import {describe, expect, test} from 'vitest';
import {parseArguments} from '../../source/commands/flags/arguments.ts';
import {commandTable, flagTable} from '../../source/commands/flags/table.ts';
import {helpFor} from '../../source/commands/help.ts';
import {output} from '../support/command.ts';
import {bin, scratch} from '../support/scratch.ts';

const commands = Object.keys(commandTable);
const wordsOf = (command) => (command === 'live' ? [] : [command]);
const helpOf = (command) => output([...wordsOf(command), '--help']);

/** Each flag that has a row in the help, with a value if it takes one. */
const flagsIn = (help) =>
	[...help.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)( \w+)? {2,}\w/gm)].map(([, flag, value]) =>
		value ? `${flag}=x` : flag,
	);

const nameOf = (flag) =>
	flag.replace(/^--(no-)?|=x$/g, '').replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

test('the overview lists every command, and the flags of the live screen', () => {
	const help = helpOf('live');
	for (const command of commands.slice(1)) expect(help).toContain(`\n  crew-top ${command} `);
	expect(flagsIn(help)).toEqual(expect.arrayContaining(['--no-mouse', '--all', '--no-all']));
	expect(output(['help'])).toBe(help);
});

test('a command has its own help, however it is asked for', () => {
	const help = helpOf('jump');
	expect(help).toMatch(/^crew-top jump: .*\n\nUsage\n {2}crew-top jump \[path\.\.\.\]/);
	expect(help).toMatch(/--tmux +Show messages/);
	expect(helpOf('status')).toMatch(/--tmux +Colour the line/);
	expect(output(['help', 'jump'])).toBe(help);
	expect(output(['-h', 'jump'])).toBe(help);
});

describe.each(commands)('the help of %s', (command) => {
	test('fits 80 columns', () => {
		expect(helpFor(command)).not.toMatch(/.{81}/);
	});

	test('lists the flags that it accepts, and no other', () => {
		const listed = flagsIn(helpFor(command));
		// --help is among them, so the flags are checked and nothing else runs.
		expect(output([...wordsOf(command), ...listed])).toBe(helpFor(command));
		const absent = Object.keys(flagTable).filter((name) => !listed.map(nameOf).includes(name));
		for (const name of absent) {
			const args = [...wordsOf(command), '--help', `--${name}`];
			expect(() => parseArguments(args), name).toThrow(/does not go with/);
		}
	});

	test('has examples that are right usage', () => {
		const examples = helpFor(command).split('Examples\n')[1].split('\n\n')[0].split('\n');
		const {folder: cwd, env} = scratch();
		for (const example of examples) {
			// Only crew-top's part, without the pipe or the tmux command around it.
			const [, args] = /crew-top([^|')]*)/.exec(example);
			const shellArgs = ['-c', `"$0" "$1" ${args}`, process.execPath, bin];
			const {status, stdout, stderr} = spawnSync('bash', shellArgs, {cwd, env, encoding: 'utf8'});
			// The files that they name do not exist here.
			if (status !== 0) {
				expect([example, status]).toEqual([example, 1]);
				expect(stdout + stderr).toMatch(/no such file|Nothing found/);
			}
		}
	});
});
