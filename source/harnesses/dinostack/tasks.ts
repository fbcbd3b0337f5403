// Parses tasks.jsonl, whose rows are partial and fold by task in file order.
import validator from '../../../schemas/dinostack-task.schema.json?validator';
import type {LogKind, LogRow} from '../../parsing/format.ts';
import {keywords} from '../../parsing/keywords.ts';
import {accept, type Optional} from '../../parsing/validation.ts';
import {timeOf} from '../../text/timestamp.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {DinoStackRow, TaskRow} from './rows.ts';

type TaskLine = {readonly task_id: string} & Optional<{
	ticket_id: string;
	unit_slug: string;
	session_id: string;
	assigned_agent: string;
	depends_on: string[];
	created_at: string;
	updated_at: string;
	status: string;
	inputs: Optional<{files_in_scope: string[]}>;
	outputs: Optional<{files_modified: string[]}>;
	files_modified: string[];
}>;

type Task = {readonly row: TaskRow; readonly owner: string | undefined};

const statuses = ['pending', 'in_progress', 'done', 'failed', 'blocked', 'abandoned'];
const statusOf = keywords(statuses);

const validTask = validator<TaskLine>();

export const tasksLog: LogKind<DinoStackRow> = {
	shape: 'lines',
	recognises: (value) =>
		'task_id' in value &&
		!('event' in value) &&
		// An Autocode state that was saved on one line has a task_id and a status too.
		!('user_events' in value) &&
		['status', 'ticket_id', 'unit_slug'].some((key) => key in value),
	open(sink, disk) {
		const tasks = new Map<string, Task>();
		const latestDated = new Map<string, number>();
		let lastTime: number | undefined;
		return (line) => {
			if (!accept(validTask, line, sink)) return;
			const status = line.status ? statusOf(line.status) : undefined;
			if (status && !statuses.includes(status)) {
				sink.warn(`"status" is none of ${statuses.join(', ')}, so the task counts as unfinished`);
			}
			const earlier = tasks.get(line.task_id);
			const notBefore = latestDated.get(line.task_id) ?? startOfTime;
			// An undated row came no sooner than the one above it.
			lastTime = timeOf(line.updated_at ?? line.created_at) ?? lastTime;
			const at = lastTime ?? disk.modifiedAt(sink.file.path);
			if (at === undefined) return sink.skip('"updated_at" is missing');
			const task = merged(
				earlier,
				{...line, status},
				{
					at: Math.max(at, notBefore),
					file: sink.file,
					line: sink.line,
				},
			);
			tasks.set(line.task_id, task);
			if (lastTime !== undefined) latestDated.set(line.task_id, task.row.at);
			const created = timeOf(line.created_at);
			if (!earlier && created !== undefined && created < at) {
				sink.add({...task.row, at: created, status: 'pending', modified: []});
			}
			sink.add(task.row);
		};
	},
};

function merged(earlier: Task | undefined, line: TaskLine, place: LogRow): Task {
	const before = earlier?.row;
	const session = line.session_id ?? undefined;
	const claims = line.status === 'in_progress';
	const fromOwner = !earlier?.owner || !session || session === earlier.owner;
	const counts = before?.status !== 'done' && (claims || fromOwner);
	const modified = line.files_modified ?? line.outputs?.files_modified;
	return {
		owner: counts && claims ? session : earlier?.owner,
		row: {
			type: 'task',
			...place,
			task: line.task_id,
			ticket: line.ticket_id || before?.ticket,
			title: line.unit_slug || before?.title,
			role: line.assigned_agent || before?.role,
			status: (counts ? line.status : undefined) ?? before?.status ?? 'pending',
			dependsOn: line.depends_on ?? before?.dependsOn ?? [],
			inScope: line.inputs?.files_in_scope ?? before?.inScope ?? [],
			modified: (claims || fromOwner ? modified : undefined) ?? before?.modified ?? [],
		},
	};
}
