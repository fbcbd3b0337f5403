import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/maps.ts';
import {lazy, memoized} from '../../store/memoized.ts';
import {least} from '../../store/numbers.ts';
import type {BlockLists} from '../../timeline/episode.ts';
import {byTable} from '../../timeline/episode.ts';
import {shortId} from '../../timeline/short-id.ts';
import type {SprintHistory, Timeline} from '../../timeline/timeline.ts';
import {newSprint} from '../../timeline/timeline-writer.ts';
import type {Capability, Checkout} from '../../timeline/vocabulary.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import {namedAgents} from './names.ts';
import type {PlacedSession} from './sessions.ts';
import {type Additions, inTimeOrder, mapEpisodes} from './sessions.ts';

/** One project's sessions as one timeline. Each of their lists is a block of it. */
export function projectTimelineOf(
	project: string,
	given: readonly PlacedSession[],
	additions: readonly Additions[],
	rules: Rules,
): Timeline {
	const sessions = withDistinctWork(given);
	const added = additions.flatMap((each) => each.get(project) ?? []);
	const blocks = byTable<BlockLists>((name) =>
		[
			// A session's own readings of its limits are among the additions, joined with the others'.
			...(name === 'limits' ? [] : sessions.map(({episodes}) => episodes[name])),
			...added.map((tables) => tables[name].list()),
		].filter(({length}) => length > 0),
	);
	const work = lazy(
		() => new Set(sessions.flatMap(({episodes}) => episodes.work.map(({subject}) => subject.work))),
	);
	const fromFirst = (what: Capability): number =>
		least([endOfTime, ...sessions.map(({recordedFrom}) => recordedFrom[what])]);
	return {
		scope: {project, format: 'sessions'},
		blocks,
		agents: namedAgents(sessions, rules),
		sprints: sprintsOf(sessions),
		recordedFrom: {
			sprints: startOfTime,
			stalls: startOfTime,
			findings: startOfTime,
			nudges: startOfTime,
			cyber: fromFirst('cyber'),
			tokens: sessions.every(({mayLackTokens}) => mayLackTokens)
				? fromFirst('tokens')
				: startOfTime,
		},
		hasWork: (id) => work().has(id),
		checkout: checkoutOf(sessions),
		synthetic: sessions.some(({isSynthetic}) => isSynthetic),
	};
}

function sprintsOf(sessions: readonly PlacedSession[]): Map<string, SprintHistory> {
	const sprints = new Map<string, SprintHistory>();
	for (const [[id, start]] of inTimeOrder(
		sessions,
		(session) => session.sprints,
		([, time]) => time,
	))
		getOrCreate(sprints, id, () => newSprint(start));
	return sprints;
}

function checkoutOf(sessions: readonly PlacedSession[]): Checkout | undefined {
	const inCheckout = sessions.filter(({isInCheckout}) => isInCheckout);
	const onDisk = inCheckout[0]?.place.checkout();
	return (
		onDisk && {...onDisk, remote: onDisk.remote ?? inCheckout.find(({remote}) => remote)?.remote}
	);
}

/** The ids of a session's work begin with a piece of its own id, which another's may share. */
function withDistinctWork(sessions: readonly PlacedSession[]): PlacedSession[] {
	const count = new Map<string, number>();
	return sessions.map((session) => {
		const piece = shortId(session.id);
		const before = count.get(piece) ?? 0;
		count.set(piece, before + 1);
		return before === 0 ? session : withWorkMarked(session, piece, '~'.repeat(before));
	});
}

const withWorkMarked = memoized((session: PlacedSession, piece: string, mark: string) =>
	mapEpisodes(session, (episode) => {
		const {work} = episode.subject;
		const isOwn = [`${piece}.`, `${piece}#`].some((start) => `${work}`.startsWith(start));
		return isOwn ? {...episode, subject: {...episode.subject, work: work + mark}} : episode;
	}),
);
