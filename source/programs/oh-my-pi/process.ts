import path from 'node:path';
import type {AgentCommand} from '../../processes/agent-scan.ts';
import type {ProcessTraits} from '../../processes/by-folder/observer.ts';
import type {ProcessStatus} from '../../tracking/process-report.ts';

/** `π > name`, `π ! name`, or a spinner in the mark's place. With states off it is `π: name`. */
const titlePattern = /^π(?::| (\S))(?: (.*))?$/u;

const marks: Readonly<Record<string, ProcessStatus>> = {'>': 'idle', '!': 'permission'};

export const processTraits: ProcessTraits = {
	name: /^omp$/,
	script: /^omp$/,
	statusInTitle(title) {
		const mark = titlePattern.exec(title)?.[1];
		return mark === undefined ? 'alive' : (marks[mark] ?? 'busy');
	},
	nameInTitle({pane, folder = ''}) {
		const name = titlePattern.exec(pane?.title ?? '')?.[2];
		// The folder's name stands in until the session has one.
		return name === path.basename(folder) ? '' : name;
	},
};

export const command: AgentCommand = {
	...processTraits,
	otherSubcommands:
		`acp auth-broker auth-gateway bench browser-relay commit config gc install models
		plugin setup shell stats update usage`.split(/\s+/),
};
