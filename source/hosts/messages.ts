// What two crew-tops say to each other, one line of JSON at a time. schemas/stream.schema.json is the
// contract. The *near* side shows the crew, and the *far* side runs `crew-top stream` on a host.
//
// What the far side knows is a set of *parts*: one for each session, one for each harness in a project,
// and one for the rest of the machine. It sends each part whole at first, and then a JSON Patch for
// each change.

import type {Place} from '../crew/passes/sessions.ts';
import type {Unread} from '../crew/query/unread.ts';
import type {PackedTimeline} from '../history/packed-timeline.ts';
import type {UnloggedAgent} from '../processes/agent-scan.ts';
import type {ClientActivity} from '../processes/tmux.ts';
import type {Rules} from '../sentinel/rules.ts';
import type {Digest} from '../store/digest.ts';
import type {Interval} from '../store/intervals.ts';
import {second} from '../text/duration.ts';
import type {Series} from '../timeline/series.ts';
import type {Scope, SprintHistory} from '../timeline/timeline.ts';
import type {Checkout, RunId, Sleep, SprintProfile} from '../timeline/vocabulary.ts';

/** The protocol's version. Any change to a message or a part must raise it, since each side refuses what it does not know. */
export const protocol = 1;

export const beatEvery = 10 * second;

export type SessionPart = {
	readonly timeline: PackedTimeline;
	readonly place: Omit<Place, 'checkout'> & {readonly checkout: Checkout};
	/** The files that another session changed at about the same time, which a finding may name. */
	readonly paths: readonly {readonly id: Digest; readonly path: string}[];
};

export type HarnessPart = {
	/** Its agents and episodes, in the form that a session's have. */
	readonly timeline: PackedTimeline;
	readonly scope: Scope;
	readonly rows: Interval;
	readonly sprints: readonly (Omit<SprintHistory, 'profile'> & {
		readonly id: string;
		readonly profile: Series<SprintProfile>;
	})[];
	readonly aliases: readonly {readonly alias: string; readonly agent: string}[];
	/** Set for a harness that runs inside a coding agent: the runs that each sub-agent may be. */
	readonly subagentRuns?:
		| readonly {readonly subagent: string; readonly runs: readonly RunId[]}[]
		| undefined;
};

export type MachinePart = {
	readonly sleeps: readonly Sleep[];
	readonly unlogged: readonly UnloggedAgent[];
	readonly clients: readonly ClientActivity[];
	readonly unread: readonly Unread[];
	readonly skipped: number;
	/** The same by every route to one machine. */
	readonly identity: Digest;
	/** From this time on, no session is missing for having been deleted. */
	readonly undeletedFrom?: number | undefined;
	/** When the newest transcript that is too old for the window last changed. */
	readonly newestTooOld?: number | undefined;
};

export type Parts = {session: SessionPart; harness: HarnessPart; machine: MachinePart};

export type Part = {
	[Kind in keyof Parts]: {readonly kind: Kind; readonly value: Parts[Kind]};
}[keyof Parts];

/** A part as it comes, before its value has been validated. */
export type UncheckedPart = {readonly kind: keyof Parts; readonly value: object};

/** JSON Patch has more operations, of which `copy` could fill the memory in a few bytes. */
export type PatchStep = {
	readonly op: 'add' | 'remove' | 'replace';
	readonly path: string;
	readonly value?: unknown;
};

/** What a request came to. */
export type FarAnswer = {
	/** Why it could not be done. */
	readonly cause?: string | undefined;
	/** For `peek`. */
	readonly lines?: readonly string[];
	/** For `select`: the pane's tmux session, such as `$1`, and whether a client is attached to that. */
	readonly session?: string | undefined;
	readonly isAttached?: boolean;
};

export type Hello = {
	readonly type: 'hello';
	readonly protocol: number;
	readonly version: string;
};

export type PartChange =
	| ({readonly type: 'whole'; readonly key: string} & UncheckedPart)
	| {readonly type: 'patch'; readonly key: string; readonly patch: readonly PatchStep[]}
	| {readonly type: 'gone'; readonly key: string};

/** The heartbeat. It also follows each set of changes that belong together, and answers each request. */
export type Beat = {
	readonly type: 'beat';
	/** The far clock. */
	readonly at: number;
	/** How many changes have been sent in all, so that a lost one is noticed. */
	readonly changes: number;
	/** Of the request that it answers. */
	readonly id?: number | undefined;
	readonly answer?: FarAnswer | undefined;
};

export type StreamMessage = PartChange | Beat;

/** The first request. It carries the near side's settings that bear on reading. */
export type WatchRequest = {
	readonly type: 'watch';
	/** How far back to look, in milliseconds, so that the clocks need not agree. Missing for all time. */
	readonly window?: number | undefined;
	/** Changes are wanted too. */
	readonly follow: boolean;
	readonly onlyPresent?: boolean | undefined;
	readonly withUnlogged?: boolean | undefined;
	readonly withoutHistory?: boolean | undefined;
	readonly withoutCache?: boolean | undefined;
	readonly format?: string | undefined;
	readonly rules?: Pick<Rules, 'stallAfter' | 'findings' | 'withoutTitles'> & {
		readonly stallAfterByAgent?: Readonly<Record<string, number>>;
	};
};

export type StreamRequest =
	| WatchRequest
	| ({readonly type: 'widen'} & Pick<WatchRequest, 'window'>)
	| {readonly type: 'ping'}
	| {readonly type: 'peek' | 'select'; readonly pane: string};

/** JSON has no infinity, so a request for all time has no window. */
export const windowInRequest = (length: number): number | undefined =>
	length === Infinity ? undefined : length;
