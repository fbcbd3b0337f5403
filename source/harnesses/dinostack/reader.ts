import type {LogRow, Reader} from '../../parsing/format.ts';
import {checkFailed} from '../../sentinel/check-rules.ts';
import {protocolDrift, repeatedFailure} from '../../sentinel/conduct-rules.ts';
import type {FindingEvidence} from '../../sentinel/findings.ts';
import {reviewMissed} from '../../sentinel/review-rules.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {scopeBreach} from '../../sentinel/scope-rule.ts';
import {addTo} from '../../store/collections.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {Harness, HarnessContext} from '../../tracking/harness/harness.ts';
import type {DinoStackRow, NoticeRow, SpawnRow, TaskRow, TotalRow} from './rows.ts';
import {SpawnRuns} from './spawn-runs.ts';
import {findingSubject} from './work-items.ts';

/** The findings that come from notices, and not from a work item's reviews. */
const notices = {other: 'notices'};

export class DinoStackReader implements Reader<DinoStackRow> {
	readonly #harness: Harness;
	readonly #rules: Rules;
	readonly #runs: SpawnRuns;
	readonly #workarounds = new Map<string, number>();
	readonly #sessionsWithEvents = new Set<string>();

	constructor(harness: Harness, {rules}: HarnessContext) {
		this.#harness = harness;
		this.#rules = rules;
		this.#runs = new SpawnRuns(harness, rules);
		harness.declare(['sprints', 'stalls', 'findings'], startOfTime);
	}

	read(row: DinoStackRow): void {
		if (row.type === 'task') this.#readTask(row);
		else if (row.type === 'total') this.#readTotal(row);
		else if (row.type === 'notice') this.#readNotice(row);
		else if (row.type === 'spawn') this.#readSpawn(row);
	}

	#readSpawn(row: SpawnRow): void {
		if (row.session) this.#enter(row.session, row);
		if (row.completion) this.#runs.complete(row, row.completion);
		else this.#runs.start(row);
	}

	#enter(session: string, row: LogRow): void {
		if (this.#sessionsWithEvents.has(session)) return;
		this.#sessionsWithEvents.add(session);
		this.#harness.emit(row, {type: 'sprint', id: session});
		this.#harness.emit(row, {type: 'usage-withdrawn', key: session});
	}

	#readNotice(row: NoticeRow): void {
		const harness = this.#harness;
		const {at, task, session, notice} = row;
		if (session) this.#enter(session, row);
		const work = task === undefined ? undefined : findingSubject(this.#runs.items.get(task));
		const role = row.role ?? 'conductor';
		// The conductor is the session itself, which a transcript may list already.
		const ofSession = role === 'conductor' ? session : undefined;
		const own = {agent: role, work: task, sprint: work?.sprint ?? session, session: ofSession};
		const mark = (text: string): void =>
			harness.emit(row, {
				type: 'mark',
				subject: own,
				kind: 'event',
				note: {text},
			});
		const raiseOnAgent = (concern: FindingEvidence | undefined, about: string): void => {
			const where = {scope: notices, subject: own};
			harness.emit(row, {type: 'concern', ...where, concern, about, isLasting: true});
		};
		const raiseOnWork = (concern: FindingEvidence | undefined, about: string | undefined): void => {
			const subject = work?.agent ? {...own, agent: work.agent, session: undefined} : own;
			harness.emit(row, {type: 'concern', scope: notices, subject, concern, about});
		};
		harness.emit(row, {type: 'agent', id: role, isActive: true});

		switch (notice.event) {
			case 'overreach':
				raiseOnAgent(protocolDrift(notice.toolCalls), session ?? `${at}`);
				break;
			case 'disagreement':
				raiseOnWork(reviewMissed(notice.missed), task ?? session);
				break;
			case 'workaround': {
				const about = `${session} ${notice.tool}`;
				addTo(this.#workarounds, about);
				const what = `workarounds for ${notice.tool} in one session`;
				mark(`worked around a failure of ${notice.tool}`);
				raiseOnAgent(repeatedFailure(this.#rules, this.#workarounds.get(about) ?? 0, what), about);
				break;
			}
			case 'writeback':
				if (notice.outcome === 'dispatch_failed') {
					raiseOnWork(checkFailed('the tracker write-back could not be sent'), task);
				} else if (notice.outcome === 'dispatched') {
					harness.emit(row, {
						type: 'concern-cleared',
						scope: notices,
						kind: 'check_failed',
						about: task,
					});
				}
				mark(`tracker write-back ${notice.outcome ?? 'logged'}`);
				break;
			case 'other':
				mark(notice.name);
		}
	}

	#readTask(row: TaskRow): void {
		const harness = this.#harness;
		const item = this.#runs.items.get(row.task);
		// An undated row has its file's time, which may lie after that of the rows below it.
		if (item.listing?.file === row.file && item.listing.line > row.line) return;
		item.listing = row;
		item.producer ??= row.role;
		if (row.role) harness.emit(row, {type: 'agent', id: row.role});
		if (row.ticket) harness.emit(row, {type: 'sprint', id: row.ticket});
		this.#runs.items.update(item, row);
		const [scope, subject] = [{work: item.id}, findingSubject(item)];
		const concern = scopeBreach(row.inScope, row.modified);
		if (concern) harness.emit(row, {type: 'concern', scope, subject, concern, isLasting: true});
		else harness.emit(row, {type: 'concern-cleared', scope, kind: 'scope_breach'});
	}

	/** A session log's totals stand in for a session of which the events log has no row. */
	#readTotal(row: TotalRow): void {
		const harness = this.#harness;
		const {session, developer, tokens} = row;
		const profile = developer ? {details: [['Developer', developer] as const]} : undefined;
		harness.emit(row, {type: 'sprint', id: session, profile});
		if (!tokens || this.#sessionsWithEvents.has(session)) return;
		harness.emit(row, {type: 'usage-withdrawn', key: session});
		harness.emit(row, {type: 'usage', subject: {sprint: session, session}, tokens, key: session});
	}
}
