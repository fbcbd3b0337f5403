// How the processes of each program that keeps no pid file or lock are recognised.
import type {ProcessStatus} from '../../tracking/process-report.ts';
import type {NameInTitle} from '../process-matching.ts';
import type {Process, ProcessTable} from '../process-table.ts';

export type ProgramTraits = {
	find(table: ProcessTable): Promise<Process[]>;
	/** For a program that names its session in its pane's title. */
	readonly nameInTitle?: NameInTitle;
	/** For a program that gives its state there. */
	readonly statusInTitle?: (title: string) => ProcessStatus;
};

export const pi: ProgramTraits = {find: (table) => table.named(/^pi$/)};

/** `OC | Fix the login test` */
export const opencode: ProgramTraits = {
	find: (table) => table.named(/^\.?opencode2?(\.exe)?$/),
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
	find: (table) => table.runningScript(/^gemini(\.m?js)?$/),
	statusInTitle: (title) => geminiMarks[title.charAt(0)] ?? 'alive',
};
