import {addTokens, noTokens, type Tokens} from '../../crew/facts.ts';
import type {CrewQuery} from '../../crew/query.ts';
import {sum} from '../../store/collections.ts';
import {formatCompact, formatCount, plural} from '../../text/words.ts';
import {
	amount,
	type Block,
	notRecorded,
	paragraph,
	prose,
	type Section,
	section,
	table,
} from '../document.ts';
import type {Study} from '../study.ts';
import {clip, percent} from '../wording.ts';

const mostRows = 5;
const partNames = ['Input', 'Output', 'Cache write', 'Cache read'];

type Use = readonly [key: string | undefined, tokens: Tokens];

export function tokens({snapshot, query, say}: Study): Section {
	const total = snapshot.tokens;
	if (!total) return section('Tokens', [paragraph(notRecorded)]);
	if (sum(total) === 0) return section('Tokens', [paragraph('None.')]);
	const groups = query.ended('usage');
	const usesBy = (key: 'agent' | 'kind'): Use[] =>
		groups.map((one) => [one[key], one.tokens ?? noTokens]);
	const parts = total.map(
		(count, part) => `${formatCount(count)} ${partNames[part]?.toLowerCase()}`,
	);
	return section('Tokens', [
		paragraph(`${formatCount(sum(total))} in all: ${parts.join(', ')}.`),
		breakdown('Agent', usesBy('agent'), say.agent),
		breakdown('Model', usesBy('kind'), (model) => clip(model, 40)),
		breakdown('Sprint', usesBySprint(query), (id) => say.sprint(id)),
	]);
}

function* usesBySprint(query: CrewQuery): Generator<Use> {
	for (const [project, selection] of query.selections) {
		const {usage} = project.timeline.tables;
		for (const row of project.timeline.index('usage').started(selection)) {
			const sprint = usage.sprint.get(row);
			yield [sprint && project.sprintId(sprint), usage.tokensOf(row) ?? noTokens];
		}
	}
}

function breakdown(
	heading: string,
	uses: Iterable<Use>,
	nameOf: (key: string) => string,
): Block | undefined {
	const totals = new Map<string | undefined, Tokens>();
	for (const [key, used] of uses) totals.set(key, addTokens(totals.get(key) ?? noTokens, used));
	if (totals.size === 1) {
		const [only] = totals.keys();
		return paragraph(
			only === undefined
				? `By ${heading.toLowerCase()}: not recorded.`
				: `One ${heading.toLowerCase()}: ${nameOf(only)}.`,
		);
	}

	const ranked = [...totals].sort((a, b) => sum(b[1]) - sum(a[1]));
	const listed = ranked.length > mostRows + 1 ? ranked.slice(0, mostRows) : ranked;
	const others = ranked.slice(listed.length).map(([, used]) => used);
	const rows = listed.map(
		([key, used]): Use => [key === undefined ? '(not recorded)' : nameOf(key), used],
	);
	if (others.length > 0) rows.push([plural(others.length, 'other'), others.reduce(addTokens)]);
	const whole = sum(rows.map(([, used]) => sum(used)));
	return table(rows, [
		prose(heading, ([name]) => name),
		...partNames.map((name, part) =>
			amount<Use>(name, ([, used]) => formatCompact(used[part] ?? 0)),
		),
		amount('Share', ([, used]) => percent(sum(used), whole)),
	]);
}
