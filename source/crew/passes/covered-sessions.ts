// A harness that runs inside a coding agent also logs things of the session itself. Where that
// session's transcript is read, its notices go to the session's own agent, and its total is dropped.

import {groupBy} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {summaryOf} from '../../timeline/block-summary.ts';
import type {Block, Episode} from '../../timeline/episode.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {TableName} from '../../timeline/vocabulary.ts';
import type {PlacedSession} from './sessions.ts';

type Covered = {
	readonly rest: Timeline;
	addTo(session: PlacedSession): PlacedSession;
};

export function takeCovered(harness: Timeline, sessions: readonly PlacedSession[]): Covered {
	const byId = new Map(sessions.flatMap((session) => session.ids.map((id) => [id, session.id])));
	const ownerOf = ({subject}: Episode): string | undefined => byId.get(subject.session ?? '');
	const taken = <Name extends TableName>(table: Name): Episode<Name>[] =>
		harness.blocks[table].flatMap((block) => ofSessions(block) as Episode<Name>[]).filter(ownerOf);
	const without = <Name extends TableName>(table: Name): Block<Name>[] =>
		harness.blocks[table].map((block) =>
			ofSessions(block).some(ownerOf) ? [...block].filter((each) => !ownerOf(each)) : block,
		);
	const [marks, findings] = [taken('marks'), taken('findings')];
	const blocks = {
		...harness.blocks,
		marks: without('marks'),
		findings: without('findings'),
		usage: without('usage'),
	};

	// The harness's name for a session is listed only while something is left under that name.
	const agents = new Map(harness.agents);
	const isNamed = (agent: string): boolean =>
		[...blocks.marks, ...blocks.findings, ...blocks.runs].some((block) =>
			summaryOf(block)
				.tallies()
				.some((tally) => tally.agent === agent),
		);
	for (const agent of new Set([...marks, ...findings].map(({subject}) => subject.agent ?? '')))
		if (!isNamed(agent)) agents.delete(agent);

	const [marksOf, findingsOf] = [groupBy(marks, ownerOf), groupBy(findings, ownerOf)];
	return {
		rest: {...harness, blocks, agents},
		addTo(session) {
			const {id, episodes, sprints} = session;
			if (!marksOf.has(id) && !findingsOf.has(id)) return session;
			const own = <Each extends Episode>(list: readonly Each[] = []): Each[] =>
				list.map((each) => {
					const sprint = sprints.findLast(([, start]) => start <= each.start)?.[0];
					return {...each, subject: {agent: id, sprint}};
				});
			return {
				...session,
				episodes: {
					...episodes,
					marks: [...episodes.marks, ...own(marksOf.get(id))],
					findings: [...episodes.findings, ...own(findingsOf.get(id))],
				},
			};
		},
	};
}

const ofSessions = memoized((block: Block) => [...block].filter(({subject}) => subject.session));
