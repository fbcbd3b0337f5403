import {boundCost, type Cost, costOf} from '../../pricing/cost.ts';
import {addTokens, noTokens, type Tokens} from '../../pricing/tokens.ts';
import {addTo, groupBy} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import {compareText} from '../../store/order.ts';
import {minute} from '../../text/duration.ts';
import type {
	AgentHistory,
	ContextUse,
	ModelUse,
	Profile,
	StateWithoutLog,
} from '../../timeline/agent-history.ts';
import {panesAt} from '../../timeline/agent-history.ts';
import {countUpTo, lastUpTo, valueAt} from '../../timeline/series.ts';
import {endOfTime, givenUpAfter, type TableName} from '../../timeline/vocabulary.ts';
import type {Fact} from '../query/fact.ts';
import {ageCountsFrom} from '../query/fact.ts';
import type {CrewQuery} from '../query/query.ts';

/** Most urgent first. A finished turn that is still an alarm is put further up by `inOrderOfAlarms`. */
export const agentStates = [
	'held',
	'waiting',
	'stalled',
	'working',
	'your_turn',
	'unknown',
	'idle',
] as const;

export type AgentState = (typeof agentStates)[number];

export type BusyState = Exclude<AgentState, 'unknown' | 'idle'>;

export const isBusy = (state: AgentState): state is BusyState =>
	state !== 'unknown' && state !== 'idle';

/** The open episodes that put an agent in each state. It is in the first that applies. */
export const stateCauses: readonly (readonly [BusyState, TableName, kind?: string])[] = [
	['held', 'cyber', 'hold'],
	['stalled', 'stalls'],
	['waiting', 'waits', 'waiting'],
	['working', 'runs'],
	['your_turn', 'waits', 'your_turn'],
];

export type Agent = {
	readonly id: string;
	/** What to call it on screen. */
	readonly name: string;
	readonly project: string;
	/** The machine that it runs on, unless it is this one. */
	readonly host: string | undefined;
	/** Set while that machine is unreachable. What is said of the agent is as of this time. */
	readonly lostAt: number | undefined;
	readonly parent: string | undefined;
	/** The coding agent that runs it, by the name of its format. */
	readonly program: string | undefined;
	/** The tmux panes that may show it. A sub-agent with none of its own has its parent's. */
	readonly panes: readonly string[];
	readonly profile: Profile;
	readonly state: AgentState;
	/** Set where only its process is known. */
	readonly stateWithoutLog: StateWithoutLog | undefined;
	/** The episode that puts it in that state. */
	readonly cause: Fact | undefined;
	readonly doing: string | undefined;
	readonly model: ModelUse | undefined;
	readonly context: ContextUse | undefined;
	readonly running: readonly Fact<'runs'>[];
	/** Runs started so far, the running ones included. */
	readonly runs: number;
	/** Sub-agents at work that a record counts but does not name. */
	readonly children: number;
	readonly tokens: Tokens | undefined;
	/** Its own, without that of its sub-agents. Missing where its tokens are. */
	readonly cost: Cost | undefined;
	readonly lastSign: number | undefined;
	/** Its first sign of progress after `time`, if there has been one yet. */
	readonly signAfter: (time: number) => number | undefined;
	/** Up to `count` levels from 0 to 1, the newest last; missing where activity is not recorded. */
	readonly activity: (count: number) => (number | null)[] | undefined;
};

/** The agents in the view, by state, and in one state those that have been in it longest first. */
export function listAgents(query: CrewQuery): Agent[] {
	const {at, since, filter, isPast} = query.view;
	// An agent held on other work is still held, so its state ignores the sprint filter.
	const causes = causesIn(query.with({filter: {...filter, sprints: undefined}}));
	const running = groupBy(query.open('runs'), (run) => run.agent);
	const fanouts = groupBy(query.open('fanouts'), (fanout) => fanout.agent);
	const endedRuns = new Map<string | undefined, number>();
	for (const group of query.ended('runs')) addTo(endedRuns, group.agent, group.count);
	const usage = groupBy(query.ended('usage'), (group) => group.agent);
	const involved = lazy(() => involvedAgents(query));

	const agents: Agent[] = [];
	for (const [project, selection] of query.selections) {
		const lostAt = project.knownUntil <= at ? project.knownUntil : undefined;
		for (const [localId, history] of project.timeline.agents) {
			if (at < history.since || at >= history.until) continue;
			if (isPast && history.stateWithoutLog) continue;
			if (selection.agents && !selection.agents.has(localId)) continue;
			const id = project.agentId(localId);
			const lastSign = lastUpTo(history.signs, at);
			const present = history.isOnRoster || (lastSign ?? history.since) >= since;
			if ((filter.sprints || !present) && !involved().has(id)) continue;

			const profile = valueAt(history.profile, at) ?? {};
			const [state, cause] = causes.get(id) ?? [stateOf(history.stateWithoutLog), undefined];
			const runs = running.get(id) ?? [];
			const spent = usage.get(id);
			const isGivenUp = at - (lastSign ?? history.since) >= givenUpAfter;
			agents.push({
				id,
				name: profile.label ?? id,
				project: history.project ?? project.name,
				host: project.hostOf(localId),
				lostAt,
				parent: profile.parent && project.agentId(profile.parent),
				program: profile.program,
				panes: panesAt(project.timeline.agents, localId, at),
				profile,
				state,
				stateWithoutLog: history.stateWithoutLog,
				cause,
				doing: runs.length === 0 && isGivenUp ? undefined : valueAt(history.doing, at),
				model: valueAt(history.model, at),
				context: valueAt(history.context, at),
				running: runs,
				runs: runs.length + (endedRuns.get(id) ?? 0),
				children: (fanouts.get(id) ?? []).reduce((n, {note}) => n + (note.children ?? 1), 0),
				cost: spent && boundCost(costOf(spent), query.crew),
				tokens: spent?.reduce((n, {tokens}) => addTokens(n, tokens ?? noTokens), noTokens),
				lastSign,
				signAfter: (time) =>
					time < (lastSign ?? time) ? history.signs[countUpTo(history.signs, time)] : undefined,
				activity: (count) => activityOf(history, at, count),
			});
		}
	}
	const urgency = (agent: Agent): number => agentStates.indexOf(agent.state);
	// Working agents keep the order of their names, or their rows would change places at each turn.
	const needBegan = ({state, cause}: Agent): number =>
		cause && state !== 'working' ? ageCountsFrom(cause) : endOfTime;
	return agents.sort(
		(a, b) =>
			urgency(a) - urgency(b) ||
			needBegan(a) - needBegan(b) ||
			compareText(a.name, b.name) ||
			compareText(a.id, b.id),
	);
}

function causesIn(query: CrewQuery): Map<string | undefined, [AgentState, Fact]> {
	const causes = new Map<string | undefined, [AgentState, Fact]>();
	for (const [state, table, kind] of stateCauses) {
		for (const fact of query.open(table)) {
			if ((!kind || fact.kind === kind) && !causes.has(fact.agent))
				causes.set(fact.agent, [state, fact]);
		}
	}
	return causes;
}

/** The agents that have any episode in the view. */
function involvedAgents(query: CrewQuery): Set<string | undefined> {
	const tables: TableName[] = ['runs', 'work', 'stalls', 'findings', 'cyber', 'waits', 'nudges'];
	const subjects = tables.flatMap((table) => [...query.open(table), ...query.ended(table)]);
	return new Set(subjects.flatMap(({agent, peer}) => [agent, peer]));
}

const activityStep = 2 * minute;

function activityOf(
	history: AgentHistory,
	at: number,
	count: number,
): (number | null)[] | undefined {
	const {glow, signs} = history;
	if (glow) {
		// Leave out the current step: in a replay, its level includes activity from the future.
		const complete = Math.floor((at - glow.start) / glow.step);
		return Array.from({length: count}, (_, index) => glow.levels[complete - count + index] ?? null);
	}
	if (!history.logsSteps) return undefined;
	const first = (Math.floor(at / activityStep) - count + 1) * activityStep;
	const signsBefore = (step: number): number =>
		countUpTo(signs, Math.min(at, first + step * activityStep - 1));
	const counts = Array.from(
		{length: count},
		(_, step) => signsBefore(step + 1) - signsBefore(step),
	);
	const busiest = Math.max(8, ...counts);
	return counts.map((signCount) => (signCount === 0 ? null : signCount / busiest));
}

export function descendantsOf(agent: Agent, agents: readonly Agent[]): Agent[] {
	const childrenOf = groupBy(agents, ({parent}) => parent);
	// A set, because a record may name agents as each other's parents.
	const family = new Set([agent]);
	for (const {id} of family) for (const child of childrenOf.get(id) ?? []) family.add(child);
	return [...family].slice(1);
}

const stateOf = (told: StateWithoutLog | undefined): AgentState =>
	told === 'permission' || told === 'question' ? 'waiting' : (told ?? 'idle');

/** The agents with no log that may need the person, although they raise no alarm. */
export function countWithoutLog(agents: readonly Agent[]): {waiting: number; unknown: number} {
	const count = (wanted: AgentState): number =>
		agents.filter(({state, stateWithoutLog}) => stateWithoutLog && state === wanted).length;
	return {waiting: count('waiting'), unknown: count('unknown')};
}
