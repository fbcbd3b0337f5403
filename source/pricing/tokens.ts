export type Tokens = readonly [
	input: number,
	output: number,
	cacheCreation: number,
	cacheRead: number,
];

export const noTokens: Tokens = [0, 0, 0, 0];

export function addTokens(a: Tokens, b: Tokens): Tokens {
	return [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]];
}

export type PriceFactors = {
	/** How many of the tokens written to the cache are kept for an hour, which costs more. */
	readonly cachedForAnHour?: number | undefined;
	/** Where the tokens are a sum over several calls, the least input that each had; 0 if unknown. */
	readonly inputPerCall?: number | undefined;
	/** A service tier with prices of its own, such as `fast` or `flex`. */
	readonly tier?: string | undefined;
	/** It was tied to one region, which costs more. */
	readonly isRegional?: boolean | undefined;
	/** The dollars that the source records. Some sources write 0 for a model that they do not know. */
	readonly cost?: number | undefined;
};

export function greatestTokens(a: Tokens, b: Tokens): Tokens {
	return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}
