import type {Cost} from '../../pricing/cost.ts';
import type {Tokens} from '../../pricing/tokens.ts';
import {watchHeap} from '../../system/heap.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {
	FindingNote,
	Kinds,
	Notes,
	Origin,
	Outcomes,
	Provenance,
	TableName,
	WaitNote,
} from '../../timeline/vocabulary.ts';
import type {ProjectTimeline} from './project-timeline.ts';

/** An episode as it was known at one time, with crew-wide ids in place of its timeline's. */
export type Fact<Name extends TableName = TableName> = Name extends TableName
	? {
			readonly table: Name;
			/** Identifies the episode. It is stable across restarts, whatever other logs are read. */
			readonly key: string;
			readonly agent: string | undefined;
			/** The machine that it happened on, unless it is this one. */
			readonly host: string | undefined;
			/** The same, but only if that host sent it, and not if telemetry or an export names it. */
			readonly sentBy: string | undefined;
			readonly peer: string | undefined;
			readonly work: string | undefined;
			readonly sprint: string | undefined;
			readonly kind: Kinds[Name] | undefined;
			readonly start: number;
			/** When this version of it became known, which may be after its start. */
			readonly knownFrom: number;
			/** Missing while the episode is open, as is its outcome. */
			readonly end: number | undefined;
			readonly outcome: Outcomes[Name] | undefined;
			readonly provenance: Provenance;
			readonly origin: Origin;
			readonly note: Notes[Name];
			readonly tokens: Tokens | undefined;
			readonly cost: Cost | undefined;
		}
	: never;

export function factOf<Name extends TableName>(
	project: ProjectTimeline,
	table: Name,
	episode: Episode<Name>,
	at: number,
): Fact<Name> {
	watchHeap();
	const {scope, host, synthetic} = project.timeline;
	const {subject, file, line, from, start, end, kind, outcome, note, tokens, cost} = episode;
	const agent = subject.agent && project.agentId(subject.agent);
	const work = subject.work === undefined ? undefined : project.workId(subject.work);
	const ended = end <= at;
	// Work keeps its key when it passes to another agent.
	const identity = table === 'work' ? subject.work : `${subject.agent} ${subject.work} ${kind}`;
	// One row may pass two limits, and each is a finding of its own.
	const limit = (note as FindingNote | undefined)?.limitName;
	// A host's own time goes into the key, since each connection measures its clock a little differently.
	const when = start - (host?.clockOffset ?? 0);
	return {
		table,
		key: `${table} ${identity}${limit ? ` ${limit}` : ''} ${when} ${scope.format} ${scope.project}`,
		agent,
		host: project.hostOf(subject.agent),
		sentBy: host?.name,
		peer: subject.peer && project.agentId(subject.peer),
		work,
		sprint: subject.sprint && project.sprintId(subject.sprint),
		kind,
		start,
		knownFrom: from,
		end: ended ? end : undefined,
		outcome: ended ? outcome : undefined,
		provenance: note?.provenance ?? (synthetic ? 'synthetic' : 'recorded'),
		origin: {file, line},
		note: table === 'waits' ? waitNoteOf(project, note as WaitNote | undefined) : (note ?? {}),
		tokens,
		cost,
	} as Fact<Name>;
}

function waitNoteOf(project: ProjectTimeline, note: WaitNote = {}): WaitNote {
	return note.sharedWith ? {...note, sharedWith: project.agentId(note.sharedWith)} : note;
}

/** A wait counts from when the agent asked, though a guessed one starts only once its call is overdue. */
export function countedFrom(fact: Fact): number {
	return (fact.table === 'waits' ? fact.note.askedAt : undefined) ?? fact.start;
}

/** How long the episode had lasted by `at`. */
export function lengthOf(fact: Fact, at: number): number {
	return (fact.end ?? at) - countedFrom(fact);
}

/** When progress stopped. A derived stall starts later, once its limit has passed. */
export function silentSince(stall: Fact<'stalls'>): number {
	return stall.note.quietSince ?? stall.start;
}

/** The age that is shown for an episode. For a stall that is its whole silence. */
export const ageOf = (fact: Fact, at: number): number =>
	fact.table === 'stalls' ? silenceOf(fact, at) : lengthOf(fact, at);

/** When that age begins. */
export const ageCountsFrom = (fact: Fact): number =>
	fact.table === 'stalls' ? silentSince(fact) : countedFrom(fact);

export function silenceOf(stall: Fact<'stalls'>, at: number): number {
	return (stall.end ?? at) - silentSince(stall) - (stall.note.slept ?? 0);
}

export const isCritical = (fact: Fact): boolean =>
	fact.table === 'findings' && fact.note.severity === 'critical';
