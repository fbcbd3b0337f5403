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
import type {Sleep, SourceFile} from '../../timeline/vocabulary.ts';
import {findAccountLimits} from './account-limits.ts';
import {findSessionOverspending, withDayOverspending} from './budgets.ts';
import {findCollisions} from './collisions.ts';
import {withoutForkCopies} from './forks.ts';
import {joinHostedRuns} from './hosted-runs.ts';
import {withPlansHandedOver} from './plans.ts';
import {pricedUsage, withHarnessPrices} from './prices.ts';
import {projectTimelineOf} from './project-sessions.ts';
import type {Place, PlacedSession} from './sessions.ts';
import {withoutSleeps} from './sleeps.ts';
import {stallsOf} from './stalls.ts';
import {withoutTelemetryCopies} from './telemetry-copies.ts';

export type JoinContext = {
	readonly rules: Rules;
	readonly pricer: Pricer;
	/** It is the same object each time for one folder. */
	placeOf(session: SessionTimeline): Place;
	createdAt(file: SourceFile): number | undefined;
	/** Oldest first. */
	readonly sleeps: readonly Sleep[];
	/** Whether the project's logs were written on this machine, as far as can be told. */
	isLocal(project: string): boolean;
};

/** One timeline for each project's sessions, and one for each harness. */
export function joinTimelines(
	tracked: readonly SessionTimeline[],
	harnesses: readonly Timeline[],
	{rules, pricer, placeOf, createdAt, sleeps, isLocal}: JoinContext,
): Timeline[] {
	const inOrder = tracked.toSorted((a, b) => compareText(a.id, b.id));
	const distinct = withoutForkCopies(withoutTelemetryCopies(inOrder), createdAt);
	const sessions = withPlansHandedOver(
		distinct.map((session) => finishAlone(session, placeOf(session), rules, pricer)),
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
	return withDayOverspending(rules, awake);
}

/** The passes that need only the settings, and no other session. */
const finishAlone = memoized(
	(session: SessionTimeline, place: Place, rules: Rules, pricer: Pricer): PlacedSession => {
		const {episodes, bills} = session;
		return {
			...session,
			place,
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
