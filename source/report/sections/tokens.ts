import {addTokens, noTokens, type Tokens} from '../../crew/facts.ts';
import type {CrewQuery} from '../../crew/query.ts';
import {sum} from '../../store/collections.ts';
import {formatCompact, formatCount, plural} from '../../text/words.ts';
import {type Block, notRecorded, paragraph, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {amount, prose, table} from '../table.ts';
import {percent, truncate} from '../wording.ts';

const maxRows = 5;
const tokenKinds = ['Input', 'Output', 'Cache write', 'Cache read'];

type Use = readonly [key: string | undefined, tokens: Tokens];

export function tokens({snapshot, query, wording}: ReportData): Section {
	const total = snapshot.tokens;
	if (!total) return section('Tokens', [paragraph(notRecorded)]);
	if (sum(total) === 0) return section('Tokens', [paragraph('None.')]);
	const groups = query.ended('usage');
	const usesBy = (key: 'agent' | 'kind'): Use[] =>
		groups.map((one) => [one[key], one.tokens ?? noTokens]);
	const parts = total.map(
		(count, part) => `${formatCount(count)} ${tokenKinds[part]?.toLowerCase()}`,
	);
	return section('Tokens', [
		paragraph(`${formatCount(sum(total))} in all: ${parts.join(', ')}.`),
		breakdown('Agent', usesBy('agent'), wording.agent),
		breakdown('Model', usesBy('kind'), (model) => truncate(model, 40)),
		breakdown('Sprint', usesBySprint(query), (id) => wording.sprint(id)),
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
	const listed = ranked.length > maxRows + 1 ? ranked.slice(0, maxRows) : ranked;
	const others = ranked.slice(listed.length).map(([, used]) => used);
	const rows = listed.map(
		([key, used]): Use => [key === undefined ? '(not recorded)' : nameOf(key), used],
	);
	if (others.length > 0) rows.push([plural(others.length, 'other'), others.reduce(addTokens)]);
	const whole = sum(rows.map(([, used]) => sum(used)));
	return table(rows, [
		prose(heading, ([name]) => name),
		...tokenKinds.map((name, part) =>
			amount<Use>(name, ([, used]) => formatCompact(used[part] ?? 0)),
		),
		amount('Share', ([, used]) => percent(sum(used), whole)),
	]);
}
