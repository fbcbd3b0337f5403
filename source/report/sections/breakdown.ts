// Time and money by model, project and agent.

import {timeUses} from '../../crew/totals/time-spent.ts';
import {noKey, type TotalsRow} from '../../crew/totals/totals.ts';
import {sum} from '../../store/numbers.ts';
import {formatHours} from '../../text/duration.ts';
import {formatCompact, markBound, phrase} from '../../text/words.ts';
import {compact, footnote, paragraph, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {timeNames, totalsTable} from '../totals-table.ts';
import {joinList, truncate} from '../wording.ts';

const maxRows = 5;
const tokenKinds = ['input', 'output', 'written to the cache', 'read from it'];

export function breakdown(data: ReportData): Section | undefined {
	const {rows: agents, total} = data.totalsBy('agent');
	if (agents.length === 0) return undefined;
	const [models, projects] = [data.totalsBy('model').rows, data.totalsBy('project').rows];
	const label = (row: TotalsRow): string => truncate(row.label, 40);
	const times = compact(
		timeUses.map((use) => {
			const time = total.time[use] ?? 0;
			return time > 0 && `${markBound(formatHours(time), total)} ${timeNames[use].toLowerCase()}`;
		}),
	);
	const tokens = total.tokens?.map(
		(count, kind) => `${markBound(formatCompact(count), total)} ${tokenKinds[kind]}`,
	);
	return section('Where time and money went', [
		paragraph(
			phrase([
				times.length > 0 && `In all, ${joinList(times)}.`,
				tokens && sum(total.tokens ?? []) > 0 && `Tokens: ${joinList(tokens)}.`,
			]),
		),
		models.some(({key}) => key !== noKey) && totalsTable('Model', models, label, maxRows),
		data.options.withTitles &&
			projects.length > 1 &&
			totalsTable('Project', projects, label, maxRows),
		totalsTable('Agent', agents, ({key}) => data.wording.agent(key), maxRows),
		data.query.crew.projects.length > 1 &&
			footnote('An empty cell is either nothing or not recorded: see Sources.'),
	]);
}
