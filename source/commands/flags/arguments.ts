// The words of the command line, as a command with its paths and flags.
import fs from 'node:fs';
import meow from 'meow';
import {didYouMean, nearest} from '../../text/suggestions.ts';
import {UsageError, UserError} from '../../text/user-error.ts';
import {kebabCase, spellingsOf} from './spellings.ts';
import {
	type CommandName,
	commandTable,
	type Flag,
	type FlagName,
	flagTable,
	namedCommands,
} from './table.ts';

export type Flags = {
	readonly [Name in FlagName]?: (typeof flagTable)[Name] extends {isRepeatable: true}
		? string[]
		: (typeof flagTable)[Name] extends {value: object}
			? string
			: boolean;
};

export type Arguments = {
	readonly command: CommandName;
	/** The words that are neither the command nor flags: for most commands, paths. */
	readonly operands: readonly string[];
	readonly flags: Flags;
};

export function parseArguments(argv: readonly string[]): Arguments {
	const {input, flags} = readFlags(argv);
	const [first = '', ...rest] = input;
	const command = commandNamed(first);
	const meant = command === 'live' ? commandMistypedAs(first) : undefined;
	const hint = didYouMean(meant && `crew-top ${meant}`);
	checkFlags(command, flags, argv, hint);
	// The live screen would wait for a file of that name to appear.
	if (meant && !flags.help && !flags.version) {
		throw new UserError(`${first}: no such file or folder${hint} For a path, write ./${first}`);
	}
	return {command, operands: command === 'live' ? input : rest, flags};
}

function commandNamed(word: string): CommandName {
	// A path named "help" is opened, since --help remains. Other commands win over a path of their
	// name, because key bindings and start-up files run them in any folder.
	if (word === 'help' && fs.existsSync(word)) return 'live';
	return namedCommands.find((name) => name === word) ?? 'live';
}

function commandMistypedAs(word: string): string | undefined {
	const mayBeCommand = /^[a-z]+$/i.test(word) && !fs.existsSync(word);
	return mayBeCommand ? nearest(word, namedCommands) : undefined;
}

function checkFlags(
	command: CommandName,
	flags: Flags,
	argv: readonly string[],
	commandHint: string,
): void {
	for (const [name, value] of Object.entries(flags)) {
		const values: unknown[] = [value ?? []].flat();
		const long = `${values[0] === false ? 'no-' : ''}${kebabCase(name)}`;
		const typed = name.length === 1 ? `-${name}` : `--${long}`;
		// A repeatable flag is an empty list both when it is absent and when it has no value.
		if (values.length === 0 && !argv.includes(typed) && !argv.includes(`--${name}`)) continue;
		const isKnown = Object.hasOwn(flagTable, name);
		if (!isKnown || ('value' in flagTable[name as FlagName] && values.includes(false))) {
			const hint = commandHint || flagHint(command, long, argv);
			throw new UsageError(`unknown flag ${typed}; see crew-top --help${hint}`);
		}
		if (!commandTable[command].flags.includes(name as FlagName)) {
			const place = command === 'live' ? 'the live screen' : command;
			throw new UsageError(`${typed} does not go with ${place}; see crew-top --help${commandHint}`);
		}
		if (values.length === 0 || values.includes('')) throw new UsageError(`${typed} needs a value`);
	}
}

function flagHint(command: CommandName, unknown: string, argv: readonly string[]): string {
	// With one dash, -json is parsed as the letters -j, -s, -o and -n.
	const letters = argv.find((word) => /^-\w/.test(word) && word.includes(unknown));
	const names = spellingsOf(command).map(({long}) => long);
	const meant = nearest(unknown.length === 1 && letters ? letters.slice(1) : unknown, names);
	return didYouMean(meant && `--${meant}`);
}

function readFlags(argv: readonly string[]): {input: string[]; flags: Flags} {
	const flags = Object.entries<Flag>(flagTable).map(([name, {value, isRepeatable, letter}]) => [
		name,
		{
			type: value ? 'string' : 'boolean',
			isMultiple: isRepeatable,
			...(letter && {shortFlag: letter}),
		},
	]);
	try {
		return meow({
			importMeta: import.meta,
			argv,
			flags: Object.fromEntries(flags),
			booleanDefault: undefined,
			pkg: {name: 'crew-top'},
			autoHelp: false,
			autoVersion: false,
		});
	} catch (error) {
		throw new UsageError((error as Error).message);
	}
}
