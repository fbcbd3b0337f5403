// Makes one item of all that the board, the archive and the ledger say of it.

import {groupBy} from '../../store/maps.ts';
import {untilFree} from '../../timeline/made-up-ids.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import {type Item, type Place, startOf} from './item.ts';

/** Where two files differ, the higher rank is believed. */
const ranks: Readonly<Record<Place, number>> = {board: 0, archive: 1, ledger: 2};

/** Each item once, oldest first. */
export function mergeItems(accounts: readonly Item[]): Item[] {
	const byId = groupBy(accounts, ({id}) => id);
	return [...byId.values()]
		.flatMap((namesakes) =>
			tellApart(byCreation(namesakes).map(mergeAccounts), (id) => byId.has(id)),
		)
		.sort(oldestFirst);
}

const oldestFirst = (a: Item, b: Item): number => startOf(a) - startOf(b);

/** Brainfile hands out an id again, so the time of creation tells two items apart. */
function byCreation(namesakes: readonly Item[]): Item[][] {
	const lastCompletion = namesakes.findLast(({place}) => place === 'ledger');
	// The archive holds one file an id, which is that of its last completion.
	const creationOf = ({createdAt, place, closedAt}: Item): number | string | undefined => {
		if (createdAt !== undefined) return createdAt;
		if (place === 'board') return undefined;
		const line = place === 'archive' ? lastCompletion : undefined;
		return line?.createdAt ?? `closed ${line?.closedAt ?? closedAt}`;
	};
	return [...groupBy(namesakes, creationOf).values()];
}

function mergeAccounts(accounts: readonly Item[]): Item {
	const reopened = accounts.find(
		({closedAt, changedAt}) =>
			closedAt === undefined &&
			accounts.every((other) => changedAt > (other.closedAt ?? startOfTime)),
	);
	if (reopened) return reopened;
	const ranked = accounts.toSorted((a, b) => ranks[a.place] - ranks[b.place] || a.at - b.at);
	const fields = ranked.flatMap(Object.entries).filter(([, value]) => value !== undefined);
	// The ledger writes "task" for every type that a project has added.
	const type = ranked.find((account) => account.type)?.type;
	return {...(Object.fromEntries(fields) as Item), type};
}

/** Namesakes that were open at the same time need ids of their own. */
function tellApart(namesakes: readonly Item[], isTaken: (id: string) => boolean): Item[] {
	let freeAt = startOfTime;
	return namesakes.toSorted(oldestFirst).map((item, index) => {
		if (startOf(item) < freeAt) return {...item, id: untilFree(`${item.id}#${index + 1}`, isTaken)};
		freeAt = item.closedAt ?? endOfTime;
		return item;
	});
}
