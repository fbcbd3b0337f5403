// Compares the totals of `stats` with what the mock model served.
import {usage} from '../model/anthropic.js';
import {difference} from './difference.js';

export async function spendingProblems(crewTop, {calls, dollarsPerCall}) {
	const {total} = await crewTop.json('stats');
	const rounded = (dollars) => dollars?.toFixed(4);
	return [
		...difference('input_tokens', total.input_tokens, calls * usage.input_tokens),
		...difference('output_tokens', total.output_tokens, calls * usage.output_tokens),
		...difference('cost_usd', rounded(total.cost_usd), rounded(calls * dollarsPerCall)),
	];
}
