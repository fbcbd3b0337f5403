// The shape of a Crew Record once schemas/crew-record.schema.json has passed and trimmed it.
import type {Capability, Detail, NudgeManner, Severity, WorkNote} from '../../crew/facts.ts';
import type {NamedTokens} from '../shared/tokens.ts';

export const recordVersions = ['crew-record.v0', 'raiven.crew_lens_fixture.v1'] as const;

/** Written where the format requires an agent and none is known. It reads back as no agent. */
export const unassigned = 'unassigned';

/** Written where the format requires some other word. */
export const unknown = 'unknown';

/** Fields that may be missing. Parsing removes those that are null. */
type Some<Fields> = {readonly [Name in keyof Fields]?: Fields[Name] | undefined};

export type RecordAgent = {readonly id: string} & Some<{
	family: string;
	model: string;
	effort: string;
	roles: string[];
	profile: string;
	since: string;
	project: string;
	projects: string[];
	label: string;
	title: string;
	parent: string;
	transient: boolean;
	last_active_at: string;
	context_tokens: number;
}>;

export type RecordProject = {readonly id: string; readonly title?: string};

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
}>;

export type RecordNote = Some<{
	evidence: string;
	title: string;
	round: number;
	turn: WorkNote['turn'];
	phase: string;
	quiet_since: string;
	limit_ms: number;
	awaited: string;
	length_unknown: boolean;
	severity: Severity;
	reason: string;
	turn_ms: number;
	text: string;
	details: readonly Detail[];
}>;

export type Provenanced = Some<{source: string; synthetic: boolean; retimed_from: string}>;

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
} & Some<{seen_at: string; sprint: string; manner: NudgeManner}> &
	MessageFields &
	Provenanced;

export type RecordEvent = {readonly at: string; readonly type: string} & Some<{
	kind: string;
	from: string;
	to: string;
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
}> &
	Provenanced &
	Exported;

export type RecordModel = {
	readonly agent: string;
	readonly at: string;
	readonly requested_model: string;
	readonly served_model: string;
} & Some<{requested_effort: string; served_effort: string}> &
	Provenanced;

export const episodeTables = [
	'runs',
	'work',
	'usage',
	'stalls',
	'findings',
	'waits',
	'marks',
] as const;

/** crew-top's own: what the format has no place for. */
export type RecordEpisode = {
	readonly table: (typeof episodeTables)[number];
	readonly started_at: string;
} & Some<{
	agent: string;
	peer: string;
	work: string;
	kind: string;
	ended_at: string;
	known_until: string;
	tokens: NamedTokens;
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
		pm: string;
		projects: readonly RecordProject[];
		sprints: readonly RecordSprint[];
		deliveries: readonly RecordDelivery[];
		models: readonly RecordModel[];
		nudges: RecordNudges;
		glow: Record<string, RecordGlow>;
		glow_window: Some<{start: string; step_minutes: number}>;
		recorded_from: Some<Record<Capability, string>>;
		episodes: readonly RecordEpisode[];
	}
>;

/** The record's messages: its deliveries, else its delivery events, never both. */
export function messagesOf(record: CrewRecord): readonly RecordDelivery[] | undefined {
	if (record.deliveries) return record.deliveries;
	const messages = record.events
		.filter(({type}) => type === 'delivery')
		.map(({at, type: _, from = unassigned, to = unassigned, kind = unknown, ...rest}) => ({
			sent_at: at,
			sender: from,
			recipient: to,
			kind,
			...rest,
		}));
	return messages.length > 0 ? messages : undefined;
}

export function operatorsOf({nudges, agents}: CrewRecord): Set<string> {
	if (nudges?.operator) return new Set([nudges.operator]);
	return new Set(agents.filter(({family}) => family === 'human').map(({id}) => id));
}
