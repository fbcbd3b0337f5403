import {addTo, groupBy} from '../../store/maps.ts';
import {least, median, sum} from '../../store/numbers.ts';
import {compareText, partitionPoint} from '../../store/order.ts';
import {minute} from '../../text/duration.ts';
import type {NudgeSummary} from '../../timeline/vocabulary.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {Fact} from '../query/fact.ts';
import type {ProjectTimeline} from '../query/project-timeline.ts';
import type {CrewQuery} from '../query/query.ts';
import type {Agent} from './agent-states.ts';

export const resumeWithin = 10 * minute;

export type NudgeCounts = {
	readonly total: number;
	/** How many of them have a time; a record's summary may count more than it lists. */
	readonly timed: number;
	readonly byRecipient: ReadonlyMap<string, number>;
	readonly byKind: ReadonlyMap<string, number>;
	readonly interventions: number;
	readonly followUps: number;
	readonly last: Fact<'nudges'> | undefined;
};

export function countNudges(query: CrewQuery): NudgeCounts | undefined {
	const summaries = applicableSummaries(query);
	if (!query.records('nudges') && summaries.size === 0) return undefined;

	const byRecipient = new Map<string, number>();
	const byKind = new Map<string, number>();
	const byManner = new Map<string | undefined, number>();
	let total = 0;
	for (const [project, selection] of query.selections) {
		const summary = summaries.get(project);
		for (const {agent, kind, outcome, count} of project.index('nudges').tally(selection)) {
			addTo(byKind, kind ?? 'message', count);
			addTo(byManner, outcome, count);
			if (agent && !summary?.byRecipient) addTo(byRecipient, project.agentId(agent), count);
			if (!summary) total += count;
		}
		total += summary?.total ?? 0;
		for (const [agent, count] of summary?.byRecipient ?? []) {
			if (count > 0) addTo(byRecipient, project.agentId(agent), count);
		}
	}
	return {
		total,
		timed: sum(byKind.values()),
		byRecipient: largestFirst(byRecipient),
		byKind: largestFirst(byKind),
		interventions: byManner.get('intervention') ?? 0,
		followUps: byManner.get('follow-up') ?? 0,
		last: query.lastEnded('nudges', 1)[0],
	};
}

/** A record's nudge summary has no times or sprints, so it fits only a view of the whole record. */
function applicableSummaries(query: CrewQuery): Map<ProjectTimeline, NudgeSummary> {
	const summaries = new Map<ProjectTimeline, NudgeSummary>();
	for (const [project, {at, since, agents, sprints}] of query.selections) {
		const {nudgeSummary: summary, present} = project.timeline;
		if (!summary || present === undefined || at < present || sprints) continue;
		if (since > startOfTime && since > (query.crew.start ?? present)) continue;
		if (!agents) summaries.set(project, summary);
		else if (summary.byRecipient) {
			const byRecipient = new Map([...summary.byRecipient].filter(([id]) => agents.has(id)));
			summaries.set(project, {total: sum(byRecipient.values()), byRecipient});
		}
	}
	return summaries;
}

function largestFirst(counts: Map<string, number>): Map<string, number> {
	return new Map([...counts].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])));
}

/** The nudges that a stall got, and whether the agent resumed. */
export type StallResponse = {
	readonly stall: Fact<'stalls'>;
	/** The nudges sent while it lasted, and the one after an interrupt that ended it, oldest first. */
	readonly nudges: readonly Fact<'nudges'>[];
	/** When progress came again, if it has. */
	readonly resumedAt: number | undefined;
};

/** Pairs stalls with nudges. A nudge to a session also counts for its sub-agents. */
export function stallResponses(
	query: CrewQuery,
	stalls: readonly Fact<'stalls'>[],
	agents: readonly Agent[],
): StallResponse[] {
	const since = least(stalls.map((stall) => stall.start));
	const sent = groupBy(query.with({since, filter: {}}).all('nudges'), (nudge) => nudge.agent);
	const byId = new Map<string | undefined, Agent>(agents.map((agent) => [agent.id, agent]));
	return stalls.map((stall) => {
		// The loop also visits the parents that it adds. The set stops it if they form a circle.
		const recipients = new Set([stall.agent]);
		for (const agent of recipients) recipients.add(byId.get(agent)?.parent ?? agent);
		const sentBetween = (first: number, last: number): Fact<'nudges'>[] =>
			[...recipients]
				.flatMap((agent) => between(sent.get(agent) ?? [], first, last))
				.sort((a, b) => a.start - b.start);
		const {start, end = query.view.at, outcome} = stall;
		const nudges = sentBetween(start, end);
		// The usual way to unstick an agent is to interrupt it, and then to say what to do.
		const [next] = outcome === 'interrupted' ? sentBetween(end, end + resumeWithin) : [];
		if (!next) return {stall, nudges, resumedAt: outcome === 'resumed' ? end : undefined};
		return {
			stall,
			nudges: next.start > end ? [...nudges, next] : nudges,
			resumedAt: byId.get(next.agent)?.signAfter(next.start),
		};
	});
}

/** From the last nudge to the progress that followed, where there were both. */
export function timeToResume({nudges, resumedAt}: StallResponse): number | undefined {
	const last = nudges.at(-1);
	return last && resumedAt !== undefined ? resumedAt - last.start : undefined;
}

function between(nudges: readonly Fact<'nudges'>[], first: number, last: number): Fact<'nudges'>[] {
	const countWhile = (test: (time: number) => boolean): number =>
		partitionPoint(nudges.length, (index) => test(nudges[index]?.start as number));
	return nudges.slice(
		countWhile((time) => time < first),
		countWhile((time) => time <= last),
	);
}

type NudgeEffect = {
	readonly nudgedStalls: number;
	readonly resumed: number;
	/** From the start of a stall to its first nudge. */
	readonly medianDelay: number | undefined;
};

export function nudgeEffect(responses: readonly StallResponse[]): NudgeEffect {
	const delays = responses.flatMap(({stall, nudges: [first]}) =>
		first ? first.start - stall.start : [],
	);
	return {
		nudgedStalls: delays.length,
		resumed: responses.filter((each) => (timeToResume(each) ?? Infinity) <= resumeWithin).length,
		medianDelay: median(delays),
	};
}
