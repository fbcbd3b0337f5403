import {getOrCreate} from '../store/maps.ts';
import {day} from '../text/duration.ts';
import {type Cost, exactCost, roundDollars, unnamedModel} from './cost.ts';
import {dollarsFor, type Price, type Prices, type Quantity} from './price.ts';
import {type ModelPrices, type Period, pricesOf} from './price-lookup.ts';

export type ModelCall = Quantity & {readonly model: string | undefined};

type KnownModel = ModelPrices & {readonly unpriced: Cost};

/** What a call that is tied to one region costs, as a multiple of the list price. */
const regionalRate = 1.1;

/** Says what tokens cost. It looks each model up once. */
export class Pricer {
	readonly #own: Prices;
	readonly #models = new Map<string, KnownModel>();

	/** `own` are the prices in the settings. */
	constructor(own: Prices = {}) {
		this.#own = own;
	}

	priceCall(at: number, call: ModelCall): Cost {
		const {tokens, cost} = call;
		if (cost) return exactCost(roundDollars(cost));
		if (!tokens.some((count) => count > 0)) return exactCost(0);
		const model = this.#lookUp(call.model ?? unnamedModel);
		const price = priceAt(model.periods, at);
		if (!price) return model.unpriced;
		const tier = model.tier ?? call.tier;
		const rate = model.isRegional || call.isRegional ? regionalRate : 1;
		const {tiers = {}} = price;
		const ofTier = tier === undefined ? price : Object.hasOwn(tiers, tier) && tiers[tier];
		const atList = exactCost(roundDollars(rate * dollarsFor(ofTier || price, call)));
		return ofTier ? atList : {...atList, isLowerBound: true};
	}

	#lookUp(model: string): KnownModel {
		return getOrCreate(this.#models, model, () => ({
			...pricesOf(model, this.#own),
			unpriced: {usd: 0, unpricedModels: [model], isLowerBound: true},
		}));
	}
}

function priceAt(periods: readonly Period[], at: number): Price | undefined {
	const timeOfDay = at % day;
	const applies = ({from = at, hours: [start, end] = [0, day]}: Period): boolean =>
		from <= at && start <= timeOfDay && timeOfDay < end;
	return periods.findLast(applies)?.price;
}
