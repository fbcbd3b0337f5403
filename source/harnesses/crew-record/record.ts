// The shape of a Crew Record once schemas/crew-record.schema.json has passed and trimmed it.

import type {NamedTokens} from '../../parsing/tokens.ts';
import type {ContextUse, Profile} from '../../timeline/agent-history.ts';
import type {
	Capability,
	Detail,
	NudgeManner,
	Severity,
	TableName,
	WorkNote,
} from '../../timeline/vocabulary.ts';

export const recordVersions = ['crew-record.v0', 'raiven.crew_lens_fixture.v1'] as const;

/** Written where the format requires an agent and none is known. It reads back as no agent. */
export const unassigned = 'unassigned';

/** Written where the format requires some other word. */
export const unknown = 'unknown';

/** Fields that may be missing. Parsing removes those that are null. */
export type Some<Fields> = {readonly [Name in keyof Fields]?: Fields[Name] | undefined};

export type RecordAgent = {readonly id: string} & Some<{
	family: string;
	model: string;
	effort: string;
	roles: string[];
	profile: string;
	since: string;
	project: string;
	projects: string[];
	history: RecordHistory;
}>;

/** A change with no time holds from the start. */
type Changes<Fields> = readonly Some<Fields & {at: string}>[];

/** crew-top's own: what was known of an agent over time. */
export type RecordHistory = Some<{
	host: string;
	until: string;
	filtered_out: boolean;
	standing: boolean;
	aliases: readonly string[];
	profile: Changes<
		Omit<Profile, 'original' | 'session' | 'untitledLabel' | 'pullRequest' | 'isHeadless'> & {
			untitled_label: string;
			pull_request: number;
			headless: boolean;
		}
	>;
	model: Changes<{
		requested: string;
		served: string;
		requested_effort: string;
		served_effort: string;
	}>;
	context: Changes<ContextUse>;
	doing: Changes<{text: string}>;
	signs: {first_at: string; gaps_ms: readonly number[]; every_step?: boolean | undefined};
	glow: {start: string; step_ms: number; levels: readonly (number | null)[]};
}>;

export type RecordProject = {readonly id: string; readonly title?: string | undefined};

export type RecordSprint = {readonly id: string} & Some<{
	project: string;
	title: string;
	state: string;
	sprint_master: string;
	product_owner: string;
	members: string[];
	opened_at: string;
	updated_at: string;
	closed_at: string;
	scope_paths: number;
	scope_loc: number;
	standing: boolean;
	details: readonly Detail[];
}>;

export type RecordNote = Some<{
	evidence: string;
	title: string;
	round: number;
	turn: WorkNote['turn'];
	phase: string;
	quiet_since: string;
	slept_ms: number;
	limit_ms: number;
	awaited: string;
	length_unknown: boolean;
	severity: Severity;
	reason: string;
	inferred: boolean;
	detail: string;
	resets_at: string;
	shared_with: string;
	turn_ms: number;
	asked_at: string;
	tool: string;
	program: string;
	root: string;
	percent: number;
	limit_name: string;
	text: string;
	classifier: string;
	children: number;
	seen_at: string;
	reply_at: string;
	details: readonly Detail[];
}>;

export type Provenanced = Some<{source: string; synthetic: boolean; retimed_from: string}>;

/** An item with `known_from` was written by crew-top, and is taken as it stands. */
type Exported = Some<{sprint: string; known_from: string; outcome: string; note: RecordNote}>;

export type RecordWork = {
	readonly id: string;
	readonly created_at: string;
	readonly work_state: string;
} & Some<{
	title: string;
	producer: string;
	reviewer: string;
	commissioned_by: string;
	updated_at: string;
	ended_at: string;

	review_state: string;
	round: number;
	scope_paths: number;
	scope_loc: number;
	reports: {kind: string; at: string; round?: number; commit?: string}[];
	git: Some<{
		base_ref: string;
		target_ref: string;
		files: number;
		insertions: number;
		deletions: number;
		commit_count: number;
		commits: Some<{sha: string; subject: string; at: string}>[];
	}>;
	progress: Some<{phase: string; progress_pct: number}>;
	effort: Some<{
		estimate_llm_hours: Some<{low: number; base: number; high: number}>;
		estimator: string;
		actual_llm_hours: number;
	}>;
}> &
	Provenanced &
	Exported;

type MessageFields = Some<{sequence: number; size: number; work: string; reply_at: string}>;

export type RecordDelivery = {
	readonly sent_at: string;
	readonly sender: string;
	readonly recipient: string;
	readonly kind: string;
} & Some<{seen_at: string; manner: NudgeManner}> &
	Exported &
	MessageFields &
	Provenanced;

export type RecordEvent = {readonly at: string; readonly type: string} & Some<{
	kind: string;
	from: string;
	to: string;
	known_from: string;
}> &
	MessageFields &
	Provenanced;

/** A stall, a finding, a classifier event or a fan-out. */
export type RecordInterval = {readonly agent: string; readonly started_at: string} & Some<{
	work: string;
	ended_at: string;
	kind: string;
	severity: Severity;
	action: string;
	classifier: string;
	reason: string;
	children: number;
	peer: string;
}> &
	Provenanced &
	Exported;

export type RecordModel = {
	readonly agent: string;
	readonly at: string;
	readonly requested_model: string;
	readonly served_model: string;
} & Some<{requested_effort: string; served_effort: string; known_from: string}> &
	Provenanced;

/** crew-top's own: what the format has no place for. */
export type RecordEpisode = {
	readonly table: TableName;
	readonly started_at: string;
} & Some<{
	agent: string;
	peer: string;
	work: string;
	kind: string;
	ended_at: string;
	known_until: string;
	tokens: NamedTokens;
	cost_usd: number;
	cost_is_lower_bound: boolean;
}> &
	Provenanced &
	Exported;

export type RecordNudges = Some<{
	operator: string;
	definition: string;
	total: number;
	by_recipient: Record<string, number>;
}>;

export type RecordGlow = Some<{
	tokens_norm_5min: readonly (number | null)[];
	context_pct: number;
	state: string;
}>;

export const intervalLists = ['stalls', 'findings', 'cyber', 'fanouts'] as const;

export type CrewRecord = {
	readonly schema_version: string;
	readonly generated_at: string;
	readonly agents: readonly RecordAgent[];
	readonly work: readonly RecordWork[];
	readonly events: readonly RecordEvent[];
} & Some<
	Record<(typeof intervalLists)[number], readonly RecordInterval[]> & {
		now: string;
		source: string;
		synthetic: boolean;
		tokens: NamedTokens;
		/** For other programs. crew-top adds up the episodes. */
		cost: unknown;
		pm: string;
		projects: readonly RecordProject[];
		sprints: readonly RecordSprint[];
		deliveries: readonly RecordDelivery[];
		models: readonly RecordModel[];
		nudges: RecordNudges;
		glow: Record<string, RecordGlow>;
		glow_window: Some<{start: string; step_minutes: number}>;
		unread: readonly UnreadSource[];
		operator_seen: readonly {readonly at: string}[];
		recorded_from: Some<Record<Capability, string>>;
		episodes: readonly RecordEpisode[];
	}
>;

/** A file or a folder that could not be read when the record was written. */
export type UnreadSource = {readonly path: string; readonly cause: string};
