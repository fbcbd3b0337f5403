/** A sum of money at list price. */
export type Cost = {
	readonly usd: number;
	/** The models with tokens but no price, in alphabetical order. */
	readonly unpricedModels: readonly string[];
	/** Some call has no price, or ran in a tier whose price is not known. */
	readonly isLowerBound: boolean;
};

/** `$1.25`, `$1,204`, `<$0.01`. A lower bound ends in `+`, and one of nothing is `not priced`. */
export function formatCost({usd, isLowerBound}: Cost): string {
	if (usd === 0 && isLowerBound) return 'not priced';
	return formatDollars(usd) + (isLowerBound ? '+' : '');
}

export function formatDollars(usd: number): string {
	if (usd > 0 && usd < 0.005) return '<$0.01';
	return `$${usd < 999.995 ? usd.toFixed(2) : usd.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ',')}`;
}
