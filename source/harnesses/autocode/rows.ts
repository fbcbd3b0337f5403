// A *run* is one job given to Autocode. It moves through *stages*, each done by one *role*.
// It may hand a *batch* of tasks to parallel *Builders*, each of which is a run of its own.

import type {LogRow} from '../../parsing/format.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import type {Digest} from '../../store/digest.ts';

/** The kind of file that a row came from. Two may tell of the same thing. */
export type Witness = 'events' | 'activity' | 'state';

export type RunRow = LogRow & {readonly run: string; readonly witness: Witness};

export type EventRow = RunRow & {
	readonly type: 'event';
	/** The same wherever, and however often, the event is printed. */
	readonly identity: Digest;
	readonly isDated: boolean;
	readonly kind: string;
	readonly actor: string | undefined;
	readonly role: string | undefined;
	readonly attempt: string | undefined;
	readonly fromModel: string | undefined;
	readonly toModel: string | undefined;
	readonly pointer: string | undefined;
};

export type StageFields = RunRow & {
	readonly stage: string | undefined;
	readonly role: string | undefined;
	readonly model: string | undefined;
	readonly task: string | undefined;
	readonly iteration: number | undefined;
	readonly startedAt: number | undefined;
};

export type StartRow = StageFields & {readonly type: 'start'};

export type FinishRow = StageFields & {
	readonly type: 'finish';
	readonly duration: number | undefined;
	readonly exitCode: number | undefined;
	readonly timedOut: boolean;
	readonly tokens: Tokens | undefined;
};

export type TaskRow = RunRow & {
	readonly type: 'task';
	readonly task: string | undefined;
	readonly milestone: string | undefined;
};

/** What only state.json knows. */
export type Pulse = {
	readonly heartbeat: number | undefined;
	/** The stage's last output, and what it was doing when that was noted. */
	readonly lastOutput: number | undefined;
	readonly activity: string | undefined;
	/** Autocode's own limit on what the stage is doing, past which it calls it stalled. */
	readonly limit: number | undefined;
	/** The batch whose Builders it has started. */
	readonly batch: string | undefined;
	readonly questions: number;
	readonly lastRole: string | undefined;
};

export type StatusRow = RunRow & {
	readonly type: 'status';
	readonly status: string | undefined;
	readonly task: string | undefined;
	readonly iteration: number | undefined;
	readonly pulse?: Pulse;
};

/** Any other line of the activity log. */
export type StepRow = RunRow & {readonly type: 'step'; readonly name: string};

export type AutocodeRow = EventRow | StartRow | FinishRow | TaskRow | StatusRow | StepRow;
