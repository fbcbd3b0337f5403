// A rewind or an undo cuts model calls out of a log, but they were paid for.

import {withBills} from '../crew/passes/bills.ts';
import type {Digest} from '../store/digest.ts';
import {groupBy} from '../store/maps.ts';
import {lazy} from '../store/memoized.ts';
import {greatest} from '../store/numbers.ts';
import type {Episode} from '../timeline/episode.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import {endOfTime} from '../timeline/vocabulary.ts';

type Call = Episode<'usage'>;

/** Returns `later` itself if it lacks no call and no bill. */
export function withLostMoney<Later extends SessionTimeline>(
	later: Later,
	earlier: SessionTimeline,
): Later {
	const calls = lostCalls(later.episodes.usage, earlier.episodes.usage);
	const billed = new Set(later.bills.map(({at}) => at));
	const bills = earlier.bills.filter(({at}) => !billed.has(at));
	if (calls.length + bills.length === 0) return later;
	// A program works its next total out afresh from what is left in its log. That total has nothing
	// for the lost calls, and has the others that a lost total was for.
	const isTotalledAfter = (time: number): boolean =>
		later.bills.some(({at}) => at > time) ||
		later.episodes.usage.some((call) => isTotal(call) && call.start > time);
	const shares = lazy(() => sharesOf(earlier, greatest(bills.map(({at}) => at))));
	const settled = calls.flatMap((call): Call | [] => {
		if (!call.note?.awaitsBill || !isTotalledAfter(call.start)) return call;
		if (isTotal(call)) return [];
		const {id, isPartial, cost = shares().get(id)} = call.note;
		const note = {...call.note, awaitsBill: undefined, cost};
		return {...call, note, until: isPartial ? endOfTime : call.until};
	});
	// While a lost total stands, it has the partial counts that came before it.
	const totalAt = greatest(settled.filter(isTotal).map(({start}) => start));
	const own = later.episodes.usage.map((call) =>
		call.note?.isPartial && call.start <= totalAt
			? {...call, until: Math.min(call.until, totalAt)}
			: call,
	);
	return {
		...later,
		lastLineAt: Math.max(later.lastLineAt, earlier.lastLineAt),
		recordedFrom: {...later.recordedFrom, ...earlier.recordedFrom},
		episodes: {
			...later.episodes,
			usage: [...own, ...settled].sort((a, b) => a.start - b.start),
		},
		bills: [...later.bills, ...bills.filter(({at}) => !isTotalledAfter(at))].sort(
			(a, b) => a.at - b.at,
		),
	};
}

function lostCalls(later: readonly Call[], earlier: readonly Call[]): Call[] {
	const ids = new Set(later.map(({note}) => note?.id || undefined));
	const byStart = lazy(() => groupBy(later, ({start}) => start));
	// Another version of crew-top may give a call another id, but not another time.
	const hasTwin = ({start, subject}: Call): boolean =>
		(byStart().get(start) ?? []).some((call) => call.subject.agent === subject.agent);
	return earlier.filter((call) => !(call.note?.id && ids.has(call.note.id)) && !hasTwin(call));
}

/** It is the sum of many calls, as a program gives it when it exits. */
const isTotal = ({note}: Call): boolean => note?.inputPerCall === 0 && Boolean(note.awaitsBill);

/** What each call was billed by that time, by its id. */
function sharesOf(
	{episodes, bills}: SessionTimeline,
	time: number,
): Map<Digest | undefined, number | undefined> {
	const calls = withBills(
		episodes.usage,
		bills.filter(({at}) => at <= time),
	);
	return new Map(calls.map(({note, cost}) => [note?.id, cost?.usd]));
}
