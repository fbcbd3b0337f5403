import meow from 'meow';
import {UsageError} from '../text/user-error.ts';

const text = {type: 'string'} as const;
const texts = {type: 'string', isMultiple: true} as const;
const toggle = {type: 'boolean'} as const;

const flagTypes = {
	agent: texts,
	sprint: texts,
	at: text,
	since: text,
	all: toggle,
	format: text,
	stallAfter: text,
	speed: text,
	bell: toggle,
	mouse: toggle,
	notify: toggle,
	onAlert: text,
	poll: toggle,
	json: toggle,
	tmux: toggle,
	html: toggle,
	output: {type: 'string', shortFlag: 'o'},
	titles: toggle,
	utc: toggle,
	ascii: toggle,
	config: text,
	help: {type: 'boolean', shortFlag: 'h'},
	version: {type: 'boolean', shortFlag: 'v'},
} as const;

type FlagName = keyof typeof flagTypes;

export type Flags = {
	readonly [Name in FlagName]?: (typeof flagTypes)[Name] extends typeof texts
		? string[]
		: (typeof flagTypes)[Name] extends typeof text
			? string
			: boolean;
};

const everywhere: FlagName[] = ['help', 'version', 'config', 'utc', 'ascii'];
const reading: FlagName[] = [...everywhere, 'all', 'format', 'since'];
const viewing: FlagName[] = [...reading, 'agent', 'sprint', 'at', 'stallAfter'];
// A replay never rings, so --no-bell holds of it too.
const playing: FlagName[] = [...viewing, 'speed', 'json', 'bell', 'mouse'];

const flagsOfCommand = {
	live: [...playing, 'poll', 'notify', 'onAlert'],
	replay: playing,
	demo: playing.filter((name) => name !== 'all' && name !== 'format'),
	snapshot: [...viewing, 'json'],
	status: [...viewing, 'tmux'],
	jump: [...reading, 'agent', 'sprint', 'stallAfter', 'tmux'],
	report: [...viewing, 'html', 'output', 'titles'],
	export: [...viewing, 'output', 'titles'],
	check: [...reading, 'json'],
} satisfies Record<string, FlagName[]>;

export type CommandName = keyof typeof flagsOfCommand;

export type Arguments = {
	readonly command: CommandName;
	readonly paths: readonly string[];
	readonly flags: Flags;
};

export function parseArguments(argv: readonly string[]): Arguments {
	const {input, flags} = readFlags(argv);
	const [first = '', ...rest] = input;
	const isCommand = first !== 'live' && Object.hasOwn(flagsOfCommand, first);
	const command = isCommand ? (first as CommandName) : 'live';
	const allowed: readonly string[] = flagsOfCommand[command];
	for (const [name, value] of Object.entries(flags)) {
		const values: unknown[] = [value ?? []].flat();
		const spelling = spellingOf(name, values[0]);
		// A repeatable flag is an empty list both when it is absent and when it has no value.
		if (values.length === 0 && !argv.includes(spelling)) continue;
		const type = Object.hasOwn(flagTypes, name) ? flagTypes[name as FlagName].type : undefined;
		if (!type || (type === 'string' && values.includes(false))) {
			throw new UsageError(`unknown flag ${spelling}; see crew-top --help`);
		}
		if (!allowed.includes(name)) {
			throw new UsageError(
				`${spelling} does not go with ${isCommand ? command : 'the live screen'}; see crew-top --help`,
			);
		}
		if (values.length === 0 || values.includes(''))
			throw new UsageError(`${spelling} needs a value`);
	}
	return {command, paths: isCommand ? rest : input, flags};
}

function readFlags(argv: readonly string[]): {input: string[]; flags: Flags} {
	try {
		return meow({
			importMeta: import.meta,
			argv,
			flags: flagTypes,
			booleanDefault: undefined,
			pkg: {name: 'crew-top'},
			autoHelp: false,
			autoVersion: false,
		});
	} catch (error) {
		throw new UsageError((error as Error).message);
	}
}

function spellingOf(name: string, value: unknown): string {
	const words = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
	return name.length === 1 ? `-${name}` : `--${value === false ? 'no-' : ''}${words}`;
}
