import {hour} from '../text/duration.ts';
import type {Episodes, RowId} from '../timeline/episodes.ts';
import type {Origin, Severity, Subject} from '../timeline/vocabulary.ts';
import {givenUpAfter} from '../timeline/vocabulary.ts';
import type {FindingKind, Rules} from './rules.ts';
import {isRuleOn} from './rules.ts';

/** What a rule returns when its condition holds. */
export type FindingEvidence = {
	readonly kind: FindingKind;
	readonly severity: Severity;
	readonly evidence: string;
	/** Which limit was passed, since one row may pass several. */
	readonly limitName?: string | undefined;
};

export type FindingKey = {
	readonly at: number;
	readonly subject: Subject;
	readonly origin: Origin;
	/** Tells apart conditions of one kind, such as two failing tools. */
	readonly about?: string | undefined;
	/** A later row may clear it. Otherwise it stays open for an hour. */
	readonly clearable?: boolean | undefined;
	/** When the condition clears by itself, where that is known. */
	readonly clearsAt?: number | undefined;
};

type Raised = {row: RowId; clearable: boolean};

/** The findings on one thing (a work item, a session): one for each condition, however repeated. */
export class Findings {
	private readonly table: Episodes<'findings'>;
	private readonly rules: Rules;
	private readonly raised = new Map<string, Raised>();

	constructor(table: Episodes<'findings'>, rules: Rules) {
		this.table = table;
		this.rules = rules;
	}

	get isEmpty(): boolean {
		return this.raised.size === 0;
	}

	/** Raises a finding unless the condition has an open one, which it may make critical. */
	raise(finding: FindingEvidence | undefined, where: FindingKey): void {
		if (!finding || !isRuleOn(this.rules, finding.kind)) return;
		const {at, subject, origin, about, clearable = false, clearsAt} = where;
		const key = keyOf(finding.kind, about);
		const earlier = this.raised.get(key);
		const {kind, severity, evidence, limitName} = finding;
		const latest = {
			end: clearsAt ?? at + (clearable ? givenUpAfter : hour),
			note: {provenance: 'derived', severity, evidence, limitName},
		} as const;
		if (!earlier || !this.table.isOpen(earlier.row, at)) {
			const outcome = clearsAt === undefined ? 'expired' : 'cleared';
			const row = this.table.add({subject, origin, kind, start: at, outcome, ...latest});
			this.raised.set(key, {row, clearable});
		} else if (
			severity === 'critical' &&
			this.table.read(earlier.row).note?.severity !== severity
		) {
			earlier.row = this.table.revise(earlier.row, at, {
				...latest,
				file: origin.file,
				line: origin.line,
			});
		}
	}

	/** For a condition that stays true once reached, such as a count passing its threshold. */
	raiseOnce(finding: FindingEvidence | undefined, where: FindingKey): void {
		if (finding && !this.raised.has(keyOf(finding.kind, where.about))) {
			this.raise(finding, where);
		}
	}

	clear(kind: FindingKind, at: number, about?: string): void {
		const key = keyOf(kind, about);
		const raised = this.raised.get(key);
		if (raised && this.table.isOpen(raised.row, at)) {
			this.table.setEnd(raised.row, at, at, 'cleared');
		}
		this.raised.delete(key);
	}

	/** Notes a sign of life, after which clearable findings are given up in `length`. */
	keepOpen(at: number, length = givenUpAfter): void {
		for (const {row, clearable} of this.raised.values()) {
			if (clearable && this.table.isOpen(row, at)) {
				this.table.setEnd(row, at, at + length, 'expired');
			}
		}
	}

	/** Takes over the findings raised before it was known which work they concern. */
	adopt(other: Findings, at: number, subject: Subject): void {
		for (const [key, {row}] of other.raised) {
			if (!this.table.isOpen(row, at)) continue;
			const own = this.raised.get(key);
			if (own && this.table.isOpen(own.row, at)) this.table.withdraw(row, at);
			else this.raised.set(key, {row: this.table.revise(row, at, {subject}), clearable: true});
		}
		other.raised.clear();
	}
}

function keyOf(kind: FindingKind, about: string | undefined): string {
	return about === undefined ? kind : `${kind} ${about}`;
}
