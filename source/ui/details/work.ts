import {describeOrigin} from '../../crew/incidents/describe.ts';
import {type Fact, lengthOf} from '../../crew/query/fact.ts';
import type {CrewQuery} from '../../crew/query/query.ts';
import {sprintName} from '../../crew/snapshot/sprints.ts';
import {boundCost, costOf} from '../../pricing/cost.ts';
import {addTokens, noTokens} from '../../pricing/tokens.ts';
import {sum} from '../../store/numbers.ts';
import {formatNear} from '../../text/clock.ts';
import {formatDuration} from '../../text/duration.ts';
import {phrase, plural} from '../../text/words.ts';
import {detailsOf, whoseTurn} from '../../timeline/vocabulary.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Sheet} from '../sheet.ts';
import {describeCost, describeTokens} from './spending.ts';
import {shortStoryOf, tellStory} from './story.ts';

export function describeWork(
	sheet: Sheet,
	id: string,
	query: CrewQuery,
	{snapshot}: ScreenModel,
): void {
	const {at, nameOf} = snapshot;
	const lives = query.onWork('work', id);
	const item = lives.at(-1);
	if (item) {
		const {note} = item;
		const stalls = query.onWork('stalls', id);
		const usage = query.onWork('usage', id);
		const tokens = usage.map((use) => use.tokens ?? noTokens);
		const timeIn = (facts: readonly Fact[]): string =>
			formatDuration(sum(facts.map((fact) => lengthOf(fact, at))));
		const turn = note.turn === 'operator' ? 'yours' : nameOf(whoseTurn(item, note));
		sheet.details(
			detailsOf({
				Title: note.title,
				State: phrase([stateOf(item, at), note.phase], ', '),
				'Whose turn': item.end === undefined && turn,
				Producer: nameOf(item.agent),
				Reviewer: nameOf(item.peer),
				Sprint: sprintName(query, item.sprint),
				Round: note.round,
				'Time open': timeIn(lives),
				Stalled: stalls.length > 0 && `${timeIn(stalls)} in ${plural(stalls.length, 'stall')}`,
				Tokens: usage.length > 0 && describeTokens(tokens.reduce(addTokens), query.crew),
				Cost: usage.length > 0 && describeCost(boundCost(costOf(usage), query.crew)),
			}),
		);
		sheet.details(note.details);
		sheet.entry('From', `${describeOrigin(item)} (${item.provenance})`);
	} else sheet.text('No such work item is recorded at this time.', 'dim');
	tellStory(sheet, 'Story', shortStoryOf(query, id), snapshot);
}

function stateOf({start, end, outcome}: Fact<'work'>, at: number): string {
	if (end === undefined) return `open since ${formatNear(start, at)}`;
	return `${outcome ?? 'ended'} ${formatNear(end, at)}`;
}
