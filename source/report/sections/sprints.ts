import type {Sprint} from '../../crew/snapshot/sprints.ts';
import {groupBy} from '../../store/maps.ts';
import {sum} from '../../store/numbers.ts';
import {formatCount, plural} from '../../text/words.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import {footnote, notRecorded, paragraph, type Section, section} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {amount, prose, table, text} from '../table.ts';
import {costOrBlank, timeOrBlank} from '../totals-table.ts';
import {countOrBlank, sentence} from '../wording.ts';

const maxSprints = 8;

export function sprints(data: ReportData): Section {
	const {snapshot, wording, work} = data;
	const all = snapshot.sprints();
	if (!all?.length) return section('Sprints', [paragraph(sentence(all ? 'none' : notRecorded))]);

	const progressOf = ({id}: Sprint) => work.bySprint.get(id);
	const isUnfinished = (sprint: Sprint): number => Math.sign(progressOf(sprint)?.open ?? 0);
	const totals = new Map(data.totalsBy('sprint').rows.map((row) => [row.key, row]));
	const usdOf = ({id}: Sprint): number => totals.get(id)?.cost?.usd ?? 0;
	const shown = all
		.toSorted(
			(a, b) => isUnfinished(b) - isUnfinished(a) || usdOf(b) - usdOf(a) || b.start - a.start,
		)
		.slice(0, maxSprints);
	const incidentColumn = (heading: string, name: 'stalls' | 'findings') => {
		const bySprint = groupBy(data.incidentsOf(name), ({sprint}) => sprint);
		return amount<Sprint>(heading, ({id}) => countOrBlank(bySprint.get(id)?.length));
	};
	const completed = (sprint: Sprint): string => {
		const progress = progressOf(sprint);
		if (!progress) return 'no work';
		return `${formatCount(progress.completed)} of ${formatCount(sum(Object.values(progress)))}`;
	};
	return section('Sprints', [
		table(
			shown.toSorted((a, b) => a.start - b.start),
			[
				prose('Sprint', ({id}) => wording.sprint(id)),
				amount('Cost', ({id}) => costOrBlank(totals.get(id))),
				amount('Working', ({id}) => timeOrBlank([totals.get(id)], 'working')),
				shown.some(progressOf) && amount('Completed', completed),
				amount('Open', (sprint) => countOrBlank(progressOf(sprint)?.open)),
				amount('Cancelled', (sprint) => countOrBlank(progressOf(sprint)?.cancelled)),
				amount('Lost', (sprint) => countOrBlank(progressOf(sprint)?.lost)),
				incidentColumn('Stalls', 'stalls'),
				incidentColumn('Findings', 'findings'),
				text('Opened', ({start}) => (start === startOfTime ? undefined : wording.time(start))),
				text('Closed', ({end}) => (end === undefined ? undefined : wording.time(end))),
			],
		),
		shown.length < all.length &&
			footnote(
				`${shown.length} of ${plural(all.length, 'sprint')}: those with open work, then the costliest, then the newest.`,
			),
	]);
}
