// How the processes of each program that keeps no pid file or lock are recognised.
import type {ProcessStatus} from '../../tracking/process-report.ts';
import type {NameInTitle} from '../process-matching.ts';
import type {Process, ProgramNames} from '../process-table.ts';

export type ProgramTraits = ProgramNames & {
	/** For a program with processes that run the sessions of any folder, and show none. */
	isServer?(process: Process): boolean;
	/** For a program that names its session in its pane's title. */
	readonly nameInTitle?: NameInTitle;
	/** For a program that gives its state there. */
	readonly statusInTitle?: (title: string) => ProcessStatus;
};

/** pi is a Node that sets its own title, and macOS may report it under either name. */
export const pi: ProgramTraits = {name: /^pi$/, script: /^pi$/};

/** `OC | Fix the login test` */
export const opencode: ProgramTraits = {
	name: /^(\.?opencode2?(\.exe)?|opencode-cli|OpenCode)$/,
	subcommands: ['serve', 'web', 'acp'],
	// The last two names are the desktop app's.
	isServer: ({name, subcommand}) =>
		subcommand !== undefined || /^(opencode-cli|OpenCode)$/.test(name),
	nameInTitle: ({pane}) => /^OC \| (.*)/.exec(pane?.title ?? '')?.[1],
};

/** `◇  Ready (shop)`, `✦  Working… (shop)` and `✋  Action Required (shop)` */
const geminiMarks: Readonly<Record<string, ProcessStatus>> = {
	'◇': 'idle',
	'✦': 'busy',
	'⏲': 'busy',
	'✋': 'permission',
};

export const gemini: ProgramTraits = {
	name: /^gemini$/,
	script: /^gemini(\.m?js)?$/,
	statusInTitle: (title) => geminiMarks[title.charAt(0)] ?? 'alive',
};
