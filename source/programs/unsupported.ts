// Coding agents whose logs crew-top cannot read. One that runs in a pane is listed all the same.
//
// Names that an unrelated program is likely to have, such as `agent`, `cn`, `grok` or `vibe`, are left out.
import type {KnownProgram} from '../processes/agent-scan.ts';

const servers = ['acp', 'mcp', 'serve', 'server', 'daemon', 'web'];
const chores = ['login', 'logout', 'auth', 'update', 'upgrade'];

/** The same name for a native program and for a script. npm wrappers put a dot before the former. */
function named(
	program: string,
	otherSubcommands: readonly string[] = [],
	name = program,
): KnownProgram {
	const pattern = new RegExp(`^\\.?(${name})(\\.exe)?$`);
	return {
		program,
		name: pattern,
		script: pattern,
		otherSubcommands: [...servers, ...chores, ...otherSubcommands],
	};
}

/** `goose` is also a tool for database migrations, which takes one of these first. */
const migrations = ['up', 'down', 'status', 'postgres', 'mysql', 'sqlite3', 'mssql', 'clickhouse'];

export const unsupportedPrograms: readonly KnownProgram[] = [
	named('aider'),
	named('amp'),
	named('auggie'),
	named('cline', ['hub', 'kanban']),
	named('codebuff'),
	named('crush', ['logs']),
	// It is also installed as `agent`, and either name starts a Node with this script.
	{
		...named('cursor-agent', ['worker-server']),
		scriptPath: /\/cursor-agent\/versions\/[^/]+\/index\.js$/,
	},
	named('droid'),
	named('goose', ['configure', ...migrations]),
	named('kimi', [], 'kimi|kimi-code|Kimi Code'),
	named('kiro', [], 'kiro-cli|kiro-cli-chat'),
	named('openhands'),
	named('plandex'),
	named('vibe', [], 'Vibe CLI'),
];

/** A command that the person has named in the settings. Linux keeps 15 characters of a process's name. */
export function programCalled(command: string): KnownProgram {
	const literal = (text: string): string => text.replace(/[^\w-]/g, '\\$&');
	return {
		program: command,
		name: new RegExp(`^(${literal(command)}|${literal(command.slice(0, 15))})$`),
		script: new RegExp(`^${literal(command)}(\\.(py|[cm]?[jt]s))?$`),
	};
}
