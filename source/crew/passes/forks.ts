// A fork's transcript begins with a copy of the session that it came from, ids and all. The copy
// counts only if that session is not among those read. Copies are told by their *steps*: the
// prompts and the model calls.

import {greatestTokens, noTokens} from '../../pricing/tokens.ts';
import type {Digest} from '../../store/digest.ts';
import {addTo, groupBy} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {minute} from '../../text/duration.ts';
import type {Episode} from '../../timeline/episode.ts';
import {shownUntil} from '../../timeline/episode.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {restartStall} from '../../timeline/stalls.ts';
import {stepsOf} from '../../timeline/steps.ts';
import type {SourceFile, TableName} from '../../timeline/vocabulary.ts';
import {commission, endOfTime} from '../../timeline/vocabulary.ts';
import {mapEpisodes, withoutAgents} from './sessions.ts';

type CreatedAt = (file: SourceFile) => number | undefined;

/** A session that has done nothing but copy another is left out. */
export function withoutForkCopies(
	sessions: readonly SessionTimeline[],
	createdAt: CreatedAt,
): SessionTimeline[] {
	const separated = new Map<SessionTimeline, SessionTimeline | undefined>();
	for (const family of familiesOf(sessions)) {
		const [first, ...others] = family as [SessionTimeline, ...SessionTimeline[]];
		for (const [session, own] of separate(first, createdAt, ...others)) separated.set(session, own);
	}
	return sessions.flatMap((session) =>
		separated.has(session) ? (separated.get(session) ?? []) : session,
	);
}

const idsOf = (session: SessionTimeline): readonly Digest[] => stepsOf(session).ids;

/** Two sessions are of one family if the first step of one is among the steps of the other. */
export function familiesOf(sessions: readonly SessionTimeline[]): Set<SessionTimeline[]> {
	const beginners = groupBy(sessions, (session) => idsOf(session)[0]);
	const families = new Map<SessionTimeline, SessionTimeline[]>();
	for (const session of sessions) {
		for (const id of idsOf(session)) {
			for (const other of beginners.get(id) ?? []) {
				if (other === session || families.get(session)?.includes(other)) continue;
				const family = [session, other].flatMap((each) => families.get(each) ?? each);
				for (const member of family) families.set(member, family);
			}
		}
	}
	return new Set(families.values());
}

/** Each member with what is its own. */
const separate = memoized(
	(first: SessionTimeline, createdAt: CreatedAt, ...others: SessionTimeline[]) => {
		const family = [first, ...others];
		const calls = groupBy(
			family.flatMap(({episodes}) => episodes.usage),
			({note}) => note?.id || undefined,
		);
		const taken = new Set<Digest | undefined>();
		const own = new Map<SessionTimeline, SessionTimeline | undefined>();
		for (const session of originalsFirst(family, createdAt)) {
			const firstOwn = idsOf(session).findIndex((id) => !taken.has(id));
			const rest = firstOwn === 0 ? session : startingAtStep(session, firstOwn);
			const count = (episode: Episode, table: TableName): Episode | undefined => {
				const id = episode.note?.id;
				if (id && taken.has(id)) return undefined;
				return id && table === 'usage' ? withGreatestCounts(episode, calls.get(id)) : episode;
			};
			own.set(session, rest && mapEpisodes(rest, count));
			for (const id of idsOf(session)) taken.add(id);
		}
		return own;
	},
);

/**
 * No line says which is the fork. An original began no later, and its file was made as it began.
 * Failing that, it is the one that went on first from what they share, or has not gone on at all.
 * Of two that have no step to themselves, the shorter is the one that was copied.
 */
function originalsFirst(family: SessionTimeline[], createdAt: CreatedAt): SessionTimeline[] {
	const holders = new Map<Digest | undefined, number>();
	for (const id of family.flatMap((session) => [...new Set(idsOf(session))])) addTo(holders, id);
	const ranks = family.map((session) => {
		const {ids, times} = stepsOf(session);
		const began = times[0] ?? 0;
		const made = session.kept?.fileCreatedAt ?? createdAt(session.file) ?? endOfTime;
		const wentOn = times[ids.findIndex((id) => holders.get(id) === 1)] ?? 0;
		const madeAtStart = Math.abs(made - began) < minute ? made : endOfTime;
		return {session, began, made: madeAtStart, wentOn, steps: ids.length};
	});
	return ranks
		.sort(
			(a, b) => a.began - b.began || a.made - b.made || a.wentOn - b.wentOn || a.steps - b.steps,
		)
		.map(({session}) => session);
}

/** A copy may have been made before the response was complete, or with its counts set to zero. */
function withGreatestCounts(call: Episode, copies: readonly Episode[] = []): Episode {
	if (call.until < endOfTime) return call;
	return {...call, tokens: copies.map(({tokens}) => tokens ?? noTokens).reduce(greatestTokens)};
}

/** The session from its first step of its own. If that is a prompt, it commissions the fork. */
function startingAtStep(session: SessionTimeline, step: number): SessionTimeline | undefined {
	const {ids, times} = stepsOf(session);
	const start = times[step];
	if (start === undefined) return undefined;
	const isOver = ([, {signs}]: SessionTimeline['agents'][number]): boolean =>
		(signs.at(-1) ?? start) < start;
	const copied = session.agents.filter(isOver).map(([id]) => id);
	const own = withoutAgents(
		session,
		copied.filter((id) => id !== session.id),
	);
	const cut = mapEpisodes(own, (episode, table) => partFrom(start, episode, table));
	const {nudges, deliveries} = cut.episodes;
	const prompt = nudges.find(({note}) => note?.id === ids[step]);
	const subject = {peer: session.id, sprint: prompt?.subject.sprint};
	const commissions = prompt ? [{...prompt, subject, kind: commission, outcome: undefined}] : [];
	return {
		...cut,
		episodes: {
			...cut.episodes,
			nudges: nudges.filter((nudge) => nudge !== prompt),
			deliveries: [...commissions, ...deliveries],
		},
		agents: cut.agents.map(([id, history]) => [
			id,
			{
				...history,
				since: Math.max(history.since, start),
				signs: history.signs.filter((sign) => sign >= start),
			},
		]),
		edits: cut.edits.filter(({at}) => at >= start),
		bills: cut.bills.filter(({at}) => at >= start),
	};
}

/** What the copy left open stays the original's, but for a run that the fork carries on. */
function partFrom(start: number, episode: Episode, table: TableName): Episode | undefined {
	const quietSince =
		table === 'stalls' ? (episode as Episode<'stalls'>).note?.quietSince : undefined;
	if ((quietSince ?? episode.start) >= start) return episode;
	if (shownUntil(episode) <= start) return undefined;
	if (table === 'stalls') return restartStall(episode as Episode<'stalls'>, start, 0);
	const isCarriedOn = table === 'runs' || episode.from >= start;
	return isCarriedOn ? {...episode, start, from: Math.max(start, episode.from)} : undefined;
}
