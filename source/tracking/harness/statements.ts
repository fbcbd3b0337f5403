// The events that have no lifecycle. They go into the timeline as the source states them.

import type {Pricer} from '../../pricing/pricer.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import {noTokens} from '../../timeline/vocabulary.ts';
import type {Delegations} from '../delegations.ts';
import type {Row} from '../events.ts';
import type {AgentStated, PointEvent, RecordStated, SprintStated, WholeEpisode} from './events.ts';
import type {SummedUsage} from './summed-usage.ts';

type Point<Type> = Extract<PointEvent, {type: Type}>;

export class Statements {
	readonly #timeline: Timeline;
	readonly #delegations: Delegations;
	readonly #pricer: Pricer;
	readonly #usage: SummedUsage;
	readonly #usageByKey = new Map<string, RowId>();

	constructor(timeline: Timeline, delegations: Delegations, pricer: Pricer, usage: SummedUsage) {
		this.#timeline = timeline;
		this.#delegations = delegations;
		this.#pricer = pricer;
		this.#usage = usage;
	}

	describeAgent(at: number, stated: AgentStated): void {
		const {id, profile, model, context, doing} = stated;
		const history = this.#timeline.agent(id, at);
		if (stated.isActive) history.signs.add(at);
		if (profile) history.describe(at, profile);
		if (model) history.model.set(at, model);
		history.useModel(at, stated.servedModel);
		if (context) history.context.set(at, {...history.context.at(at), ...context});
		if (doing !== undefined) history.doing.set(at, doing || undefined);
		for (const alias of stated.aliases ?? []) this.#timeline.aliases.set(alias, id);
		if (stated.constants) Object.assign(history, stated.constants);
	}

	describeSprint(at: number, {id, profile, end, isDeclared}: SprintStated): void {
		const sprint = this.#timeline.sprint(id, at);
		if (profile) sprint.profile.set(at, profile);
		sprint.end = end ?? sprint.end;
		sprint.isDeclared = isDeclared ?? sprint.isDeclared;
	}

	describeRecord(present: number, {document, isSynthetic, nudgeSummary}: RecordStated): void {
		Object.assign(this.#timeline, {present, document, synthetic: isSynthetic, nudgeSummary});
	}

	mark(origin: Row, {subject, session, kind, note}: Point<'mark'>): void {
		const cover = this.#delegations.coverOf(session);
		const {marks} = (cover?.timeline ?? this.#timeline).tables;
		marks.addPoint(origin.at, {subject: cover?.subject() ?? subject, origin, kind, note});
	}

	nudge(origin: Row, {subject, kind, manner: outcome, note}: Point<'nudge'>): void {
		this.#timeline.tables.nudges.addPoint(origin.at, {subject, origin, kind, outcome, note});
	}

	spend(origin: Row, {subject, tokens, model, key}: Point<'usage'>): void {
		const row = this.#usage.add(origin, subject, model, tokens);
		if (key !== undefined) this.#usageByKey.set(key, row);
	}

	withdrawUsage(at: number, key: string): void {
		const row = this.#usageByKey.get(key);
		if (row !== undefined) this.#usage.withdraw(row, at);
		this.#usageByKey.delete(key);
	}

	addWhole(origin: Row, episode: WholeEpisode): RowId {
		const table: Episodes = this.#timeline.tables[episode.table];
		const {subject, start, end, from, kind, outcome, note, tokens, until} = episode;
		const cost =
			episode.table === 'usage'
				? (episode.cost ?? this.#pricer.priceSum(start, kind, tokens ?? noTokens))
				: undefined;
		const row = table.add({subject, origin, start, end, from, kind, outcome, note, tokens, cost});
		if (until !== undefined) table.withdraw(row, until);
		return row;
	}
}
