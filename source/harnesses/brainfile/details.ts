import {formatDuration} from '../../text/duration.ts';
import {listSome} from '../../text/words.ts';
import {type Detail, detailsOf} from '../../timeline/vocabulary.ts';
import {type Item, isEpic, isWithPerson} from './item.ts';

const list = (names: readonly string[] | undefined): string | undefined =>
	names && listSome(names, 6);

/** What the item was set up with. */
export function planDetails(item: Item): Detail[] {
	return detailsOf({
		Type: item.type !== 'task' && !isEpic(item) && item.type,
		Assignee: isWithPerson(item) && item.assignee,
		Priority: item.priority,
		Due: item.due,
		Tags: list(item.tags),
		Parent: item.parent,
		Deliverables: list(item.deliverables),
		'Related files': list(item.relatedFiles),
		Constraints: item.constraints || undefined,
	});
}

/** Where it stands now, then its plan. */
export function latestDetails(item: Item): Detail[] {
	const {subtasks, notes, cycleTime} = item;
	const current = detailsOf({
		'Cycle time': cycleTime !== undefined && formatDuration(cycleTime),
		Column: item.column,
		Columns: item.columnHistory?.join(' > '),
		Contract: item.status,
		Reworks: item.reworks || undefined,
		Subtasks: subtasks && `${subtasks.done} of ${subtasks.total} done`,
		'Files changed': list(item.filesChanged),
		Notes: notes?.length || undefined,
	});
	return [...current, ...planDetails(item)];
}
