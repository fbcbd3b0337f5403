import {
	type Incident,
	incidentEvidence,
	incidentLength,
	incidentName,
	incidentStart,
} from '../../crew/incidents.ts';
import {addTo, groupBy} from '../../store/collections.ts';
import {formatCount, listSome, phrase} from '../../text/words.ts';
import {amount, paragraph, prose, type Section, section, table, text} from '../document.ts';
import {endingOf, stallStory} from '../endings.ts';
import type {Study} from '../study.ts';
import {clip} from '../wording.ts';

const mostIncidents = 12;

export function incidents(study: Study): Section | undefined {
	const {incidents: all, at, say} = study;
	if (all.length === 0) return undefined;
	const shown = worstOfEachKind(all, mostIncidents);
	const ending = (one: Incident): string | undefined => {
		if (one.table === 'stalls') return stallStory(study, one);
		return one.table === 'marks' ? undefined : endingOf(study, one);
	};
	return section('Incidents', [
		shown.length < all.length &&
			paragraph(`${countsByName(all)} These are the worst of each kind.`),
		table(shown, [
			text('From', (one) => say.time(incidentStart(one))),
			text('What', (one) => phrase([clip(incidentName(one), 40), isCritical(one) && '(critical)'])),
			text('Agent', ({agent}) => say.agent(agent)),
			text('Work', ({work}) => work && say.work(work, '')),
			amount('Length', (one) => incidentLength(one, at)),
			prose('Outcome', ending),
			prose('Evidence', (one) =>
				phrase([
					phrase([clip(incidentEvidence(one, at), 200), say.origin(one)], '; '),
					say.provenance(one),
				]),
			),
		]),
	]);
}

const isCritical = (one: Incident): boolean =>
	one.table === 'findings' && one.note.severity === 'critical';

/** Each kind gets a turn, so that a hundred stalls do not hide one finding. The order stays. */
export function worstOfEachKind(worstFirst: readonly Incident[], most: number): Incident[] {
	const kinds = [...groupBy(worstFirst, incidentName).values()];
	const inTurns = Array.from({length: most}, (_, turn) =>
		kinds.flatMap((kind) => kind[turn] ?? []),
	);
	const chosen = new Set(inTurns.flat().slice(0, most));
	return worstFirst.filter((incident) => chosen.has(incident));
}

function countsByName(all: readonly Incident[]): string {
	const counts = new Map<string, number>();
	for (const incident of all) addTo(counts, incidentName(incident));
	const named = [...counts]
		.sort((a, b) => b[1] - a[1])
		.map(([name, count]) => `${clip(name, 40)} (${formatCount(count)})`);
	return `${formatCount(all.length)} in all: ${listSome(named, 12)}.`;
}
