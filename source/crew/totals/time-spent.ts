// Where the agents' time went. Every sum of time, on any output, starts from these spans.
//
// Episodes overlap: a stall lies inside a run, and so does a wait. Each makes a *claim* on its
// time, and each moment goes to the strongest claim, so that no second counts twice.

import {getOrCreate, groupBy} from '../../store/maps.ts';
import {compareText, partitionPoint} from '../../store/order.ts';
import {day} from '../../text/duration.ts';
import type {AgentHistory, ModelUse} from '../../timeline/agent-history.ts';
import {changesOf, emptySeries, valueAt} from '../../timeline/series.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';
import type {CrewQuery} from '../query/query.ts';
import {type Claim, claimsIn, type Reason, reasons} from './claims.ts';

/** `waiting` is for a person in mid-work, and `awaiting` is for the next prompt. */
export const timeUses = ['working', 'waiting', 'stalled', 'held', 'awaiting'] as const;

export type TimeUse = (typeof timeUses)[number];

/** What bars show. Awaiting a prompt is left out, since a night of it would dwarf a day's work. */
export const barUses = ['working', 'waiting', 'stalled', 'held'] as const;

/** Stands for this machine among the hosts. */
export const thisMachine = '(local)';

export type TimeSpan = {
	readonly use: TimeUse;
	readonly start: number;
	readonly end: number;
	readonly agent: string;
	readonly sprint: string | undefined;
	readonly model: string | undefined;
	readonly project: string;
	readonly host: string;
};

/** The spans inside the view. One agent's overlap only where it has several runs going at once. */
export function timeSpans(query: CrewQuery): TimeSpan[] {
	const {at, since, filter} = query.view;
	// A turn that ended up to a day before the window may await its prompt inside it. The sprint
	// filter comes last, so that a sprint has the same time alone as it has among the others.
	const wider = query.with({since: since - day, filter: {...filter, sprints: undefined}});
	const wanted = filter.sprints && new Set<string | undefined>(filter.sprints);
	const spans: TimeSpan[] = [];
	for (const [project, selection] of wider.selections) {
		const sprintIds = new Map<string, string>();
		for (const [localId, claims] of claimsIn(project, selection)) {
			const history = project.timeline.agents.get(localId);
			const modelAt = modelFinder(history, at);
			const [agent, name] = [project.agentId(localId), projectOf(project, localId)];
			const host = project.hostOf(localId) ?? thisMachine;
			for (const track of splitIntoTracks(claims)) {
				settle(track, ({reason: use, sprint: local}, from, until) => {
					const [start, end] = [Math.max(from, since), Math.min(until, at, project.knownUntil)];
					const sprint = local && getOrCreate(sprintIds, local, () => project.sprintId(local));
					if (start >= end || !isUse(use) || wanted?.has(sprint) === false) return;
					spans.push({use, start, end, agent, sprint, model: modelAt(end), project: name, host});
				});
			}
		}
	}
	return spans;
}

export function projectOf(project: ProjectTimeline, localAgent: string | undefined): string {
	return project.timeline.agents.get(localAgent ?? '')?.project ?? project.name;
}

const isUse = (reason: Reason): reason is TimeUse =>
	(timeUses as readonly string[]).includes(reason);

/** A log names the model with its first answer, which then also stands for the time before. */
function modelFinder(
	history: AgentHistory | undefined,
	at: number,
): (time: number) => string | undefined {
	const series = history?.model ?? emptySeries<ModelUse>();
	const first = changesOf(series).find(([time, use]) => time <= at && use)?.[1];
	return (time) => {
		const use = valueAt(series, time) ?? first;
		return use?.served ?? use?.requested;
	};
}

/**
 * A role such as `engineer` can have several runs going at once, and each counts in full. So runs
 * that overlap go on separate *tracks*, and every other claim goes on the track of its run.
 */
function splitIntoTracks(claims: Claim[]): Claim[][] {
	claims.sort(compareClaims);
	const tracks: Claim[][] = [[]];
	const busyUntil: number[] = [];
	const trackOf = new Map<Claim, number>();
	const others = claims.filter(({isOwnRun}) => !isOwnRun);
	const troubledWork = new Set(others.map(({work}) => work));
	for (const run of claims) {
		if (!run.isOwnRun) continue;
		const free = busyUntil.findIndex((time) => time <= run.start);
		const track = free < 0 ? busyUntil.length : free;
		busyUntil[track] = run.end;
		if (track === tracks.length) tracks.push([]);
		tracks[track]?.push(run);
		if (troubledWork.has(run.work)) trackOf.set(run, track);
	}
	const runsOn = groupBy(trackOf.keys(), ({work}) => work);
	for (const claim of others) {
		const run = runAround(claim, runsOn.get(claim.work) ?? []);
		tracks[(run && trackOf.get(run)) ?? 0]?.push(claim);
	}
	return tracks;
}

/** Ties are broken too, since a source and its export hold their rows in different orders. */
function compareClaims(a: Claim, b: Claim): number {
	return (
		a.start - b.start ||
		a.end - b.end ||
		compareText(`${a.sprint} ${a.work}`, `${b.sprint} ${b.work}`)
	);
}

/** The run that began last of those that had begun by the claim's start. */
function runAround({start}: Claim, runs: readonly Claim[]): Claim | undefined {
	return runs[partitionPoint(runs.length, (index) => (runs[index] as Claim).start <= start) - 1];
}

/** Gives each moment to the strongest claim on it, and among equals to the latest. */
function settle(track: Claim[], give: (claim: Claim, start: number, end: number) => void): void {
	track.sort((a, b) => a.start - b.start);
	const stacks = new Map<Reason, Claim[]>(reasons.map((reason) => [reason, []]));
	const strongestAt = (time: number): Claim | undefined => {
		for (const stack of stacks.values()) {
			while (stack.length > 0 && (stack.at(-1) as Claim).end <= time) stack.pop();
			if (stack.length > 0) return stack.at(-1);
		}
		return undefined;
	};
	for (const [index, claim] of track.entries()) {
		stacks.get(claim.reason)?.push(claim);
		const next = track[index + 1]?.start ?? Infinity;
		let time = claim.start;
		for (let top = strongestAt(time); top && time < next; top = strongestAt(time)) {
			const end = Math.min(top.end, next);
			give(top, time, end);
			time = end;
			if (time === next) break;
		}
	}
}
