// A model's price, in the form that the settings, the supplement and the bundled list share.
import type {PriceFactors, Tokens} from './tokens.ts';

/** Dollars for a million tokens. */
type Rates = {
	readonly input: number;
	readonly output: number;
	readonly cache_read?: number;
	readonly cache_write?: number;
	readonly cache_write_1h?: number;
};

export type TierPrice = Rates & {
	/** The whole of a call with more input tokens than `above`, cached ones included, costs this. */
	readonly long_context?: Rates & {readonly above: number};
};

export type Price = TierPrice & {readonly tiers?: Readonly<Record<string, TierPrice>>};

/** By model. */
export type Prices = Readonly<Record<string, Price>>;

export type Quantity = PriceFactors & {readonly tokens: Tokens};

export function dollarsFor(price: TierPrice, quantity: Quantity): number {
	const [input, output, written, read] = quantity.tokens;
	const {long_context: long} = price;
	const rates =
		long && (quantity.inputPerCall ?? input + written + read) > long.above ? long : price;
	const writeRate = rates.cache_write ?? rates.input;
	const writtenForAnHour = Math.min(written, quantity.cachedForAnHour ?? 0);
	const millionths =
		input * rates.input +
		output * rates.output +
		read * (rates.cache_read ?? rates.input) +
		(written - writtenForAnHour) * writeRate +
		writtenForAnHour * (rates.cache_write_1h ?? writeRate);
	return millionths / 1e6;
}
