// Some programs learn what their calls cost only later, as a total. It is shared out among those
// calls, so that each dollar keeps its time and its agent.

import {exactCost, roundDollars} from '../../pricing/cost.ts';
import {noTokens} from '../../pricing/tokens.ts';
import {sum} from '../../store/numbers.ts';
import type {Episode} from '../../timeline/episode.ts';
import {episodeOf, isShownAt} from '../../timeline/episode.ts';
import {isInSomeView} from '../../timeline/episodes.ts';
import type {Bill} from '../../timeline/session-timeline.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';

type Call = Episode<'usage'>;

const dollarsOf = (calls: readonly Call[]): number => sum(calls.map(({cost}) => cost?.usd ?? 0));

export function withBills(calls: readonly Call[], bills: readonly Bill[]): Call[] {
	const result = calls.filter(({note}) => !note?.awaitsBill);
	const unbilled = new Set(calls.filter(({note}) => note?.awaitsBill));
	/** Partial counts are replaced by totals, and the next bill passes on what they were billed. */
	let toBeReplaced: Call[] = [];
	for (const bill of bills) {
		const {at, subject, model} = bill;
		const amount = bill.usd + dollarsOf(toBeReplaced.filter(({until}) => until <= at));
		const due = [...unbilled].filter((call) => isDue(call, bill));
		if (due.length === 0 && amount > 0)
			due.push(
				episodeOf<'usage'>({
					subject,
					origin: bill,
					start: at,
					end: at,
					kind: model,
					tokens: noTokens,
				}),
			);
		const billed = shareOut(amount, due).map((call) => ({...call, from: at}));
		for (const call of due) unbilled.delete(call);
		result.push(...due.map((call) => ({...call, until: at})).filter(isInSomeView), ...billed);
		toBeReplaced = [...toBeReplaced, ...billed].filter(
			({until}) => at < until && until < endOfTime,
		);
	}
	return [...result, ...unbilled];
}

function isDue(call: Call, {at, line, model}: Bill): boolean {
	const comesLater = call.from === at && call.line > line;
	return isShownAt(call, at) && !comesLater && (model === undefined || call.kind === model);
}

/** By list price, or by tokens if one of the calls has no price. */
function shareOut(amount: number, calls: readonly Call[]): Call[] {
	const prices = calls.map((call) => dollarsOf([call]));
	const weights = prices.every((usd) => usd > 0)
		? prices
		: calls.map(({tokens}) => sum(tokens ?? []));
	let [amountLeft, weightLeft] = [amount, sum(weights)];
	return calls.map((call, index) => {
		const weight = weights[index] as number;
		const share = roundDollars(
			weightLeft > weight ? (amountLeft * weight) / weightLeft : amountLeft,
		);
		amountLeft -= share;
		weightLeft -= weight;
		return {...call, cost: exactCost(share)};
	});
}
