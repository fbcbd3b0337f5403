// Each session is tracked alone. What needs several of them, or the person's settings, is a *pass*
// over their timelines. A pass returns the very timeline that it was given if it has nothing to
// change, and remembers its work on each, so that a new line redoes little more than its session.

import type {Pricer} from '../../pricing/pricer.ts';
import type {FindingKind, Rules} from '../../sentinel/rules.ts';
import {isRuleOn} from '../../sentinel/rules.ts';
import {groupBy} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {compareText} from '../../store/order.ts';
import type {Episode} from '../../timeline/episode.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {SourceFile} from '../../timeline/vocabulary.ts';
import {findAccountLimits} from './account-limits.ts';
import {findSessionOverspending, withDayOverspending} from './budgets.ts';
import {findCollisions} from './collisions.ts';
import {withoutForkCopies} from './forks.ts';
import {frozenAt} from './frozen.ts';
import {joinHostedRuns} from './hosted-runs.ts';
import {withPlansHandedOver} from './plans.ts';
import {pricedUsage, withHarnessPrices} from './prices.ts';
import {projectTimelineOf} from './project-sessions.ts';
import {withoutSecondRoutes} from './routes.ts';
import type {MachineTimelines, Place, PlacedSession} from './sessions.ts';
import {withoutSleeps} from './sleeps.ts';
import {stallsOf} from './stalls.ts';
import {withoutTelemetryCopies} from './telemetry-copies.ts';

/** One machine's sessions, without what forks and telemetry repeat. That takes a look at its own disk. */
export function distinctSessions(
	tracked: readonly SessionTimeline[],
	createdAt: (file: SourceFile) => number | undefined,
): SessionTimeline[] {
	const inOrder = tracked.toSorted((a, b) => compareText(a.id, b.id));
	return withoutForkCopies(withoutTelemetryCopies(inOrder), createdAt);
}

/** For each machine, one timeline for each project's sessions, and one for each harness. */
export function joinTimelines(
	machines: readonly MachineTimelines[],
	rules: Rules,
	pricer: Pricer,
): Timeline[] {
	const timelines = withoutSecondRoutes(machines).flatMap((machine) =>
		joinMachine(machine, rules, pricer),
	);
	return withDayOverspending(rules, timelines);
}

/** Files, accounts and sleeps belong to one machine, so these passes take each machine by itself. */
const joinMachine = memoized(
	(machine: MachineTimelines, rules: Rules, pricer: Pricer): Timeline[] => {
		const {host, harnesses, placeOf, sleeps, isLocal} = machine;
		const sessions = withPlansHandedOver(
			machine.sessions.map((session) => finishAlone(session, placeOf(session), rules, pricer)),
		);
		const additions = [
			findCollisions(rules, ...sessions.filter(({edits}) => edits.length > 0)),
			findAccountLimits(rules, ...sessions.filter(({episodes}) => episodes.limits.length > 0)),
			findSessionOverspending(rules, sessions),
		];
		const priced = harnesses.map((harness) => withHarnessPrices(harness, pricer));
		const joined = joinHostedRuns(sessions, priced);
		const projects = [...groupBy(joined.sessions, ({place}) => place.project)]
			.sort(([a], [b]) => compareText(a, b))
			.map(([project, own]) => projectTimelineOf(project, own, additions, rules));
		const awake = withoutSleeps([...projects, ...joined.harnesses], sleeps, isLocal);
		if (!host) return awake;
		return awake.map((timeline) => ({
			...(host.lostAt === undefined ? timeline : frozenAt(host.lostAt, timeline)),
			host,
		}));
	},
);

/** The passes that need only the settings, and no other session. */
const finishAlone = memoized(
	(session: SessionTimeline, place: Place, rules: Rules, pricer: Pricer): PlacedSession => {
		const {episodes, bills, agents, telemetry} = session;
		const host = telemetry?.host;
		return {
			...session,
			place,
			agents: host ? agents.map(([id, history]) => [id, {...history, host}]) : agents,
			episodes: {
				...episodes,
				stalls: stallsOf(session, place, rules),
				usage: pricedUsage(episodes.usage, pricer, ...bills),
				// The history may have findings from before their rule was turned off.
				findings: episodes.findings.filter(({kind}) => isRuleOn(rules, kind as FindingKind)),
				work: rules.withoutTitles ? episodes.work.map(untitled) : episodes.work,
			},
		};
	},
);

const untitled = (work: Episode<'work'>): Episode<'work'> => ({
	...work,
	note: {...work.note, title: undefined},
});
