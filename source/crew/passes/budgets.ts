// The rule `spend_limit`: when a session's or a day's cost passes a limit in the settings.

import {roundDollars} from '../../pricing/cost.ts';
import type {FindingEvidence} from '../../sentinel/findings.ts';
import {Findings} from '../../sentinel/findings.ts';
import {spendLimit} from '../../sentinel/limit-rules.ts';
import type {Rules, SpendLimits} from '../../sentinel/rules.ts';
import {getOrCreate, groupBy} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import {sum} from '../../store/numbers.ts';
import {periodFinder} from '../../text/calendar.ts';
import type {AgentHistory} from '../../timeline/agent-history.ts';
import {lineageOf} from '../../timeline/agent-history.ts';
import type {Block, Episode} from '../../timeline/episode.ts';
import {Episodes} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Subject} from '../../timeline/vocabulary.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {PlacedSession} from './sessions.ts';
import {Additions} from './sessions.ts';

/** A call adds its cost when it is known, and takes it back if a later count replaces it. */
type Spending = {readonly at: number; readonly usd: number; readonly call: Episode<'usage'>};

const spendingsIn = memoized((block: Block<'usage'>): Spending[] =>
	[...block]
		.flatMap((call) => {
			const usd = call.cost?.usd ?? 0;
			const spent = {at: call.from, usd, call};
			return call.until < endOfTime ? [spent, {at: call.until, usd: -usd, call}] : spent;
		})
		.sort(refundsFirst),
);

const refundsFirst = (a: Spending, b: Spending): number => a.at - b.at || a.usd - b.usd;

/** The spending that first takes the sum past the limit, and the finding that it raises. */
function firstOver<Each extends Spending>(
	spendings: readonly Each[],
	rules: Rules,
	scope: keyof SpendLimits,
): [Each, FindingEvidence] | undefined {
	let total = 0;
	for (const spending of spendings) {
		total = roundDollars(total + spending.usd);
		const finding = spendLimit(rules, scope, total);
		if (finding) return [spending, finding];
	}
	return undefined;
}

export function findSessionOverspending(
	rules: Rules,
	sessions: readonly PlacedSession[],
): Additions {
	const found = new Additions();
	if (rules.findings?.spend_limit?.session === undefined) return found;
	for (const session of sessions) {
		const [over, finding] = sessionOver(session.episodes.usage, rules) ?? [];
		if (!over) continue;
		const subject = spenderOf(over.call, new Map(session.agents));
		const findings = new Findings(found.tablesOf(session).findings, rules);
		findings.raise(finding, {at: over.at, subject, origin: over.call});
	}
	return found;
}

const sessionOver = memoized((usage: Block<'usage'>, rules: Rules) =>
	firstOver(spendingsIn(usage), rules, 'session'),
);

/** A day's cost is that of the whole crew. Its finding goes where the limit was passed. */
export function withDayOverspending(rules: Rules, timelines: Timeline[]): Timeline[] {
	const limit = rules.findings?.spend_limit?.day;
	if (limit === undefined) return timelines;
	const parts = timelines.flatMap((timeline) =>
		timeline.blocks.usage.flatMap((block) => daysOf(block).map((part) => ({...part, timeline}))),
	);
	const found = new Map<Timeline, Episodes<'findings'>>();
	for (const [clearsAt, ofDay] of groupBy(parts, ({endsAt}) => endsAt)) {
		if (sum(ofDay.map(({most}) => most)) <= limit) continue;
		const spendings = ofDay.flatMap(({spendings, timeline}) =>
			spendings.map((each) => ({...each, timeline})),
		);
		const [over, finding] = firstOver(spendings.sort(refundsFirst), rules, 'day') ?? [];
		if (!over) continue;
		const {at, call, timeline} = over;
		const findings = new Findings(
			getOrCreate(found, timeline, () => new Episodes<'findings'>()),
			rules,
		);
		findings.raise(finding, {
			at,
			subject: spenderOf(call, timeline.agents),
			origin: call,
			clearsAt,
		});
	}
	return timelines.map((timeline) => {
		const findings = [...timeline.blocks.findings, found.get(timeline)?.list() ?? []];
		return {...timeline, blocks: {...timeline.blocks, findings}};
	});
}

/** A block's spendings on each day's calls. Their sum never passes `most`. */
const daysOf = memoized((block: Block<'usage'>) => {
	const dayAt = periodFinder('day');
	return [...groupBy(spendingsIn(block), ({call}) => dayAt(call.start).end)].map(
		([endsAt, spendings]) => ({
			endsAt,
			spendings,
			most: sum(spendings.map(({usd}) => Math.max(0, usd))),
		}),
	);
});

/** A sub-agent's spending is its session's. An agent that is not listed is not named. */
function spenderOf(
	{subject}: Episode<'usage'>,
	agents: ReadonlyMap<string, AgentHistory>,
): Subject {
	const agent = subject.agent && lineageOf(agents, subject.agent, endOfTime).at(-1);
	if (agent !== undefined && !agents.has(agent)) return {};
	return agent === subject.agent ? subject : {agent, sprint: subject.sprint};
}
