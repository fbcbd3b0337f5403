// A *claim* is one episode's say on how a stretch of an agent's time was spent.
import {getOrCreate, groupBy, partitionPoint} from '../../store/collections.ts';
import {day} from '../../text/duration.ts';
import type {RowId} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {TableName, WorkId} from '../../timeline/vocabulary.ts';
import {givenUpAfter} from '../../timeline/vocabulary.ts';
import type {Selection} from '../query/episode-index.ts';

/** Strongest first. Time that goes to `silence` or to `sub-agents` is counted nowhere. */
export const reasons = [
	'silence',
	'held',
	'stalled',
	'shared wait',
	'waiting',
	'sub-agents',
	'working',
	'awaiting',
] as const;

export type Reason = (typeof reasons)[number];

export type Claim = {
	readonly reason: Reason;
	readonly agent: string;
	readonly start: number;
	readonly end: number;
	readonly work: WorkId | undefined;
	readonly sprint: string | undefined;
	/** It is a run that counts in full even beside another of the same agent. */
	readonly isOwnRun: boolean;
};

/** The claims of each agent, by its local id. */
export function claimsIn(timeline: Timeline, selection: Selection): Map<string, Claim[]> {
	const {stalls, waits, cyber, pauses} = timeline.tables;
	const byAgent = new Map<string, Claim[]>();
	const rowsOf = (name: TableName): RowId[] => timeline.index(name).started(selection);
	const add = (name: TableName, row: RowId, reason: Reason, since?: number): void => {
		const claim = claimOf(timeline, name, row, selection.at, reason, since);
		if (claim) getOrCreate(byAgent, claim.agent, () => []).push(claim);
	};
	for (const row of rowsOf('runs')) add('runs', row, 'working');
	for (const row of rowsOf('pauses')) add('pauses', row, pauses.labelOf(row).kind ?? 'silence');
	for (const row of rowsOf('stalls'))
		add('stalls', row, 'stalled', stalls.note.get(row)?.quietSince);
	for (const row of rowsOf('cyber')) {
		if (cyber.labelOf(row).kind === 'hold') add('cyber', row, 'held');
	}
	for (const row of rowsOf('waits')) {
		const {askedAt, sharedWith} = waits.note.get(row) ?? {};
		// The session reports the same prompt, and one prompt counts once.
		const isShared = sharedWith !== undefined && selection.agents?.has(sharedWith) !== false;
		if (waits.labelOf(row).kind === 'waiting')
			add('waits', row, isShared ? 'shared wait' : 'waiting', askedAt);
	}
	addAwaiting(timeline, selection, byAgent);
	return byAgent;
}

/** `since` is for an episode that starts only some time after its cause. */
function claimOf(
	timeline: Timeline,
	name: TableName,
	row: RowId,
	at: number,
	reason: Reason,
	since: number | undefined,
): Claim | undefined {
	const table = timeline.tables[name];
	const {agent, kind, outcome} = table.labelOf(row);
	const [start, planned] = [since ?? table.start.get(row), table.end.get(row)];
	// What was given up after a silent day counts only up to its last line.
	const end = outcome === 'lost' && planned <= at ? planned - givenUpAfter : Math.min(planned, at);
	if (agent === undefined || end < start) return undefined;
	const [work, sprint] = [table.work.get(row), table.sprint.get(row)];
	const isOwnRun = name === 'runs' && kind !== 'assigned';
	return {reason, agent, start, end, work, sprint, isOwnRun};
}

/** A session awaits a prompt from the end of each turn, if the prompt comes within a day. */
function addAwaiting(
	timeline: Timeline,
	selection: Selection,
	byAgent: Map<string, Claim[]>,
): void {
	const {nudges, runs} = timeline.tables;
	const isSession = (agent: string): boolean =>
		timeline.agents.get(agent)?.profile.at(selection.at)?.program !== undefined &&
		timeline.agents.get(agent)?.profile.at(selection.at)?.parent === undefined;
	const sessions = new Set([...byAgent.keys()].filter(isSession));
	if (sessions.size === 0) return;
	const ofSessions = {...selection, agents: sessions};
	const prompts = groupBy(
		timeline.index('nudges').started(ofSessions),
		(row) => nudges.labelOf(row).agent,
	);
	for (const rows of prompts.values())
		rows.sort((a, b) => nudges.start.get(a) - nudges.start.get(b));
	for (const row of timeline.index('runs').started(ofSessions)) {
		const {agent = '', outcome} = runs.labelOf(row);
		const [start, rows = []] = [runs.end.get(row), prompts.get(agent)];
		const timeOf = (index: number): number => nudges.start.get(rows[index] as RowId);
		const next = partitionPoint(rows.length, (index) => timeOf(index) < start);
		if (outcome === 'lost' || next === rows.length || timeOf(next) - start >= day) continue;
		const rest = {work: undefined, sprint: runs.sprint.get(row), isOwnRun: false};
		byAgent.get(agent)?.push({reason: 'awaiting', agent, start, end: timeOf(next), ...rest});
	}
}
