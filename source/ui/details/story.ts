// Dated lines in a details view. Each is a place that the playhead can go.
import {describeEvent} from '../../crew/incidents/describe.ts';
import {storyOfWork} from '../../crew/query/feed.ts';
import type {CrewQuery, FeedEvent} from '../../crew/query/query.ts';
import {formatNear} from '../../text/clock.ts';
import {formatCount} from '../../text/words.ts';
import {eventRow, toneOf} from '../event-row.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Sheet} from '../sheet.ts';

/** It goes without saying that a message starts a run. */
export function shortStoryOf(query: CrewQuery, work: string): FeedEvent[] {
	const story = storyOfWork(query, work);
	const messages = new Set(
		story.filter(({fact}) => fact.table === 'deliveries').map(({time}) => time),
	);
	return story.filter(
		({fact, side, time}) => !(fact.table === 'runs' && side === 'start' && messages.has(time)),
	);
}

const longestStory = 200;

export function tellStory(
	sheet: Sheet,
	heading: string,
	story: readonly FeedEvent[],
	{at, nameOf}: ScreenModel['snapshot'],
): void {
	if (story.length === 0) return;
	sheet.heading(heading);
	const untold = story.length - longestStory;
	if (untold > 0) sheet.text(`after ${formatCount(untold)} earlier events`, 'dim');
	for (const event of story.slice(-longestStory)) {
		const text = describeEvent(event, nameOf);
		sheet.entry(formatNear(event.time, at), text, toneOf(event), eventRow(event));
	}
}
