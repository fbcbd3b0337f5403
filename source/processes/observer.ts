// What a program supplies so that its running sessions can be watched.

import type {SessionPlace} from '../timeline/agent-history.ts';
import type {ProcessReport, ProcessStatus} from '../tracking/process-report.ts';
import type {Machine} from './machine.ts';
import type {Process} from './process-table.ts';

/** A session or a sub-agent that the transcripts tell of. */
export type KnownSession = SessionPlace & {
	/** A script runs it, so it has no terminal of its own. */
	readonly isHeadless: boolean;
	/** Its id in its timeline, which stays when its program gives it another. */
	readonly agent: string;
	readonly program: string;
	readonly hasParent: boolean;
	/** The person's name for it, or its generated title. */
	readonly name: string | undefined;
	/** When it was created, else the time of its first line. */
	readonly since: number;
	/** Its sub-agents' signs count too, since a session that waits for them writes nothing. */
	readonly lastSign: number;
	/** It is in a turn, or has sub-agents running. */
	readonly isAtWork: boolean;
	/** The latest look found its process. */
	readonly wasSeenAlive: boolean;
};

/** How one source of process facts is doing. */
export type SourceHealth = {
	readonly kind: 'pid-files' | 'daemon' | 'locks' | 'processes' | 'tmux';
	/** What a person calls it. */
	readonly label: string;
	/** What is done while it is absent or failing. */
	readonly fallback: string;
	readonly path?: string | undefined;
	/** `absent` is normal. `failing` is a source that is slow, dead or talks nonsense. */
	readonly state: 'ok' | 'absent' | 'failing';
	readonly detail: string;
};

export const lockFiles = {
	kind: 'locks',
	label: 'lock files',
	fallback: 'going by the transcripts',
} as const;

export type Observation = {
	/** Nothing where nothing is known of the session. */
	reportOn(session: KnownSession): ProcessReport | undefined;
	readonly health: readonly SourceHealth[];
	/** The processes whose end would be a reason to look. */
	readonly processes?: readonly Process[] | undefined;
	/** Set while something may change with no event to say so. */
	readonly lookAgainIn?: number | undefined;
};

/** Watches the running sessions of one program that keep their files in one root folder. */
export type Observer = {
	/** The folder in which a change is a reason to look, and where the facts are said to come from. */
	readonly folder?: string;
	/** For files that lie among the transcripts. Only a change to these is then a reason to look. */
	isAffectedBy?(changed: string): boolean;
	/** What it reads from the machine must be no older than `asOf`, on the monotonic clock. */
	look(sessions: readonly KnownSession[], asOf: number): Promise<Observation>;
	close?(): void;
};

/** `wake` asks for a look, for a change that shows in no file. */
export type CreateObserver = (root: string, machine: Machine, wake: () => void) => Observer;

/** How soon to look again. At the `fast` pace a prompt still rings within a second. */
export const pace = {fast: 300, slow: 1000} as const;

export const gone: ProcessReport = {status: 'gone'};
/** The program may be running out of sight, as in a container, so a new line overrules this. */
export const presumedGone: ProcessReport = {status: 'gone', isPresumed: true};
export const unknown: ProcessReport = {status: 'unknown'};

const byUrgency: readonly ProcessStatus[] = [
	'permission',
	'question',
	'busy',
	'failed',
	'menu',
	'idle',
	'alive',
	'unknown',
	'gone',
];

/** One session may be open in several processes. */
export function mostUrgent(reports: readonly ProcessReport[]): ProcessReport | undefined {
	const rank = ({status}: ProcessReport): number => byUrgency.indexOf(status);
	return reports.toSorted((a, b) => rank(a) - rank(b))[0];
}
