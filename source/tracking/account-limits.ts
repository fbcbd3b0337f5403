// Usage limits belong to an account, so a reading from any of its sessions replaces the one before
// it. An account is known by its root, the folder in which its program keeps its files.

import {Findings} from '../sentinel/findings.ts';
import {usageLimit} from '../sentinel/limit-rules.ts';
import type {Rules} from '../sentinel/rules.ts';
import {minute} from '../text/duration.ts';
import type {Episodes, RowId} from '../timeline/episodes.ts';
import type {Agent} from './agent/agent.ts';
import type {LimitReading, TrackingEvent} from './events.ts';

type Written = LimitReading & {
	readonly at: number;
	readonly table: Episodes<'limits'>;
	readonly row: RowId;
};

type Warning = {readonly findings: Findings; readonly resetsAt: number};

/** A reading comes with every response. One that says nothing new is written only this often. */
const refreshEvery = minute;
/** Readings of one window give reset times that differ by a few seconds. */
const isSameReset = (a: number, b: number): boolean => Math.abs(a - b) < 5 * minute;

export class AccountLimits {
	readonly #rules: Rules;
	readonly #latest = new Map<string, Written>();
	readonly #warnings = new Map<string, Warning>();

	constructor(rules: Rules) {
		this.#rules = rules;
	}

	read(
		event: TrackingEvent,
		reading: LimitReading,
		session: Agent,
		root: string | undefined,
	): void {
		const {at, thread} = event;
		const {window, percent, resetsAt} = reading;
		const name = `${thread.program} ${window}`;
		const key = `${name} ${root}`;
		const before = this.#latest.get(key);
		if (resetsAt <= at || (before && !isNews(at, reading, before))) return;
		if (before?.table.isOpen(before.row, at)) before.table.setEnd(before.row, at, at, undefined);
		const table = session.project.timeline.tables.limits;
		const note = {program: thread.program, root, percent, resetsAt};
		const row = table.add({
			subject: {},
			origin: event,
			start: at,
			end: resetsAt,
			kind: window,
			note,
		});
		this.#latest.set(key, {...reading, at, table, row});
		this.#warn(event, key, name, reading, session);
	}

	/** A refused turn has no percentage and raises nothing, since its wait is an alarm already. */
	#warn(
		event: TrackingEvent,
		key: string,
		name: string,
		reading: LimitReading,
		session: Agent,
	): void {
		const {at} = event;
		const {percent, resetsAt} = reading;
		if (percent === undefined) return;
		const earlier = this.#warnings.get(key);
		if (earlier && isSameReset(earlier.resetsAt, resetsAt)) return;
		// The window has been reset, perhaps before its time.
		earlier?.findings.clear('usage_limit', at);
		this.#warnings.delete(key);
		const concern = usageLimit(this.#rules, name, percent);
		if (!concern) return;
		const findings = new Findings(session.project.timeline, this.#rules);
		findings.raise(concern, {
			at,
			subject: session.listedSubject,
			origin: event,
			clearsAt: resetsAt,
		});
		this.#warnings.set(key, {findings, resetsAt});
	}
}

function isNews(at: number, {percent, resetsAt}: LimitReading, before: Written): boolean {
	if (at < before.at) return false;
	const isSame = percent === before.percent && isSameReset(resetsAt, before.resetsAt);
	return !isSame || at - before.at >= refreshEvery;
}
