// Todos, plan steps and tasks, as work.

import {addTo} from '../../store/maps.ts';
import {hour} from '../../text/duration.ts';
import {untilFree} from '../../timeline/made-up-ids.ts';
import {detailsOf, type Subject, startOfTime, type WorkOutcome} from '../../timeline/vocabulary.ts';
import type {ItemStatus, LogRow, TaskChange, Todo} from '../events.ts';
import type {Work, WorkStated} from '../work.ts';

type Entry = {
	readonly title: string | undefined;
	readonly status: ItemStatus;
	readonly owner?: string | undefined;
	readonly agent: string | undefined;
	readonly sprint: string | undefined;
};

type Item = {readonly id: string; entry?: Entry; stated?: WorkStated};

const outcomes: Readonly<Partial<Record<ItemStatus, WorkOutcome>>> = {
	completed: 'completed',
	deleted: 'cancelled',
};

export class Checklist {
	private readonly work: Work;
	private readonly prefix: string;
	private readonly tasks = new Map<string, Item>();
	private readonly open = new Set<Item>();
	private todos = new Map<string, Item>();
	private todoCount = 0;
	private lastSign: LogRow | undefined;
	private flushedAt = startOfTime;

	constructor(work: Work, prefix: string) {
		this.work = work;
		this.prefix = prefix;
	}

	/** The item that the agent has in progress. */
	currentOf(agent: string): string | undefined {
		for (const {id, entry} of this.open) {
			if (entry?.status === 'in_progress' && entry.agent === agent) return id;
		}
		return undefined;
	}

	/** A todo has no id, so it is known by its title. One dropped unfinished is cancelled. */
	restate(row: LogRow, todos: readonly Todo[], {agent, sprint}: Subject): void {
		const former = this.todos;
		const repeats = new Map<string, number>();
		this.todos = new Map();
		for (const {title, status} of todos) {
			addTo(repeats, title);
			const key = `${repeats.get(title)} ${title}`;
			const item = former.get(key) ?? this.create(`.${++this.todoCount}`);
			former.delete(key);
			this.todos.set(key, item);
			this.write(item, row, {title, status, agent, sprint});
		}
		for (const item of former.values()) {
			if (item.entry && this.open.has(item)) {
				this.write(item, row, {...item.entry, status: 'deleted'});
			}
		}
	}

	/** `owner` is the agent that the change's owner stands for, if it is a known one. */
	change(row: LogRow, change: TaskChange, by: Subject, owner: string | undefined): void {
		const item = this.tasks.get(change.task) ?? this.create(`#${change.task}`);
		const {entry} = item;
		const takesIt = change.status === 'in_progress' && !(change.owner ?? entry?.owner);
		this.tasks.set(change.task, item);
		this.write(item, row, {
			title: change.title ?? entry?.title,
			status: change.status ?? entry?.status ?? 'pending',
			owner: change.owner ?? entry?.owner,
			agent: owner ?? (takesIt ? by.agent : (entry?.agent ?? by.agent)),
			sprint: entry?.sprint ?? by.sprint,
		});
	}

	/** Gives a newly named sub-agent the tasks that were assigned to that name. */
	assign(row: LogRow, owner: string, agent: string | undefined): void {
		for (const item of this.open) {
			if (item.entry?.owner === owner) this.write(item, row, {...item.entry, agent});
		}
	}

	/** Each sign of life moves the open items' 24-hour deadline. Todos cannot stall, so once an hour is enough. */
	keepAlive(row: LogRow): void {
		const {at} = row;
		if (at - this.flushedAt > hour) {
			this.flush();
			for (const item of this.open) {
				if (!this.work.isOpen(item.id, at)) this.open.delete(item);
			}
		}
		if (at >= (this.lastSign ?? row).at) this.lastSign = row;
	}

	/** Writes the deadline, which may otherwise be an hour behind. */
	flush(): void {
		const row = this.lastSign;
		if (!row || row.at === this.flushedAt) return;
		this.flushedAt = row.at;
		for (const {stated} of this.open) if (stated) this.work.read(row, stated);
	}

	private create(suffix: string): Item {
		return {id: untilFree(this.prefix + suffix, (id) => this.work.subjectOf(id) !== undefined)};
	}

	private write(item: Item, row: LogRow, entry: Entry): void {
		const {title, status, owner, agent, sprint} = entry;
		const outcome = outcomes[status];
		const before = item.entry;
		const isSame =
			status === before?.status &&
			title === before.title &&
			owner === before.owner &&
			agent === before.agent;
		if (isSame && (outcome || this.open.has(item))) return;
		item.entry = entry;
		item.stated = {
			type: 'work',
			subject: {agent, work: item.id, sprint},
			note: {title, phase: status.replace('_', ' '), details: detailsOf({Owner: owner})},
			status: outcome ?? 'open',
		};
		this.work.read(row, item.stated);
		if (outcome) this.open.delete(item);
		else this.open.add(item);
	}
}
