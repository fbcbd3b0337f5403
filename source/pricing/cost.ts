import {compareText} from '../store/order.ts';
import {listSome, markBound} from '../text/words.ts';

/** A sum of money at list price. */
export type Cost = {
	readonly usd: number;
	/** The models with tokens but no price, in alphabetical order. */
	readonly unpricedModels: readonly string[];
	/** Some call has no price, ran in a tier with no known price, lacks tokens or was not read. */
	readonly isLowerBound: boolean;
	/** It is a lower bound only because of what was not read. */
	readonly isFullyPriced?: boolean;
};

export const noCost: Cost = {usd: 0, unpricedModels: [], isLowerBound: false};

/** Stands among the unpriced models for tokens whose source names no model. */
export const unnamedModel = '(model not recorded)';

/** Whole billionths of a dollar add up to the same sum in any order. */
export const roundDollars = (usd: number): number => Math.round(usd * 1e9) / 1e9;

export function exactCost(usd: number): Cost {
	return {usd, unpricedModels: noCost.unpricedModels, isLowerBound: false};
}

/** Whether a call that was read costs more than is shown, for want of a price or of its tokens. */
export const lacksPrices = (cost: Cost): boolean => cost.isLowerBound && !cost.isFullyPriced;

/** Marks a sum as a lower bound if a source of the crew's was not read. */
export function boundCost(cost: Cost, {isLowerBound}: {readonly isLowerBound: boolean}): Cost {
	return isLowerBound && !cost.isLowerBound ? {...cost, isLowerBound, isFullyPriced: true} : cost;
}

export function addCosts(a: Cost, b: Cost): Cost {
	const sum = {
		usd: roundDollars(a.usd + b.usd),
		unpricedModels: unionOf(a.unpricedModels, b.unpricedModels),
		isLowerBound: lacksPrices(a) || lacksPrices(b),
	};
	return boundCost(sum, {isLowerBound: a.isLowerBound || b.isLowerBound});
}

function unionOf(a: readonly string[], b: readonly string[]): readonly string[] {
	if (a === b || b.length === 0) return a;
	if (a.length === 0) return b;
	return b.every((model) => a.includes(model)) ? a : [...new Set([...a, ...b])].sort(compareText);
}

/** The sum over facts or groups of the `usage` table, or over agents or sprints. */
export function costOf(items: Iterable<{readonly cost?: Cost | undefined}>): Cost {
	let total = noCost;
	for (const {cost} of items) if (cost) total = addCosts(total, cost);
	return total;
}

/** The day on which the bundled price list was published. */
export const priceListDate = '2026-10-15';

export const listPriceNote = `Money is at list price as of ${priceListDate}, not what a subscription costs.`;

/** Which prices a sum lacks, if any, and what to do about it. */
export function unpricedNote(cost: Cost): string | undefined {
	if (!lacksPrices(cost)) return undefined;
	const {unpricedModels} = cost;
	const named = unpricedModels.filter((model) => model !== unnamedModel);
	const remedy = 'under "prices" in the settings';
	if (unpricedModels.length === 0) {
		return `Some calls cost more than is shown: their log lacks some tokens, or their tier has no price ${remedy}.`;
	}
	const noModel = 'Tokens whose model is not recorded have no price.';
	if (named.length === 0) return noModel;
	const noPrice = `No price for ${listSome(named, 8)}: add ${named.length === 1 ? 'it' : 'them'} ${remedy}.`;
	return named.length < unpricedModels.length ? `${noPrice} ${noModel}` : noPrice;
}

/** `$1.25`, `$1,204`, `<$0.01`. A lower bound ends in `+`, and one of nothing is `not priced`. */
export function formatCost(cost: Cost): string {
	if (cost.usd === 0 && lacksPrices(cost)) return 'not priced';
	return markBound(formatDollars(cost.usd), cost);
}

export function formatDollars(usd: number): string {
	if (usd > 0 && usd < 0.005) return '<$0.01';
	return `$${usd < 999.995 ? usd.toFixed(2) : usd.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ',')}`;
}
