// The events that have no lifecycle. They go into the timeline as the source states them.

import {describeAgent} from '../../timeline/agent-history.ts';
import type {Episodes, RowId} from '../../timeline/episodes.ts';
import {addTime, setValue, valueAt} from '../../timeline/series.ts';
import type {TimelineWriter} from '../../timeline/timeline-writer.ts';
import type {LogRow} from '../events.ts';
import type {AgentStated, SprintStated, UsageStated, WholeEpisode} from './events.ts';

export class Statements {
	readonly aliases = new Map<string, string>();
	readonly #timeline: TimelineWriter;
	readonly #usageByKey = new Map<string | undefined, RowId>();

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

	spend(origin: LogRow, {subject, tokens, model: kind, key}: UsageStated): void {
		const {usage} = this.#timeline.tables;
		const earlier = this.#usageByKey.get(key);
		if (earlier !== undefined) usage.withdraw(earlier, origin.at);
		this.#usageByKey.delete(key);
		if (!tokens) return;
		const row = usage.addPoint(origin.at, {subject, origin, kind, tokens});
		this.#timeline.startRecording(['tokens'], origin.at);
		if (key !== undefined) this.#usageByKey.set(key, row);
	}

	addWhole(origin: LogRow, episode: WholeEpisode): RowId {
		const table: Episodes = this.#timeline.tables[episode.table];
		const {subject, start = origin.at, from, until, kind, outcome, note, tokens, cost} = episode;
		const end = episode.start === undefined ? start : episode.end;
		return table.add({subject, origin, start, end, from, until, kind, outcome, note, tokens, cost});
	}
}
