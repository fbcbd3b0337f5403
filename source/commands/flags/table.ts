// Every command and flag. Parsing, help, completion and suggestions all read them from here.
import {failureWords} from '../../crew/incidents/incident-types.ts';
import {groupings} from '../../crew/totals/totals.ts';
import {formats} from '../../input/formats.ts';

/** A flag's value, or a word that follows a command. */
export type Value = {
	/** What stands for it in the help. */
	readonly label: string;
	readonly choices?: readonly string[];
	readonly isPath?: boolean;
};

export type Flag = {
	readonly section: 'What to show' | 'What to forget' | 'On screen' | 'Output' | 'General';
	/** A flag with no value is a switch. */
	readonly value?: Value;
	readonly isRepeatable?: boolean;
	readonly letter?: string;
	/** Absent where a switch is on by default, so that only its --no- form is worth showing. */
	readonly meaning?: string;
	/** The meaning of its --no- form. */
	readonly meaningOfNo?: string;
};

export const formatNames = formats.map(({name}) => name).sort();
export const shells = ['bash', 'zsh', 'fish'] as const;

export const flagTable = {
	agent: {
		section: 'What to show',
		value: {label: 'ID'},
		isRepeatable: true,
		meaning: 'Only this agent, by id, prefix or title',
	},
	sprint: {
		section: 'What to show',
		value: {label: 'ID'},
		isRepeatable: true,
		meaning: 'Only this sprint, by id, prefix or title',
	},
	project: {
		section: 'What to show',
		value: {label: 'NAME'},
		isRepeatable: true,
		meaning: 'Only this project, by name, prefix or path',
	},
	at: {
		section: 'What to show',
		value: {label: 'TIME'},
		meaning: 'The time to show: ISO 8601, "3 Nov 02:30", "20m ago"',
	},
	since: {
		section: 'What to show',
		value: {label: 'TIME'},
		meaning: 'Leave out what ended before: a time, 7d, or all',
	},
	all: {
		section: 'What to show',
		meaning: 'Take the sessions of every project',
		meaningOfNo: "Take only this project's, whatever the settings say",
	},
	host: {
		section: 'What to show',
		value: {label: 'NAME'},
		isRepeatable: true,
		meaning: "Add another machine's agents, over ssh",
	},
	hosts: {section: 'What to show', meaningOfNo: 'Leave out the hosts in the settings'},
	compare: {
		section: 'What to show',
		value: {label: 'X', isPath: true},
		meaning: 'Compare with this sprint or path, not the previous period',
	},
	format: {
		section: 'What to show',
		value: {label: 'NAME', choices: formatNames},
		meaning: 'Read only this format',
	},
	stallAfter: {
		section: 'What to show',
		value: {label: '10m'},
		meaning: 'The silence that makes a stall',
	},
	cache: {section: 'What to show', meaningOfNo: 'Read every transcript afresh, and write no cache'},
	history: {section: 'What to show', meaningOfNo: 'Neither read nor add to the history'},
	before: {
		section: 'What to forget',
		value: {label: 'TIME'},
		meaning: 'The sessions that ended before: a time, or 90d',
	},
	everything: {section: 'What to forget', meaning: 'The whole history'},
	by: {
		section: 'What to show',
		value: {label: 'WHAT', choices: groupings},
		meaning: 'day (default), week, model, agent, sprint, project, host',
	},
	speed: {section: 'On screen', value: {label: 'N'}, meaning: 'Play at N times real time'},
	mouse: {section: 'On screen', meaningOfNo: 'Leave the mouse to the terminal, for selecting text'},
	bell: {section: 'On screen', meaningOfNo: 'Ring no bell on an alert'},
	notify: {section: 'On screen', meaning: 'Send a desktop notification on an alert'},
	onAlert: {
		section: 'On screen',
		value: {label: 'COMMAND'},
		meaning: 'Run a shell command on an alert, with JSON as its input',
	},
	poll: {section: 'On screen', meaning: 'Check files each second, where a mount sends no events'},
	json: {section: 'Output', meaning: 'Print one frame as JSON'},
	csv: {section: 'Output', meaning: 'Print CSV, for a spreadsheet'},
	failOn: {
		section: 'Output',
		value: {label: 'LIST', choices: failureWords},
		isRepeatable: true,
		meaning: `Exit 3 on ${failureWords.join(',')}`,
	},
	tmux: {section: 'Output', meaning: 'Colour the line for the tmux status bar'},
	cost: {section: 'Output', meaning: 'Add the cost, at list price'},
	who: {section: 'Output', meaning: 'Add the name and the age of the first alarm'},
	pass: {section: 'Output', meaning: 'Print the input, for the next command in a pipe'},
	commands: {section: 'Output', meaning: 'Rank the shell commands that needed your permission'},
	html: {section: 'Output', meaning: 'Write one self-contained page in place of Markdown'},
	output: {
		section: 'Output',
		value: {label: 'FILE', isPath: true},
		letter: 'o',
		meaning: 'Write to a file in place of standard output',
	},
	titles: {section: 'Output', meaningOfNo: 'Leave titles out, for sharing'},
	utc: {section: 'Output', meaning: 'Show times in UTC'},
	ascii: {section: 'Output', meaning: 'Draw with ASCII only'},
	config: {
		section: 'General',
		value: {label: 'FILE', isPath: true},
		meaning: 'Settings, in place of ~/.config/crew-top/config.json',
	},
	help: {section: 'General', letter: 'h', meaning: 'Show this help'},
	version: {section: 'General', letter: 'v', meaning: 'Print the version'},
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof flagTable;

export type Command = {
	readonly summary: string;
	/** What may follow the command's name. */
	readonly operand?: Value;
	readonly flags: readonly FlagName[];
	/** Where a flag means something else in this command. */
	readonly meanings?: {
		readonly [Name in FlagName]?: Partial<Pick<Flag, 'section' | 'meaning' | 'meaningOfNo'>>;
	};
	readonly examples: readonly string[];
};

/** `live` is what runs when no command is named. The word itself is a path like any other. */
export const namedCommands = [
	'replay',
	'demo',
	'snapshot',
	'status',
	'jump',
	'peek',
	'report',
	'stats',
	'incidents',
	'export',
	'check',
	'history',
	'stream',
	'claude-status-line',
	'completion',
	'help',
] as const;

export type CommandName = 'live' | (typeof namedCommands)[number];

const paths: Value = {label: '[path...]', isPath: true};

const everywhere: FlagName[] = ['help', 'version'];
const reading: FlagName[] = [
	...everywhere,
	'config',
	'utc',
	'ascii',
	'all',
	'format',
	'since',
	'cache',
	'history',
];
const choosing: FlagName[] = [
	...reading,
	'host',
	'hosts',
	'agent',
	'sprint',
	'project',
	'stallAfter',
];
const viewing: FlagName[] = [...choosing, 'at'];
const playing: FlagName[] = [...viewing, 'speed', 'json', 'bell', 'mouse'];

const neverRings = {bell: {meaningOfNo: 'Changes nothing: only the live screen rings'}};

export const commandTable: Readonly<Record<CommandName, Command>> = {
	live: {
		summary: 'Follow live; with no path, this project',
		operand: paths,
		flags: [...playing, 'poll', 'notify', 'onAlert'],
		examples: [
			'crew-top',
			'crew-top --all --notify',
			'crew-top --host build-7 --host gpu',
			'crew-top .agentic/events.jsonl --agent engineer',
			'autocode events --follow | crew-top -',
		],
	},
	replay: {
		summary: 'Rewind and play, for a post-mortem',
		operand: paths,
		flags: playing,
		meanings: neverRings,
		examples: ['crew-top replay --since 12h', 'crew-top replay night.json --at 02:30 --speed 60'],
	},
	demo: {
		summary: 'Play a synthetic crew',
		flags: playing.filter((name) => !['all', 'format', 'host', 'hosts'].includes(name)),
		meanings: neverRings,
		examples: ['crew-top demo', 'crew-top demo --agent api --speed 120'],
	},
	snapshot: {
		summary: 'Print one frame, as text or JSON',
		operand: paths,
		flags: [...viewing, 'json'],
		examples: ['crew-top snapshot --at "20m ago"', 'crew-top snapshot --json | jq .agents'],
	},
	status: {
		summary: 'Print one line, for a prompt or tmux bar',
		operand: paths,
		flags: [...viewing, 'tmux', 'cost', 'who'],
		examples: ['crew-top status', "tmux set -g status-right '#(crew-top status --all --tmux)'"],
	},
	jump: {
		summary: 'Go to the tmux pane that needs you most',
		operand: paths,
		flags: [...choosing, 'tmux'],
		meanings: {
			agent: {meaning: "Go to this agent's pane, alarm or not"},
			sprint: {meaning: 'Only the alarms of this sprint'},
			all: {meaning: 'Look at every project, as it does when given no path'},
			tmux: {meaning: 'Show messages and menus in tmux, for a key binding'},
		},
		examples: [
			'crew-top jump --agent engineer',
			"tmux bind-key g run-shell -b 'crew-top jump --tmux'",
		],
	},
	peek: {
		summary: 'Print the pane that needs you most',
		operand: paths,
		flags: choosing,
		meanings: {
			agent: {meaning: "Show this agent's pane, alarm or not"},
			sprint: {meaning: 'Only the alarms of this sprint'},
			all: {meaning: 'Look at every project, as it does when given no path'},
		},
		examples: ['crew-top peek', 'crew-top peek --agent "Fix login"'],
	},
	report: {
		summary: 'Review a period, in Markdown or HTML',
		operand: paths,
		flags: [...viewing, 'compare', 'commands', 'html', 'output', 'titles'],
		examples: [
			'crew-top report --all --since 7d -o week.html',
			'crew-top report --since 7d --commands',
			'crew-top report night.json --sprint S2 --compare S1 --no-titles',
		],
	},
	stats: {
		summary: 'Add up time, tokens and money',
		operand: paths,
		flags: [...viewing, 'by', 'json', 'csv', 'output', 'titles'],
		meanings: {json: {meaning: 'Print the sums as JSON'}},
		examples: ['crew-top stats --all --by project', 'crew-top stats --since 7d --csv -o week.csv'],
	},
	incidents: {
		summary: 'List holds, findings, stalls and waits',
		operand: paths,
		flags: [...viewing, 'json', 'csv', 'failOn', 'output', 'titles'],
		meanings: {json: {meaning: 'Print the incidents as JSON'}},
		examples: ['crew-top incidents --since 7d', 'crew-top incidents logs/ --fail-on hold,critical'],
	},
	export: {
		summary: 'Write the sources as one Crew Record',
		operand: paths,
		flags: [...viewing, 'output', 'titles'],
		examples: ['crew-top export --since 7d -o week.json', 'crew-top export logs/ --no-titles'],
	},
	check: {
		summary: 'Validate the sources, naming each bad row',
		operand: paths,
		flags: [...reading, 'json'],
		meanings: {json: {meaning: 'Print the problems as JSON'}},
		examples: ['crew-top check', 'crew-top check events.jsonl --format crew-events --json'],
	},
	history: {
		summary: 'Say what is remembered, or forget some',
		operand: {label: '[forget]', choices: ['forget']},
		flags: [...everywhere, 'config', 'utc', 'json', 'before', 'agent', 'project', 'everything'],
		meanings: {
			json: {meaning: 'Print its folder, size and dates as JSON'},
			agent: {section: 'What to forget', meaning: 'This session, by id, name or branch'},
			project: {section: 'What to forget', meaning: "This project's sessions, by name or path"},
		},
		examples: [
			'crew-top history',
			'crew-top history forget --before 90d',
			'crew-top history forget --everything',
		],
	},
	stream: {
		summary: 'Serve a crew-top that has this as --host',
		flags: [...everywhere, 'config', 'poll', 'cache', 'history'],
		meanings: {poll: {section: 'What to show'}},
		examples: ['ssh gpu crew-top stream', 'docker exec -i dev crew-top stream'],
	},
	'claude-status-line': {
		summary: "Be Claude Code's status line",
		flags: [...reading, 'pass', 'cost', 'who'],
		examples: [
			'crew-top claude-status-line --all --who',
			'crew-top claude-status-line --pass | ~/.claude/statusline.sh',
		],
	},
	completion: {
		summary: 'Print a Tab completion script',
		operand: {label: shells.join('|'), choices: shells},
		flags: everywhere,
		examples: [
			'eval "$(crew-top completion bash)"   # in ~/.bashrc',
			'eval "$(crew-top completion zsh)"    # in ~/.zshrc, after compinit',
			'crew-top completion fish | source    # in ~/.config/fish/config.fish',
		],
	},
	help: {
		summary: "Show a command's own flags and examples",
		operand: {label: '[COMMAND]', choices: namedCommands},
		flags: everywhere,
		examples: ['crew-top help report'],
	},
};
