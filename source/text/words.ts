/** `1 stall`, `2 stalls` */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
	return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** `1,234,567` */
export function formatCount(count: number): string {
	return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `950`, `12k`, `1.2M` */
export function formatCompact(count: number): string {
	const units = ['', 'k', 'M', 'G', 'T'];
	let value = count;
	let unit = 0;
	for (; value >= 999.5 && unit < units.length - 1; unit++) value /= 1000;
	return `${unit > 0 && value < 9.95 ? value.toFixed(1) : Math.round(value)}${units[unit]}`;
}

/** Joins the parts that are there. */
export function phrase(parts: readonly (string | false | undefined)[], separator = ' '): string {
	return parts.filter(Boolean).join(separator);
}

/** `a, b, c and 4 more` */
export function listSome(names: readonly string[], most: number): string {
	const rest = names.length - most;
	return `${names.slice(0, most).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

/** A lower bound ends in `+`. */
export function markBound(sum: string, {isLowerBound}: {readonly isLowerBound: boolean}): string {
	return sum && isLowerBound ? `${sum}+` : sum;
}
