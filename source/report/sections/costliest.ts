// The sessions that cost the most, each with its sub-agents.

import type {TimeUse} from '../../crew/totals/time-spent.ts';
import type {TotalsRow} from '../../crew/totals/totals.ts';
import {noKey} from '../../crew/totals/totals.ts';
import type {Cost} from '../../pricing/cost.ts';
import {costOf, formatCost, lacksPrices} from '../../pricing/cost.ts';
import {groupBy} from '../../store/maps.ts';
import {greatest, sum} from '../../store/numbers.ts';
import {formatHours} from '../../text/duration.ts';
import {formatCompact, formatCount, markBound, phrase, plural} from '../../text/words.ts';
import {profileAt} from '../../timeline/agent-history.ts';
import {footnote, type Point, pointList, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {percent} from '../wording.ts';

const maxPoints = 5;

type SessionCost = {
	readonly id: string | undefined;
	/** The session and its sub-agents. */
	readonly members: readonly TotalsRow[];
	readonly cost: Cost;
	readonly tokens: number;
};

export function rankSessions(data: ReportData): SessionCost[] {
	const {sessions} = data;
	const agents = data.totalsBy('agent').rows.filter(({key}) => key !== noKey);
	return [...groupBy(agents, ({key}) => sessions.of(key))]
		.map(([id, members]) => ({
			id,
			members,
			cost: costOf(members),
			tokens: sum(members.flatMap(({tokens}) => tokens ?? [])),
		}))
		.filter(({cost, tokens}) => cost.usd > 0 || tokens > 0)
		.sort((a, b) => b.cost.usd - a.cost.usd || b.tokens - a.tokens);
}

export const shareOfCost = (cost: Cost, whole: Cost): string =>
	`${percent(cost.usd, whole.usd)} of the ${lacksPrices(whole) ? 'priced ' : ''}cost`;

export function costliestSessions(data: ReportData): Section | undefined {
	const {sessions, wording} = data;
	const whole = costOf(data.totalsBy('agent').rows);
	const ranked = rankSessions(data);
	if (ranked.length === 0) return undefined;

	const uses = groupBy(data.query.ended('usage'), ({agent}) => sessions.of(agent));
	const points = ranked.slice(0, maxPoints).map(({id, members, cost, tokens}): Point => {
		const timeIn = (use: TimeUse): number => sum(members.map(({time}) => time[use] ?? 0));
		const subagents = members.map(({key}) => key).filter((key) => key !== id);
		const last = greatest(uses.get(id)?.map(({lastEnd}) => lastEnd) ?? []);
		const facts = [
			cost.usd > 0 && shareOfCost(cost, whole),
			`${markBound(formatCompact(tokens), data.query.crew)} tokens`,
			timeIn('working') > 0 &&
				`${markBound(formatHours(timeIn('working')), data.query.crew)} worked`,
			subagents.length > 0 && `with ${plural(subagents.length, 'sub-agent')}`,
		];
		return {
			lead: formatCost(cost),
			rest: `${wording.agent(id)}, until ${wording.time(last)}: ${phrase(facts, ', ')}.`,
			command: data.replay({agent: id, start: last}),
		};
	});
	const isSession = ranked.some(({id}) => profileAt(data.historyOf(id), data.at).program);
	const unpriced = ranked.slice(maxPoints).filter(({cost}) => lacksPrices(cost)).length;
	return section(isSession ? 'Costliest sessions' : 'Costliest agents', [
		pointList(points),
		ranked.length > maxPoints &&
			footnote(
				phrase([
					`The top ${maxPoints} of ${formatCount(ranked.length)}.`,
					unpriced > 0 &&
						`${formatCount(unpriced)} of the others may have cost more: not all their calls have a price.`,
				]),
			),
	]);
}
