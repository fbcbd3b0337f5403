// npm installs a script that starts the program as `.kilo`. Installed in any other way it is plain
// `kilo`, which is also a text editor. That name therefore counts only beside a session of Kilo's.
import type {AgentCommand} from '../../processes/agent-scan.ts';
import type {ProcessTraits} from '../../processes/by-folder/observer.ts';

const servers = ['serve', 'web', 'acp', 'remote'];

export const command: AgentCommand = {
	name: /^\.kilo$/,
	script: /^kilo(code)?$/,
	otherSubcommands: [...servers, 'auth', 'console', 'daemon', 'mcp', 'upgrade'],
};

export const processTraits: ProcessTraits = {
	name: /^\.?kilo$/,
	subcommands: servers,
	isServer: ({subcommand}) => subcommand !== undefined,
	// `Kilo CLI | Fix the login test`. The setting `title_icon` puts a symbol before that.
	nameInTitle: ({pane}) => /^(?:\S+ )?Kilo CLI \| (.*)/.exec(pane?.title ?? '')?.[1],
};
