// Finds a model's prices: in the settings, else the supplement, else the bundled list.
import listText from 'virtual:price-list';
import {lazy} from '../store/collections.ts';
import type {Price, Prices} from './price.ts';
import {supplement} from './supplement.ts';

/** A price, and when it came into force. The first of a model's has no date. */
export type Period = {readonly from?: number; readonly price: Price};

type ListedModel = {readonly match: string; readonly periods: readonly Period[]};

const list = lazy(() => JSON.parse(listText) as readonly ListedModel[]);

/** No real id is this long, and the patterns should not be run over a huge one. */
const longestId = 200;

/** Oldest first. There are none for a model that is not known. */
export function periodsOf(model: string, own: Prices): readonly Period[] {
	if (model.length > longestId) return [];
	const ids = spellingsOf(model);
	const price = priceIn(own, ids) ?? priceIn(supplement, ids);
	if (price) return [{price}];
	for (const id of ids.slice(1)) {
		const listed = list().find(({match}) => new RegExp(match).test(id));
		if (listed) return listed.periods;
	}
	return [];
}

/** The id as it is, then without what a gateway adds to it, then without its date too. */
function spellingsOf(model: string): string[] {
	const whole = model.trim().toLowerCase();
	const bare = whole
		.replace(/^.*\//, '')
		.replace(/^([a-z-]+\.)?(anthropic|openai)\./, '')
		.replace(/\[\w+\]$/, '')
		.replace(/(?<=\d)-v\d+(:\d+)?$/, '');
	return [whole, bare, bare.replace(/[-@]20\d\d-?\d\d-?\d\d$/, '')];
}

function priceIn(prices: Prices, ids: readonly string[]): Price | undefined {
	// Programs write the same version as 4.5 and as 4-5.
	const keyOf = (id: string): string => id.toLowerCase().replaceAll('.', '-');
	const byKey = new Map(Object.entries(prices).map(([id, price]) => [keyOf(id), price]));
	return ids.map((id) => byKey.get(keyOf(id))).find(Boolean);
}
