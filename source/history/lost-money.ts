// A rewind or an undo cuts model calls out of a log, but they were paid for.
//
// Some logs also have *totals*: a bill, or the sum of all tokens at an exit. Take calls A and B and
// their total. A rewind cuts out B and the total, call C follows, and the new total is for A and C.
// Until that comes, the old total stands. From then on it would count A twice, so it is dropped, and B
// keeps only its own share of it.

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
	const {usage} = later.episodes;
	const calls = lostCalls(usage, earlier.episodes.usage);
	const billed = new Set(later.bills.map(({at}) => at));
	const bills = earlier.bills.filter(({at}) => !billed.has(at));
	if (calls.length + bills.length === 0) return later;

	const newestTotalAt = greatest([...billed, ...usage.filter(isTotal).map(({start}) => start)]);
	const shares = lazy(() => sharesOf(earlier, greatest(bills.map(({at}) => at))));
	const restored = calls.flatMap((call) =>
		call.note?.awaitsBill && call.start < newestTotalAt ? onItsOwn(call, shares()) : call,
	);
	const standingBills = bills.filter(({at}) => at >= newestTotalAt);
	return {
		...later,
		lastLineAt: Math.max(later.lastLineAt, earlier.lastLineAt),
		recordedFrom: {...later.recordedFrom, ...earlier.recordedFrom},
		episodes: {
			...later.episodes,
			usage: [...replacedByTotals(usage, restored), ...restored].sort((a, b) => a.start - b.start),
		},
		bills: [...later.bills, ...standingBills].sort((a, b) => a.at - b.at),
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

/** A sum over many calls does not know how much input each had: see `PriceFactors`. */
const isTotal = ({note}: Call): boolean => note?.inputPerCall === 0 && Boolean(note.awaitsBill);

type Shares = ReadonlyMap<Digest | undefined, number | undefined>;

/** A lost call that no total covers any more. A lost total itself is dropped. */
function onItsOwn(call: Call, shares: Shares): Call | [] {
	if (isTotal(call)) return [];
	const {id, isPartial, cost = shares.get(id)} = call.note ?? {};
	const note = {...call.note, awaitsBill: undefined, cost};
	return {...call, note, until: isPartial ? endOfTime : call.until};
}

/** A total takes the place of the partial counts before it, also of those that are still in the log. */
function replacedByTotals(calls: readonly Call[], restored: readonly Call[]): Call[] {
	const totalAt = greatest(restored.filter(isTotal).map(({start}) => start));
	const isReplaced = ({note, start}: Call): boolean => Boolean(note?.isPartial) && start <= totalAt;
	return calls.map((call) =>
		isReplaced(call) ? {...call, until: Math.min(call.until, totalAt)} : call,
	);
}

/** What each call had been billed by that time, by its id. */
function sharesOf({episodes, bills}: SessionTimeline, time: number): Shares {
	const calls = withBills(
		episodes.usage,
		bills.filter(({at}) => at <= time),
	);
	return new Map(calls.map(({note, cost}) => [note?.id, cost?.usd]));
}
