// Some programs delete their transcripts. For the time before that, only what crew-top read in time is
// on record, so the history notes which times its searches have covered.

import {joinOverlapping} from '../store/intervals.ts';
import {groupBy} from '../store/maps.ts';
import {hour} from '../text/duration.ts';

/** Each of the program's sessions that ended in this time was read. No project means every project. */
export type Coverage = {
	readonly program: string;
	readonly project?: string | undefined;
	readonly start: number;
	readonly end: number;
};

/** A command that runs every few seconds notes its search only this often. */
const precision = hour;

export function mergeCoverage(all: readonly Coverage[]): Coverage[] {
	const inOrder = all.toSorted((a, b) => a.start - b.start);
	const groups = groupBy(inOrder, ({program, project}) => `${program} ${project}`);
	return [...groups.values()].flatMap((own) => joinOverlapping(own, precision));
}

/** Those that are about this program and this project. */
const coverageOf = (all: readonly Coverage[], {program, project}: Coverage): Coverage[] =>
	all.filter((each) => each.program === program && (each.project ?? project) === project);

export function isCovered(all: readonly Coverage[], search: Coverage): boolean {
	const {start, end} = search;
	return coverageOf(all, search).some(
		(each) => each.start <= start + precision && end <= each.end + precision,
	);
}

/** How far back before this search the earlier ones reach with no gap. */
export function coveredFrom(all: readonly Coverage[], search: Coverage): number {
	const inOrder = [search, ...coverageOf(all, search)].sort((a, b) => a.start - b.start);
	return joinOverlapping(inOrder, precision).at(-1)?.start ?? search.start;
}
