// A harness's findings: those that Sentinel's rules raise, and those of its own watchdog.

import {Findings} from '../../sentinel/findings.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {getOrCreate} from '../../store/collections.ts';
import type {RowId} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {Subject, WorkId} from '../../timeline/vocabulary.ts';
import type {Delegations} from '../delegations.ts';
import type {Row} from '../events.ts';
import type {FindingEvent, FindingScope} from './events.ts';

type Of<Type> = Extract<FindingEvent, {type: Type}>;

export class HarnessFindings {
	readonly #timeline: Timeline;
	readonly #rules: Rules;
	readonly #delegations: Delegations;
	readonly #onWork = new Map<WorkId, Findings>();
	/** By scope, or by the timeline of a session that a transcript covers. */
	readonly #others = new Map<string | Timeline, Findings>();
	/** The watchdog's open findings, by work item. */
	readonly #reported = new Map<WorkId | undefined, Set<RowId>>();

	constructor(timeline: Timeline, rules: Rules, delegations: Delegations) {
		this.#timeline = timeline;
		this.#rules = rules;
		this.#delegations = delegations;
	}

	raise(row: Row, event: Of<'concern'>): void {
		const {concern, scope, about, clearable} = event;
		if (!concern) return;
		const cover = this.#delegations.coverOf(event.session);
		const findings = cover
			? getOrCreate(this.#others, cover.timeline, () => new Findings(cover.timeline, this.#rules))
			: this.#in(scope);
		const subject = cover?.subject() ?? event.subject;
		const occasion = {at: row.at, origin: row, subject, about, clearable};
		if (event.isLasting) findings.raiseOnce(concern, occasion);
		else findings.raise(concern, occasion);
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

	report(row: Row, {subject, kind, note}: Of<'finding'>): void {
		const table = this.#timeline.tables.findings;
		const open = getOrCreate(this.#reported, subject.work, () => new Set<RowId>());
		const [repeat] = this.#matching(open, subject.agent, kind);
		if (repeat === undefined) {
			open.add(table.add({subject, origin: row, kind: kind ?? 'finding', start: row.at, note}));
		} else if (note.severity && note.severity !== table.note.get(repeat)?.severity) {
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
				this.#timeline.tables.findings.setEnd(finding, at, at, 'cleared');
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
			const label = this.#timeline.tables.findings.labelOf(finding);
			return (!agent || label.agent === agent) && (!kind || label.kind === kind);
		});
	}

	#in(scope: FindingScope): Findings {
		const create = (): Findings => new Findings(this.#timeline, this.#rules);
		return 'work' in scope
			? getOrCreate(this.#onWork, scope.work, create)
			: getOrCreate(this.#others, scope.other, create);
	}
}
