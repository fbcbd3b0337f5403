// The events that have no lifecycle. They go into the timeline as the source states them.

import {describeAgent} from '../../timeline/agent-history.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import {addTime, setValue, valueAt} from '../../timeline/series.ts';
import type {RecordFields} from '../../timeline/timeline.ts';
import type {TimelineWriter} from '../../timeline/timeline-writer.ts';
import type {LogRow} from '../events.ts';
import type {AgentStated, PointEvent, RecordStated, SprintStated, WholeEpisode} from './events.ts';

type Point<Type> = Extract<PointEvent, {type: Type}>;

export class Statements {
	readonly aliases = new Map<string, string>();
	record: RecordFields & {readonly synthetic?: boolean} = {};
	readonly #timeline: TimelineWriter;
	readonly #usageByKey = new Map<string, RowId>();

	constructor(timeline: TimelineWriter) {
		this.#timeline = timeline;
	}

	describeAgent(at: number, stated: AgentStated): void {
		const {id, profile, model, servedModel: served, context, doing} = stated;
		const history = this.#timeline.agent(id, at);
		if (stated.isActive) addTime(history.signs, at);
		if (profile) describeAgent(history, at, profile);
		if (model) setValue(history.model, at, model);
		if (served && served !== valueAt(history.model, at)?.served)
			setValue(history.model, at, {served});
		if (context) setValue(history.context, at, {...valueAt(history.context, at), ...context});
		if (doing !== undefined) setValue(history.doing, at, doing || undefined);
		for (const alias of stated.aliases ?? []) this.aliases.set(alias, id);
		if (stated.constants) Object.assign(history, stated.constants);
	}

	describeSprint(at: number, {id, profile, end, isDeclared}: SprintStated): void {
		const sprint = this.#timeline.sprint(id, at);
		if (profile) setValue(sprint.profile, at, profile);
		sprint.end = end ?? sprint.end;
		sprint.isDeclared = isDeclared ?? sprint.isDeclared;
	}

	describeRecord(present: number, {document, isSynthetic, nudgeSummary}: RecordStated): void {
		this.record = {present, document, synthetic: isSynthetic, nudgeSummary};
	}

	mark(origin: LogRow, {subject, kind, note}: Point<'mark'>): void {
		this.#timeline.tables.marks.addPoint(origin.at, {subject, origin, kind, note});
	}

	nudge(origin: LogRow, {subject, kind, manner: outcome, note}: Point<'nudge'>): void {
		this.#timeline.tables.nudges.addPoint(origin.at, {subject, origin, kind, outcome, note});
	}

	spend(origin: LogRow, {subject, tokens, model: kind, key}: Point<'usage'>): void {
		const row = this.#timeline.tables.usage.addPoint(origin.at, {subject, origin, kind, tokens});
		this.#timeline.startRecording(['tokens'], origin.at);
		if (key !== undefined) this.#usageByKey.set(key, row);
	}

	withdrawUsage(at: number, key: string): void {
		const row = this.#usageByKey.get(key);
		if (row !== undefined) this.#timeline.tables.usage.withdraw(row, at);
		this.#usageByKey.delete(key);
	}

	addWhole(origin: LogRow, episode: WholeEpisode): RowId {
		const table: Episodes = this.#timeline.tables[episode.table];
		const {subject, start, end, from, until, kind, outcome, note, tokens, cost} = episode;
		return table.add({subject, origin, start, end, from, until, kind, outcome, note, tokens, cost});
	}
}
