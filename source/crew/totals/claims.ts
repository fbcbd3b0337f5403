// A *claim* is one episode's say on how a stretch of an agent's time was spent.

import {getOrCreate, groupBy} from '../../store/maps.ts';
import {partitionPoint} from '../../store/order.ts';
import {day} from '../../text/duration.ts';
import {profileAt} from '../../timeline/agent-history.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {Selection} from '../../timeline/episode-index.ts';
import type {TableName, WorkId} from '../../timeline/vocabulary.ts';
import {givenUpAfter} from '../../timeline/vocabulary.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';

/** Strongest first. Time that goes to a pause, such as `silence`, is counted nowhere. */
export const reasons = [
	'silence',
	'asleep',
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
export function claimsIn(project: ProjectTimeline, selection: Selection): Map<string, Claim[]> {
	const byAgent = new Map<string, Claim[]>();
	const started = <Name extends TableName>(name: Name) => project.index(name).started(selection);
	const add = (episode: Episode, reason: Reason, since = episode.start): void => {
		const claim = claimOf(episode, selection.at, reason, since);
		if (claim) getOrCreate(byAgent, claim.agent, () => []).push(claim);
	};

	for (const run of started('runs')) add(run, 'working');
	for (const pause of started('pauses')) add(pause, pause.kind ?? 'silence');
	for (const stall of started('stalls')) add(stall, 'stalled', stall.note?.quietSince);
	for (const event of started('cyber')) if (event.kind === 'hold') add(event, 'held');
	for (const wait of started('waits')) {
		const {askedAt, sharedWith} = wait.note ?? {};
		// The session reports the same prompt, and one prompt counts once.
		const isShared = sharedWith !== undefined && selection.agents?.has(sharedWith) !== false;
		if (wait.kind === 'waiting') add(wait, isShared ? 'shared wait' : 'waiting', askedAt);
	}
	addAwaiting(project, selection, byAgent);
	return byAgent;
}

/** `start` is earlier than the episode's own where that starts only some time after its cause. */
function claimOf(episode: Episode, at: number, reason: Reason, start: number): Claim | undefined {
	const {subject, kind, outcome, end: planned} = episode;
	const {agent, work, sprint} = subject;
	// What was given up after a silent day counts only up to its last line.
	const end = outcome === 'lost' && planned <= at ? planned - givenUpAfter : Math.min(planned, at);
	if (agent === undefined || end < start) return undefined;
	const isOwnRun = reason === 'working' && kind !== 'assigned';
	return {reason, agent, start, end, work, sprint, isOwnRun};
}

/** A session awaits a prompt from the end of each turn, if the prompt comes within a day. */
function addAwaiting(
	project: ProjectTimeline,
	selection: Selection,
	byAgent: Map<string, Claim[]>,
): void {
	const isSession = (agent: string): boolean => {
		const {program, parent} = profileAt(project.timeline.agents.get(agent), selection.at);
		return program !== undefined && parent === undefined;
	};
	const sessions = new Set([...byAgent.keys()].filter(isSession));
	if (sessions.size === 0) return;
	const ofSessions = {...selection, agents: sessions};
	const nudges = [...project.index('nudges').started(ofSessions)].sort((a, b) => a.start - b.start);
	const prompts = groupBy(nudges, ({subject}) => subject.agent);

	for (const {subject, end: start, outcome} of project.index('runs').started(ofSessions)) {
		const {agent = '', sprint} = subject;
		const own = prompts.get(agent) ?? [];
		const end =
			own[partitionPoint(own.length, (index) => (own[index] as Episode).start < start)]?.start;
		if (outcome === 'lost' || end === undefined || end - start >= day) continue;
		byAgent
			.get(agent)
			?.push({reason: 'awaiting', agent, start, end, work: undefined, sprint, isOwnRun: false});
	}
}
