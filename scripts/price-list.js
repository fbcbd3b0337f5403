// Takes the token prices of the models' makers out of @pydantic/genai-prices, and writes them
// in the form that the settings use. The whole package would add a megabyte to every start.
import {findProvider} from '@pydantic/genai-prices';

/** What source/ imports the list as. */
export const priceListModule = 'virtual:price-list';

const rateNames = ['input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'];

/** Where two of them list a model, the first one's price is taken, as genai-prices does. */
export const vendors = [
	'anthropic',
	'openai',
	'google',
	'deepseek',
	'moonshotai',
	'zhipuai',
	'zai',
	'minimax',
	'x-ai',
	'mistral',
];

/** The list stays text until a price is first needed. */
export function compilePriceList() {
	const models = vendors.flatMap((providerId) =>
		findProvider({providerId})
			// Google resells Claude, which a log does not tell from Anthropic's own.
			.models.filter(({id}) => providerId !== 'google' || id.startsWith('gemini'))
			.map((model) => ({match: `^${patternOf(model.match)}`, periods: periodsOf(model)}))
			.filter(({periods}) => periods.every(({price}) => price.input && price.output)),
	);
	return `export default ${JSON.stringify(JSON.stringify(models))};`;
}

/** A rule as a regular expression that applies at the start of an id. */
function patternOf(rule) {
	const literal = (text) => text.toLowerCase().replace(/[^\w-]/g, '\\$&');
	if (rule.or) return `(?:${rule.or.map(patternOf).join('|')})`;
	if (rule.and) return rule.and.map((part) => `(?=${patternOf(part)})`).join('');
	if (rule.equals) return `${literal(rule.equals)}$`;
	if (rule.starts_with) return literal(rule.starts_with);
	if (rule.ends_with) return `.*${literal(rule.ends_with)}$`;
	if (rule.contains) return `.*${literal(rule.contains)}`;
	if (rule.regex) return `.*(?:${rule.regex})`;
	throw new Error(`unknown rule in genai-prices: ${JSON.stringify(rule)}`);
}

/** The prices by date, then those for peak hours, which override them. */
function periodsOf({prices, price_variants: variants = []}) {
	const entries = Array.isArray(prices) ? prices : [{prices}];
	const peaks = entries.filter(({constraint}) => constraint?.start_time);
	const dated = entries.filter((entry) => !peaks.includes(entry));
	return [...datedPeriodsOf(dated, variants), ...peaks.map(peakOf)];
}

function peakOf({constraint, prices}) {
	const hours = [constraint.start_time, constraint.end_time].map((time) =>
		Date.parse(`1970-01-01T${time}`),
	);
	if (!(hours[0] < hours[1]))
		throw new Error(`unknown hours in genai-prices: ${JSON.stringify(constraint)}`);
	return {hours, price: priceOf(prices)};
}

/** One whole price for each day on which any part of it changed, oldest first. */
function datedPeriodsOf(standard, variants) {
	const days = [...new Set(['', ...[...standard, ...variants].map(firstDayOf)])].sort();
	return days.map((day) => {
		const isInForce = (entry) => firstDayOf(entry) <= day;
		const base = (standard.findLast(isInForce) ?? standard[0]).prices;
		// Of two variants for one tier, the first applies.
		const tiers = variants
			.filter((variant) => isInForce(variant) && tierOf(variant) !== 'default')
			.reverse()
			.map((variant) => [tierOf(variant), priceOf({...base, ...variant.prices})]);
		const price = {
			...priceOf(base),
			tiers: tiers.length > 0 ? Object.fromEntries(tiers) : undefined,
		};
		return {from: day ? Date.parse(day) : undefined, price};
	});
}

const tierOf = ({when}) => Object.values(when).join(' ');

function firstDayOf({constraint}) {
	if (constraint && !constraint.start_date) {
		throw new Error(`unknown constraint in genai-prices: ${JSON.stringify(constraint)}`);
	}
	return constraint?.start_date ?? '';
}

function priceOf(prices) {
	const listed = rateNames.map((name) => [name, prices[`${name}_mtok`]]);
	const ratesBy = (pick) => Object.fromEntries(listed.map(([name, rate]) => [name, pick(rate)]));
	const starts = new Set(listed.flatMap(([, rate]) => rate?.tiers?.map(({start}) => start) ?? []));
	if (starts.size > 1) throw new Error('a model in genai-prices has several long-context prices');
	const [above] = starts;
	return {
		...ratesBy((rate) => rate?.base ?? rate),
		long_context: above && {above, ...ratesBy((rate) => rate?.tiers?.[0].price ?? rate)},
	};
}
