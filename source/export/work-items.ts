// A work item as it stood at the export's present.
import {writeNote} from '../harnesses/crew-record/notes.ts';
import {type RecordWork, unknown} from '../harnesses/crew-record/record.ts';
import {timeOf, toTimestamp} from '../text/timestamp.ts';
import {optionalTimestamp, sourceOf} from './items.ts';
import type {Version} from './versions.ts';

export function workItem({project, fact}: Version<'work'>, present: number): RecordWork {
	const {title, round, ...note} = fact.note;
	const original = note.original as RecordWork | undefined;
	const recorded = original && asOf(original, present, project.timeline.present ?? present);
	const commissioner = original?.commissioned_by;
	const isOpenState = recorded?.work_state && !closedStates.includes(recorded.work_state);
	return {
		id: fact.work as string,
		...recorded,
		title,
		producer: fact.agent,
		reviewer: fact.peer,
		commissioned_by: commissioner && project.agentId(commissioner),
		created_at: toTimestamp(fact.start),
		updated_at:
			recorded?.updated_at ?? toTimestamp(Math.max(fact.knownFrom, fact.end ?? fact.knownFrom)),
		work_state: fact.outcome ?? (isOpenState ? (recorded.work_state as string) : 'open'),
		review_state: recorded?.review_state ?? unknown,
		round,
		source: sourceOf(fact),
		ended_at: optionalTimestamp(fact.end),
		sprint: fact.sprint,
		known_from: toTimestamp(fact.knownFrom),
		note: writeNote(note, present),
	};
}

const closedStates = ['completed', 'cancelled', 'lost'];

/** A record's work item, without what happened after `at`. */
function asOf(
	work: RecordWork,
	at: number,
	recordPresent: number,
): Partial<Omit<RecordWork, 'id'>> {
	const {id: _, reports, git, effort, ...rest} = work;
	const updated = timeOf(work.updated_at) ?? recordPresent;
	const isPast = (item: {at?: string | undefined}): boolean => (timeOf(item.at) ?? updated) <= at;
	const commits = git?.commits?.filter(isPast);
	const dated = {reports: reports?.filter(isPast)};
	if (updated <= at) return {...rest, ...dated, git: git && {...git, commits}, effort};
	return {
		...dated,
		scope_paths: work.scope_paths,
		scope_loc: work.scope_loc,
		git: commits?.length ? {commits} : undefined,
		effort: effort && {...effort, actual_llm_hours: undefined},
	};
}
