import {
	type Incident,
	incidentEvidence,
	incidentLength,
	incidentName,
	incidentStart,
} from '../../crew/incidents/incidents.ts';
import {isCritical} from '../../crew/query/fact.ts';
import {addTo, groupBy} from '../../store/maps.ts';
import {formatCount, listSome, phrase} from '../../text/words.ts';
import {paragraph, type Section, section} from '../document.ts';
import {describeEnding, describeStallEnding} from '../endings.ts';
import type {ReportData} from '../report-data.ts';
import {amount, prose, table, text} from '../table.ts';
import {truncate} from '../wording.ts';

const maxIncidents = 12;

export function incidents(data: ReportData): Section | undefined {
	const {incidents: all, at, wording} = data;
	if (all.length === 0) return undefined;
	const shown = worstOfEachKind(all, maxIncidents);
	const ending = (one: Incident): string | undefined => {
		if (one.table === 'stalls') return describeStallEnding(data, one);
		return one.table === 'marks' ? undefined : describeEnding(data, one);
	};
	return section('Incidents', [
		shown.length < all.length &&
			paragraph(`${countsByName(all)} These are the worst of each kind.`),
		table(shown, [
			text('From', (one) => wording.time(incidentStart(one))),
			text('What', (one) =>
				phrase([truncate(incidentName(one), 40), isCritical(one) && '(critical)']),
			),
			prose('Agent', ({agent}) => wording.agent(agent)),
			text('Work', ({work}) => work && wording.work(work, '')),
			amount('Length', (one) => incidentLength(one, at)),
			prose('Outcome', ending),
			prose('Evidence', (one) =>
				phrase([
					phrase(
						[truncate(incidentEvidence(one, at, data.snapshot.nameOf), 200), wording.origin(one)],
						'; ',
					),
					wording.provenance(one),
				]),
			),
		]),
	]);
}

/** Picks from each kind in turn, so that 100 stalls do not hide one finding. Keeps the order. */
export function worstOfEachKind(worstFirst: readonly Incident[], limit: number): Incident[] {
	const kinds = [...groupBy(worstFirst, incidentName).values()];
	const inTurns = Array.from({length: limit}, (_, turn) =>
		kinds.flatMap((kind) => kind[turn] ?? []),
	);
	const chosen = new Set(inTurns.flat().slice(0, limit));
	return worstFirst.filter((incident) => chosen.has(incident));
}

function countsByName(all: readonly Incident[]): string {
	const counts = new Map<string, number>();
	for (const incident of all) addTo(counts, incidentName(incident));
	const named = [...counts]
		.sort((a, b) => b[1] - a[1])
		.map(([name, count]) => `${truncate(name, 40)} (${formatCount(count)})`);
	return `${formatCount(all.length)} in all: ${listSome(named, 12)}.`;
}
