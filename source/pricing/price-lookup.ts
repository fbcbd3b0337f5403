// Finds a model's prices: in the settings, else the supplement, else the bundled list.
import listText from 'virtual:price-list';
import {lazy} from '../store/memoized.ts';
import {isRegionalId, isVariant, spellingsOf, splitTier} from './model-id.ts';
import type {Price, Prices} from './price.ts';
import {supplement} from './supplement.ts';

/** A price, and when it applies. Of a model's periods, the last that applies is in force. */
export type Period = {
	readonly from?: number;
	/** It applies only between these two times of day, in milliseconds from midnight UTC. */
	readonly hours?: readonly [number, number];
	readonly price: Price;
};

export type ModelPrices = {
	/** There are none for a model that is not known. */
	readonly periods: readonly Period[];
	/** The tier and the region that the id itself names. */
	readonly tier?: string;
	readonly isRegional?: boolean;
};

type ListedModel = {readonly match: string; readonly periods: readonly Period[]};

const list = lazy(() => JSON.parse(listText) as readonly ListedModel[]);

/** No real id is this long, and the patterns should not be run over a huge one. */
const longestId = 200;

export function pricesOf(model: string, own: Prices): ModelPrices {
	if (model.length > longestId) return {periods: []};
	const asGiven = priceIn(own, [model.trim()]);
	if (asGiven) return {periods: [{price: asGiven}]};
	const [periods, isRegional] = [periodsOf(model, own), isRegionalId(model)];
	const {base, tier} = splitTier(model) ?? {};
	if (!base || !tier) return {periods, isRegional};
	if (tier === 'free') return {periods: [{price: {input: 0, output: 0}}]};
	// The list matches by prefix, so the whole id may find only the price of its base.
	const ofBase = periodsOf(base, own);
	const hasOwnPrice = periods.length > 0 && periods !== listedPeriodsOf(base);
	return hasOwnPrice ? {periods, isRegional} : {periods: ofBase, tier, isRegional};
}

function periodsOf(model: string, own: Prices): readonly Period[] {
	const ids = spellingsOf(model);
	const price = priceIn(own, ids) ?? priceIn(supplement, ids);
	return price ? [{price}] : listedPeriodsOf(model);
}

function listedPeriodsOf(model: string): readonly Period[] {
	const [, ...bareIds] = spellingsOf(model);
	for (const id of bareIds.filter((each) => !isVariant(each))) {
		const listed = list().find(({match}) => new RegExp(match).test(id));
		if (listed) return listed.periods;
	}
	return [];
}

function priceIn(prices: Prices, ids: readonly string[]): Price | undefined {
	// Programs write the same version as 4.5 and as 4-5.
	const keyOf = (id: string): string => id.toLowerCase().replaceAll('.', '-');
	const byKey = new Map(Object.entries(prices).map(([id, price]) => [keyOf(id), price]));
	return ids.map((id) => byKey.get(keyOf(id))).find(Boolean);
}
