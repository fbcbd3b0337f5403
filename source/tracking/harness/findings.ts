// A harness's findings: those that Sentinel's rules raise, and those of its own watchdog.

import {Findings} from '../../sentinel/findings.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/collections.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {Subject, WorkId} from '../../timeline/vocabulary.ts';
import type {LogRow} from '../events.ts';
import type {FindingEvent, FindingScope} from './events.ts';

type Of<Type> = Extract<FindingEvent, {type: Type}>;

export class HarnessFindings {
	readonly #table: Episodes<'findings'>;
	readonly #rules: Rules;
	readonly #onWork = new Map<WorkId, Findings>();
	readonly #others = new Map<string, Findings>();
	/** The watchdog's open findings, by work item. */
	readonly #reported = new Map<WorkId | undefined, Set<RowId>>();

	constructor(table: Episodes<'findings'>, rules: Rules) {
		this.#table = table;
		this.#rules = rules;
	}

	raise(row: LogRow, event: Of<'concern'>): void {
		const {concern, scope, subject, about, clearable} = event;
		if (!concern) return;
		const findings = this.#in(scope);
		const where = {at: row.at, origin: row, subject, about, clearable};
		if (event.isLasting) findings.raiseOnce(concern, where);
		else findings.raise(concern, where);
	}

	clear(at: number, {scope, kind, about}: Of<'concern-cleared'>): void {
		const findings = 'work' in scope ? this.#onWork.get(scope.work) : this.#others.get(scope.other);
		findings?.clear(kind, at, about);
		if ('work' in scope && findings?.isEmpty) this.#onWork.delete(scope.work);
	}

	hasAny(work: WorkId): boolean {
		return this.#onWork.has(work);
	}

	renew(at: number, {work, isDropped}: Of<'concerns-renewed'>): void {
		this.#onWork.get(work)?.keepOpen(at, isDropped ? 0 : undefined);
	}

	/** Passes an item's findings on to another. */
	move(at: number, work: WorkId, heir: Subject): void {
		const findings = this.#onWork.get(work);
		this.#onWork.delete(work);
		if (findings) this.#in({work: heir.work as WorkId}).adopt(findings, at, heir);
	}

	report(row: LogRow, {subject, kind, note}: Of<'finding'>): void {
		const table = this.#table;
		const open = getOrCreate(this.#reported, subject.work, () => new Set<RowId>());
		const [repeat] = this.#matching(open, subject.agent, kind);
		if (repeat === undefined) {
			open.add(table.add({subject, origin: row, kind: kind ?? 'finding', start: row.at, note}));
		} else if (note.severity && note.severity !== table.read(repeat).note?.severity) {
			open.delete(repeat);
			open.add(table.revise(repeat, row.at, {note}));
		}
	}

	/** Returns whether it closed any. */
	clearReported(at: number, {agent, kind, work: named}: Of<'finding-cleared'>): boolean {
		let isUsed = false;
		for (const work of named ? [named] : this.#reported.keys()) {
			const open = this.#reported.get(work) ?? new Set();
			for (const finding of this.#matching(open, agent, kind)) {
				this.#table.setEnd(finding, at, at, 'cleared');
				open.delete(finding);
				isUsed = true;
			}
			if (open.size === 0) this.#reported.delete(work);
		}
		return isUsed;
	}

	#matching(
		open: ReadonlySet<RowId>,
		agent: string | undefined,
		kind: string | undefined,
	): RowId[] {
		return [...open].filter((finding) => {
			const {subject, kind: own} = this.#table.read(finding);
			return (!agent || subject.agent === agent) && (!kind || own === kind);
		});
	}

	#in(scope: FindingScope): Findings {
		const create = (): Findings => new Findings(this.#table, this.#rules);
		return 'work' in scope
			? getOrCreate(this.#onWork, scope.work, create)
			: getOrCreate(this.#others, scope.other, create);
	}
}
