// Which times a search has covered, for the programs that delete their transcripts.

import type {Coverage} from '../../history/coverage.ts';
import type {Format} from '../../parsing/format.ts';
import {least} from '../../store/numbers.ts';
import {latestProfile} from '../../timeline/agent-history.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import type {Discovery} from '../finding/discovery.ts';
import {disk} from '../finding/disk.ts';

/** One for each such program and each project that was sought. `sessions` are those that it has read. */
export function coverageOfSearch(
	{projectsSought, since}: Discovery,
	formats: readonly Format[],
	sessions: readonly SessionTimeline[],
): Coverage[] {
	const projects = projectsSought.map((trees) => trees?.[0] && disk.repositoryOf(trees[0]));
	return formats.flatMap(({name: program, program: declaration}) => {
		if (!declaration?.deletesAfter) return [];
		const start = Math.max(since, undeletedFrom(program, declaration.deletesAfter, sessions));
		return projects.map((project) => ({program, project, start, end: Date.now()}));
	});
}

/** A program deletes its oldest transcripts first, and may be set to keep them for longer. */
function undeletedFrom(
	program: string,
	deletesAfter: number,
	sessions: readonly SessionTimeline[],
): number {
	const own = sessions.filter((session) => programOf(session) === program);
	return Math.min(Date.now() - deletesAfter, least(own.map(({lastLineAt}) => lastLineAt)));
}

const programOf = ({agents: [first]}: SessionTimeline): string | undefined =>
	first && latestProfile(first[1]).program;
