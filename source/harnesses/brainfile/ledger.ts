import validator from '../../../schemas/brainfile-ledger.schema.json?validator';
import type {JsonObject, LogKind} from '../../parsing/format.ts';
import {accept, type Optional, textOf} from '../../parsing/validation.ts';
import {hour} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {cycleTimeOf, type Item, statusOf} from './item.ts';

type Line = {readonly id: string; readonly completedAt: string} & Optional<
	Record<'type' | 'title' | 'assignee' | 'priority' | 'parentId' | 'contractStatus', string> &
		Record<'columnHistory' | 'tags' | 'relatedFiles' | 'filesChanged' | 'deliverables', string[]> &
		Record<'validationAttempts' | 'subtasksCompleted' | 'subtasksTotal', number> & {
			createdAt: string;
			cycleTimeHours: number;
			constraints: unknown[];
		}
>;

const validLine = validator<Line>();

export const ledger: LogKind<Item> = {
	shape: 'lines',
	// A completion that is rolled back is cut off the end again.
	replaced: true,
	recognises: isLedgerLine,
	open: (sink) => (line) => {
		if (!accept(validLine, line, sink)) return;
		const {id, subtasksCompleted: done, subtasksTotal: total, cycleTimeHours: hours} = line;
		const closedAt = timeOf(line.completedAt);
		const createdAt = timeOf(line.createdAt);
		if (createdAt === undefined) sink.warn('"createdAt" is missing, so the item was never open');
		else if (createdAt > closedAt) sink.warn('"completedAt" is before "createdAt"');
		sink.add({
			at: closedAt,
			file: sink.file,
			line: sink.line,
			place: 'ledger',
			id,
			type: textOf(line.type),
			title: textOf(line.title),
			assignee: textOf(line.assignee?.trim()),
			parent: textOf(line.parentId),
			priority: textOf(line.priority),
			tags: line.tags ?? undefined,
			columnHistory: line.columnHistory ?? undefined,
			status: statusOf(line.contractStatus),
			reworks: line.validationAttempts ?? undefined,
			constraints: line.constraints?.length,
			deliverables: line.deliverables ?? undefined,
			relatedFiles: line.relatedFiles ?? undefined,
			filesChanged: line.filesChanged?.filter((file) => !isBookkeeping(file, id)),
			subtasks: total && typeof done === 'number' ? {done, total} : undefined,
			createdAt,
			changedAt: closedAt,
			closedAt,
			// The ledger's own figure is rounded, so it serves only where a time is missing.
			cycleTime:
				cycleTimeOf(createdAt, closedAt) ?? (hours && hours > 0 ? hours * hour : undefined),
		});
	},
};

function isLedgerLine(value: JsonObject): boolean {
	if (!('id' in value) || 'at' in value) return false;
	if ('cycleTimeHours' in value) return true;
	const hasItemType = ['task', 'epic', 'adr'].includes(value.type as string);
	return 'completedAt' in value && ('filesChanged' in value || hasItemType);
}

/** Brainfile's own files. The item's stands in for the changed files when none was declared. */
function isBookkeeping(file: string, id: string): boolean {
	return file === `${id}.md` || /(^|[/\\])\.brainfile[/\\]/.test(file);
}
