import type {TimeWindow} from '../../crew/query/view.ts';
import {withoutTitles} from '../../export/titles.ts';
import type {Options} from '../flags/options.ts';
import {lastDay, type Opened, openCrew} from './open-crew.ts';

/** The crew for a post-mortem: at its end by default, and without titles if so asked. */
export async function openForSharing(
	options: Options,
	transcriptWindow: TimeWindow = lastDay,
): Promise<Opened> {
	const opened = await openCrew(options, {at: 'end', window: 'all', transcriptWindow});
	// Titles go only now, because a filter may name one.
	if (options.flags.titles !== false) return opened;
	return {...opened, snapshot: withoutTitles(opened.snapshot.query)};
}
