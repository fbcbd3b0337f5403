import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {emptySeries, type Series, setValue, valueAt} from './series.ts';
import {type Detail, endOfTime} from './vocabulary.ts';

/** Where a coding agent's session or sub-agent lives on this machine. */
export type SessionPlace = {
	/** The program's own id for it. */
	readonly id: string;
	/** The folder in which it began. */
	readonly folder?: string | undefined;
	/** The path of its transcript. */
	readonly file: string;
	/** When its program created it, where that is recorded. Its first prompt may be much later. */
	readonly createdAt?: number | undefined;
	/** It runs in the background, and a terminal can attach to it by this id. */
	readonly job?: string | undefined;
};

/** Where a running session can be found. */
export type Whereabouts = {
	/** Its tmux pane, such as `%4`. There are several where they cannot be told apart. */
	readonly panes?: readonly string[] | undefined;
	/** These two are missing unless one process is known to be the session's. */
	readonly pid?: number | undefined;
	/** Such as `/dev/pts/4`. */
	readonly terminal?: string | undefined;
};

export type Profile = {
	/** A name by which a person finds the agent, where its id is no help. */
	readonly label?: string | undefined;
	/** The label to use in place of a session's name or title, where those must be left out. */
	readonly untitledLabel?: string | undefined;
	/** Other names by which `--agent` finds it. Several agents may share one. */
	readonly aliases?: readonly string[] | undefined;
	/** The coding agent that runs it, by the name of its format. */
	readonly program?: string | undefined;
	readonly session?: SessionPlace | undefined;
	/** A script runs it, so it has no terminal of its own, and its prompts are no person's. */
	readonly isHeadless?: boolean | undefined;
	readonly title?: string | undefined;
	/** The number of the session's latest pull request. */
	readonly pullRequest?: number | undefined;
	readonly family?: string | undefined;
	readonly parent?: string | undefined;
	/** Folds away on screen while idle: a sub-agent, or a session. */
	readonly transient?: boolean | undefined;
	readonly details?: readonly Detail[] | undefined;
	readonly original?: object | undefined;
};

export type ModelUse = {
	readonly requested?: string | undefined;
	readonly served?: string | undefined;
	readonly requestedEffort?: string | undefined;
	readonly servedEffort?: string | undefined;
};

export type ContextUse = {
	readonly percent?: number | undefined;
	readonly tokens?: number | undefined;
};

export function contextUseOf(tokens: number, window: number | undefined): ContextUse {
	return {tokens, percent: window ? Math.min(100, Math.round((tokens * 100) / window)) : undefined};
}

/** Activity as a record gives it: one level from 0 to 1, or a gap, for each step of time. */
export type Glow = {
	readonly start: number;
	readonly step: number;
	readonly levels: readonly (number | null)[];
};

/** Whether the agent was served something other than what it asked for. */
export function isSwapped({requested, served, requestedEffort, servedEffort}: ModelUse): boolean {
	const differ = (a?: string, b?: string): boolean => Boolean(a && b && a !== b);
	return differ(requested, served) || differ(requestedEffort, servedEffort);
}

/** It is `unknown` unless the process tells. A wait is given by its reason. */
export type StateWithoutLog = 'unknown' | 'permission' | 'question' | 'working' | 'idle';

/** What is known of one agent over time, apart from its episodes. */
export type AgentHistory = {
	since: number;
	/** When it turned out to be no agent of its own. */
	until: number;
	/** On a roster, and so listed even with nothing inside the window. */
	isOnRoster?: boolean;
	/** Its project, if it is read from an export that holds the sessions of several. */
	project?: string | undefined;
	/** The machine that it ran on: the host that sent it, or one that its telemetry or an export names. */
	host?: string | undefined;
	/** Set for a running program of which there is no log. It holds only at the present. */
	readonly stateWithoutLog?: StateWithoutLog;
	glow?: Glow;
	/** Its source logs each step, so the density of `signs` is its activity. */
	logsSteps: boolean;
	readonly profile: Series<Profile>;
	readonly model: Series<ModelUse>;
	readonly context: Series<ContextUse>;
	/** The tool in use, or a word such as "retrying". */
	readonly doing: Series<string>;
	/** Has a value while it is known to be running. */
	readonly process: Series<Whereabouts>;
	/** Signs of progress, oldest first. */
	readonly signs: number[];
};

export function newHistory(since: number): AgentHistory {
	return {
		since,
		until: endOfTime,
		logsSteps: false,
		profile: emptySeries(),
		model: emptySeries(),
		context: emptySeries(),
		doing: emptySeries(),
		process: emptySeries(),
		signs: [],
	};
}

export function describeAgent(
	{profile}: Pick<AgentHistory, 'profile'>,
	at: number,
	changes: Profile,
): void {
	const before = valueAt(profile, at);
	const after = {...before, ...changes};
	if (!isDeepStrictEqual(before, after)) setValue(profile, at, after);
}

/** The name of the folder in which a session began, by which a person can choose all that began there. */
export const folderNameOf = ({session, parent}: Profile): string | undefined =>
	parent === undefined && session?.folder ? path.basename(session.folder) : undefined;

export const latestProfile = ({profile}: AgentHistory): Profile => profile.values.at(-1) ?? {};

export function profileAt(history: AgentHistory | undefined, at: number): Profile {
	return valueAt(history?.profile, at) ?? {};
}

/** The agent's id, then its parent's, and so on. The last may be of an agent that is not listed. */
export function lineageOf(
	agents: ReadonlyMap<string, AgentHistory>,
	id: string,
	at: number,
): string[] {
	// The loop also visits the parents that it adds. The set stops it if they form a circle.
	const lineage = new Set([id]);
	for (const each of lineage) lineage.add(profileAt(agents.get(each), at).parent ?? each);
	return [...lineage];
}

/** A sub-agent with no pane of its own is in its parent's. */
export function panesAt(
	agents: ReadonlyMap<string, AgentHistory>,
	id: string,
	at: number,
): readonly string[] {
	const panes = lineageOf(agents, id, at).map(
		(each) => valueAt(agents.get(each)?.process, at)?.panes,
	);
	return panes.find((own) => own?.length) ?? [];
}

/** `claude` for `claude-code`. It is also a Crew Record's word for the agent's family. */
export const programWord = (program: string | undefined): string | undefined =>
	program?.replace(/-(code|cli)$/, '');
