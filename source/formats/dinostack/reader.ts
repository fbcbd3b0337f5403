import type {RowId} from '../../crew/episodes.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {checkFailed} from '../../sentinel/check-rules.ts';
import {protocolDrift, repeatedFailure} from '../../sentinel/conduct-rules.ts';
import {Findings} from '../../sentinel/findings.ts';
import {reviewMissed} from '../../sentinel/review-rules.ts';
import {scopeBreach} from '../../sentinel/scope-rule.ts';
import {addTo, getOrCreate} from '../../store/collections.ts';
import type {Reader, ReaderContext} from '../format.ts';
import type {DinoStackRow, NoticeRow, SpawnRow, TaskRow, TotalRow} from './rows.ts';
import {Runs} from './runs.ts';
import {findingSubject} from './work-items.ts';

export class DinoStackReader implements Reader<DinoStackRow> {
	readonly #timeline: Timeline;
	readonly #context: ReaderContext;
	readonly #runs: Runs;
	/** The findings that concern a session, not a work item. */
	readonly #findings: Findings;
	readonly #findingsElsewhere = new Map<Timeline, Findings>();
	readonly #workarounds = new Map<string, number>();
	readonly #sessionsWithEvents = new Set<string>();
	/** A session log's totals stand in for a session of which the events log has no row. */
	readonly #standIns = new Map<string, RowId>();

	constructor(timeline: Timeline, context: ReaderContext) {
		this.#timeline = timeline;
		this.#context = context;
		this.#runs = new Runs(timeline, context.rules);
		this.#findings = new Findings(timeline, context.rules);
		timeline.startRecording(['sprints', 'stalls', 'findings']);
		context.delegations.addHarness((delegate, at) => this.#runs.host(delegate, at));
	}

	read(row: DinoStackRow): void {
		if (row.type === 'task') this.#readTask(row);
		else if (row.type === 'total') this.#readTotal(row);
		else if (row.type === 'notice') this.#readNotice(row);
		else if (row.type === 'spawn') this.#readSpawn(row);
	}

	#readSpawn(row: SpawnRow): void {
		if (row.session) this.#enter(row.session, row.at);
		if (row.completion) this.#runs.complete(row, row.completion);
		else this.#runs.start(row);
		if (row.session) this.#context.delegations.announce(row.session, row.at);
	}

	#enter(session: string, at: number): void {
		if (this.#sessionsWithEvents.has(session)) return;
		this.#sessionsWithEvents.add(session);
		this.#timeline.sprint(session, at);
		this.#dropStandIn(session, at);
	}

	#readNotice(row: NoticeRow): void {
		const {at, task, session, notice} = row;
		if (session) this.#enter(session, at);
		const {items} = this.#runs;
		const work = task === undefined ? undefined : findingSubject(items.subjectOf(items.get(task)));
		const role = row.role ?? 'conductor';
		const sprint = work?.sprint ?? session;
		// Where a transcript covers the session, the conductor is listed already, as that session.
		const cover = role === 'conductor' ? this.#context.delegations.coverOf(session) : undefined;
		const timeline = cover?.timeline ?? this.#timeline;
		const own = cover?.subject() ?? {agent: role, work: task, sprint};
		const onWork = {agent: work?.agent ?? (cover ? undefined : role), work: task, sprint};
		const occasion = {at, origin: row, subject: own};
		const mark = (text: string): void => {
			timeline.tables.marks.addPoint(at, {subject: own, origin: row, kind: 'event', note: {text}});
		};
		if (!cover) timeline.agent(role, at).signs.add(at);

		switch (notice.event) {
			case 'overreach':
				this.#findingsIn(timeline).raiseOnce(protocolDrift(notice.toolCalls), {
					...occasion,
					about: session ?? `${at}`,
				});
				break;
			case 'disagreement':
				this.#findings.raise(reviewMissed(notice.missed), {
					...occasion,
					subject: onWork,
					about: task ?? session,
				});
				break;
			case 'workaround': {
				const about = `${session} ${notice.tool}`;
				addTo(this.#workarounds, about);
				const count = this.#workarounds.get(about) ?? 0;
				const concern = repeatedFailure(
					this.#context.rules,
					count,
					`workarounds for ${notice.tool} in one session`,
				);
				mark(`worked around a failure of ${notice.tool}`);
				this.#findingsIn(timeline).raiseOnce(concern, {...occasion, about});
				break;
			}
			case 'writeback':
				if (notice.outcome === 'dispatch_failed') {
					const concern = checkFailed('the tracker write-back could not be sent');
					this.#findings.raise(concern, {...occasion, subject: onWork, about: task});
				} else if (notice.outcome === 'dispatched') this.#findings.clear('check_failed', at, task);
				mark(`tracker write-back ${notice.outcome ?? 'logged'}`);
				break;
			case 'other':
				mark(notice.name);
		}
	}

	#findingsIn(timeline: Timeline): Findings {
		if (timeline === this.#timeline) return this.#findings;
		const create = (): Findings => new Findings(timeline, this.#context.rules);
		return getOrCreate(this.#findingsElsewhere, timeline, create);
	}

	#readTask(row: TaskRow): void {
		const {items} = this.#runs;
		const item = items.get(row.task);
		// An undated row has its file's time, which may lie after that of the rows below it.
		if (item.listing?.file === row.file && item.listing.line > row.line) return;
		item.listing = row;
		item.producer ??= row.role;
		if (row.role) this.#timeline.agent(row.role, row.at);
		if (row.ticket) this.#timeline.sprint(row.ticket, row.at);
		items.update(item, row);
		const subject = findingSubject(items.subjectOf(item));
		const breach = scopeBreach(row.inScope, row.modified);
		if (breach) items.findingsOf(item).raiseOnce(breach, {at: row.at, origin: row, subject});
		else item.findings?.clear('scope_breach', row.at);
	}

	#readTotal(row: TotalRow): void {
		const {at, session, developer, tokens} = row;
		const sprint = this.#timeline.sprint(session, at);
		if (developer) sprint.profile.set(at, {details: [['Developer', developer]]});
		if (!tokens || this.#sessionsWithEvents.has(session)) return;
		this.#dropStandIn(session, at);
		if (this.#context.delegations.coverOf(session)) return;
		const usage = this.#timeline.tables.usage.addPoint(at, {
			subject: {sprint: session},
			origin: row,
			tokens,
		});
		this.#standIns.set(session, usage);
		this.#timeline.startRecording(['tokens'], at);
	}

	#dropStandIn(session: string, at: number): void {
		const usage = this.#standIns.get(session);
		if (usage !== undefined) this.#timeline.tables.usage.withdraw(usage, at);
		this.#standIns.delete(session);
	}
}
