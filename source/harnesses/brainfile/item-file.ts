import path from 'node:path';
import validator from '../../../schemas/brainfile-item.schema.json?validator';
import type {DocumentKind} from '../../parsing/format.ts';
import {explain, type Optional} from '../../parsing/validation.ts';
import {greatest} from '../../store/numbers.ts';
import {timeOf} from '../../text/timestamp.ts';
import {UserError} from '../../text/user-error.ts';
import {cycleTimeOf, type Item, statusOf} from './item.ts';
import {parseMarkdown} from './markdown.ts';

type Scalar = string | number;
type Scalars = string | (Scalar | null)[];

type Contract = Optional<{
	status: string;
	deliverables: (string | Optional<{path: Scalar}>)[];
	constraints: string | unknown[];
	metrics: Optional<{pickedUpAt: string; deliveredAt: string; reworkCount: number}>;
}>;

type FrontMatter = {readonly id: Scalar} & Optional<
	Record<'type' | 'title' | 'column' | 'assignee' | 'priority' | 'parentId' | 'dueDate', Scalar> &
		Record<'createdAt' | 'updatedAt' | 'completedAt', string> &
		Record<'tags' | 'relatedFiles', Scalars> & {
			subtasks: (string | Optional<{completed: boolean}>)[];
			contract: Contract;
		}
>;

const validFrontMatter = validator<FrontMatter>();

/** `board/<id>.md` or `logs/<id>.md`. */
export const itemFile: DocumentKind<Item> = {
	shape: 'document',
	recognises: isItemFile,
	parse(text, sink, disk) {
		const {frontMatter: fields, notes} = parseMarkdown(text);
		if (!validFrontMatter(fields)) throw new UserError(explain(validFrontMatter, fields));
		const metrics = fields.contract?.metrics;
		const times = {
			createdAt: timeOf(fields.createdAt),
			pickedUpAt: timeOf(metrics?.pickedUpAt),
			deliveredAt: timeOf(metrics?.deliveredAt),
		};
		const completedAt = timeOf(fields.completedAt);
		const updatedAt = timeOf(fields.updatedAt);
		let changedAt = greatest([...Object.values(times), updatedAt, completedAt]);
		if (!Number.isFinite(changedAt)) {
			const savedAt = disk.modifiedAt(sink.file.path);
			if (savedAt === undefined) throw new UserError('"createdAt" is missing');
			sink.warn('"createdAt" is missing, so the time of the file stands in');
			changedAt = Math.floor(savedAt);
		}

		const description = describe(fields);
		const isArchived = path.basename(path.dirname(path.resolve(sink.file.path))) === 'logs';
		// An item that is put back on the board may keep the time of its earlier completion.
		const isStillComplete =
			completedAt !== undefined && (!fields.column || completedAt >= changedAt);
		const isClosed =
			isArchived ||
			isStillComplete ||
			description.status === 'cancelled' ||
			/^(done|completed?)$/i.test(description.column ?? '');
		sink.add({
			at: Math.max(changedAt, notes.at(-1)?.at ?? changedAt),
			file: sink.file,
			line: 0,
			place: isArchived ? 'archive' : 'board',
			...description,
			...times,
			changedAt,
			closedAt: isClosed ? (completedAt ?? changedAt) : undefined,
			cycleTime: isClosed ? cycleTimeOf(times.createdAt, completedAt ?? updatedAt) : undefined,
			notes,
		});
	},
};

/** Pages of documentation sites have an id and a title too, but none of a board's keys. */
function isItemFile(head: string): boolean {
	const [before, frontMatter = ''] = head.split(/^---[ \t]*$/m, 2);
	const boardKey =
		/^["']?(column|contract|assignee|parentId|(created|updated|completed)At)["']? *:/m;
	return before === '' && /^["']?id["']? *:/m.test(frontMatter) && boardKey.test(frontMatter);
}

function describe(fields: FrontMatter): Partial<Item> & Pick<Item, 'id'> {
	const {contract, subtasks} = fields;
	const done = subtasks?.filter((subtask) => typeof subtask === 'object' && subtask.completed);
	const paths = contract?.deliverables?.map((each) =>
		typeof each === 'string' ? each : (each.path ?? null),
	);
	return {
		id: String(fields.id),
		type: wordsOf(fields.type),
		title: wordsOf(fields.title),
		assignee: wordsOf(fields.assignee),
		parent: wordsOf(fields.parentId),
		priority: wordsOf(fields.priority),
		due: wordsOf(fields.dueDate),
		tags: listOf(fields.tags),
		column: wordsOf(fields.column),
		status: statusOf(contract?.status),
		reworks: contract?.metrics?.reworkCount ?? undefined,
		constraints: contract?.constraints ? [contract.constraints].flat().length : undefined,
		deliverables: listOf(paths),
		relatedFiles: listOf(fields.relatedFiles),
		subtasks: subtasks?.length ? {done: done?.length ?? 0, total: subtasks.length} : undefined,
	};
}

function wordsOf(value: Scalar | null | undefined): string | undefined {
	return String(value ?? '').trim() || undefined;
}

function listOf(values: Scalars | null | undefined): string[] | undefined {
	return values ? [values].flat().flatMap((value) => wordsOf(value) ?? []) : undefined;
}
