// What a run's events come to: nudges, findings, model changes and plain marks.
import {detailsOf, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {checksChanged} from '../../sentinel/check-rules.ts';
import {repeatedFailure} from '../../sentinel/conduct-rules.ts';
import {Findings} from '../../sentinel/findings.ts';
import type {Rules} from '../../sentinel/rules.ts';
import type {Digest} from '../../store/digest.ts';
import {SortedTimes} from '../../store/series.ts';
import {hour} from '../../text/duration.ts';
import {phrase} from '../../text/words.ts';
import type {EventRow} from './rows.ts';
import {inWords, isReply} from './statuses.ts';

const people = new Set(['user_cli', 'user_intervention', 'user']);

const checks = new Map([
	['protected_tests_revised', 'protected tests'],
	['verification_commands_changed', 'verification commands'],
]);

export class RunEvents {
	readonly #timeline: Timeline;
	readonly #rules: Rules;
	readonly #findings: Findings;
	readonly #seen = new Set<Digest>();
	readonly #recoveries = new SortedTimes();

	constructor(timeline: Timeline, rules: Rules) {
		this.#timeline = timeline;
		this.#rules = rules;
		this.#findings = new Findings(timeline, rules);
	}

	/** True once for each event: `autocode events` prints the whole list every time. */
	isNew({identity}: EventRow): boolean {
		const isNew = !this.#seen.has(identity);
		this.#seen.add(identity);
		return isNew;
	}

	add(row: EventRow, subject: Subject): void {
		const {at, kind, actor, attempt, pointer} = row;
		const {nudges, marks} = this.#timeline.tables;
		const details = detailsOf({
			Actor: actor,
			Attempt: attempt,
			Time: !row.isDated && "its neighbour's",
		});
		const note = {pointer, details};
		const point = {subject, origin: row};
		if (isByPerson(row)) {
			const outcome = isReply(kind) ? 'follow-up' : 'intervention';
			nudges.addPoint(at, {...point, kind, outcome, note});
		}
		if (kind === 'route_assignment') {
			const {role, fromModel: from, toModel: to} = row;
			if (role) this.#timeline.agent(role, at).useModel(at, to);
			const text = phrase(['changed model', from && `from ${from}`, to && `to ${to}`]);
			if (!to || from !== to) marks.addPoint(at, {...point, kind: 'model', note: {...note, text}});
		} else if (!isByPerson(row) && kind !== 'automatic_timeout_recovery') {
			marks.addPoint(at, {...point, kind: 'event', note: {...note, text: inWords(kind)}});
		}
		this.#raiseFindings(row, subject);
	}

	#raiseFindings(row: EventRow, subject: Subject): void {
		const {at, kind} = row;
		const occasion = {at, subject, origin: row};
		const changed = checks.get(kind);
		if (changed) this.#findings.raise(checksChanged(changed), {...occasion, about: kind});
		if (!/^automatic_.+_recovery$/.test(kind)) return;
		this.#recoveries.add(at);
		const count = this.#recoveries.countUpTo(at) - this.#recoveries.countUpTo(at - hour - 1);
		const what = 'automatic recoveries within an hour';
		this.#findings.raise(repeatedFailure(this.#rules, count, what), occasion);
	}
}

/** By actor, not by kind. Two kinds of retry that a person allows were written without one. */
function isByPerson({actor, kind}: EventRow): boolean {
	return actor === undefined ? kind.endsWith('_retry_authorized') : people.has(actor);
}
