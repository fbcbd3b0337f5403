import {uniqueBy} from '../../store/maps.ts';
import {compareText} from '../../store/order.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {Fact} from '../query/fact.ts';
import type {CrewQuery} from '../query/query.ts';

/** The newest reading of one window of an account's allowance. */
export type UsageLimit = {
	/** The coding agent, by the name of its format. */
	readonly program: string;
	/** The folder of the account's files, such as ~/.codex. Set only if the program has several. */
	readonly root: string | undefined;
	/** Its length, such as `5h` or `7d`, after the limit's own name where an account has several. */
	readonly window: string;
	/** Missing where the source records only that a turn was refused. */
	readonly percent: number | undefined;
	/** A turn was refused, or all of the window is used. */
	readonly isReached: boolean;
	readonly resetsAt: number;
	readonly readAt: number;
};

/** Fullest first. They belong to the account, so no filter or window applies. */
export function listUsageLimits(query: CrewQuery): UsageLimit[] {
	const facts = query.with({filter: {}, since: startOfTime}).open('limits');
	const readings = facts.flatMap((fact) => limitOf(fact, facts));
	const fullness = ({percent}: UsageLimit): number => percent ?? 100;
	return uniqueBy(readings, ({program, window, root}) => `${program} ${window} ${root}`).sort(
		(a, b) =>
			fullness(b) - fullness(a) ||
			compareText(a.program, b.program) ||
			compareText(a.window, b.window) ||
			compareText(a.root ?? '', b.root ?? ''),
	);
}

function limitOf(
	{kind: window, start: readAt, note}: Fact<'limits'>,
	all: readonly Fact<'limits'>[],
): UsageLimit[] {
	const {program, percent, resetsAt} = note;
	if (window === undefined || program === undefined || resetsAt === undefined) return [];
	const isOtherAccount = (other: Fact<'limits'>): boolean =>
		other.note.program === program && other.note.root !== note.root;
	const root = all.some(isOtherAccount) ? note.root : undefined;
	return [{program, root, window, percent, isReached: (percent ?? 100) >= 100, resetsAt, readAt}];
}
