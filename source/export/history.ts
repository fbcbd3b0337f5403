// An agent's history, in the form in which an export carries it.

import type {View} from '../crew/query/view.ts';
import type {RecordHistory} from '../harnesses/crew-record/record.ts';
import {toTimestamp} from '../text/timestamp.ts';
import type {AgentHistory, Glow} from '../timeline/agent-history.ts';
import type {Change, Series} from '../timeline/series.ts';
import {changesOf, countUpTo} from '../timeline/series.ts';
import {startOfTime} from '../timeline/vocabulary.ts';

/** `crewId` translates the timeline's own agent ids. */
export function writeHistory(
	history: AgentHistory,
	view: View,
	crewId: (id: string) => string,
): RecordHistory {
	const glow = glowUpTo(history.glow, view.at);
	return {
		until: history.until <= view.at ? toTimestamp(history.until) : undefined,
		standing: history.isOnRoster || undefined,
		profile: writeProfile(history, view, crewId),
		model: writeSeries(history.model, view, (model) => ({
			requested: model.requested,
			served: model.served,
			requested_effort: model.requestedEffort,
			served_effort: model.servedEffort,
		})),
		context: writeSeries(history.context, view, ({percent, tokens}) => ({percent, tokens})),
		doing: writeSeries(history.doing, view, (text) => ({text})),
		signs: writeSigns(history, view),
		glow: glow && {start: toTimestamp(glow.start), step_ms: glow.step, levels: glow.levels},
	};
}

export function writeProfile(
	history: AgentHistory,
	view: View,
	crewId: (id: string) => string,
): RecordHistory['profile'] {
	return writeSeries(history.profile, view, (profile) => ({
		label: profile.label,
		untitled_label: profile.untitledLabel,
		aliases: profile.aliases?.length ? profile.aliases : undefined,
		program: profile.program,
		pull_request: profile.pullRequest,
		title: profile.title,
		family: profile.family,
		parent: profile.parent && crewId(profile.parent),
		transient: profile.transient,
		headless: profile.isHeadless,
		details: profile.details?.length ? profile.details : undefined,
	}));
}

/** The steps that were complete by `at`. */
export function glowUpTo(glow: Glow | undefined, at: number): Glow | undefined {
	if (!glow || glow.start > at) return undefined;
	const complete = Math.floor((at - glow.start) / glow.step);
	return {...glow, levels: glow.levels.slice(0, complete)};
}

/** The changes inside the window, after the one that was in force when it opened. */
export function changesIn<Value>(series: Series<Value>, {at, since}: View): Change<Value>[] {
	const changes = changesOf(series).filter(([time]) => time <= at);
	const inForce = changes.findLastIndex(([time]) => time <= since);
	return changes.slice(Math.max(0, inForce));
}

function writeSeries<Value, Written>(
	series: Series<Value>,
	view: View,
	write: (value: Value) => Written,
): (Partial<Written> & {at: string | undefined})[] | undefined {
	const changes = changesIn(series, view).map(([time, value]) => ({
		at: time === startOfTime ? undefined : toTimestamp(time),
		...((value === undefined ? {} : write(value)) as Partial<Written>),
	}));
	return changes.length > 0 ? changes : undefined;
}

function writeSigns({signs, logsSteps}: AgentHistory, {at, since}: View): RecordHistory['signs'] {
	const inForce = Math.max(0, countUpTo(signs, Math.min(since, at)) - 1);
	const times = signs.slice(inForce, countUpTo(signs, at));
	if (times[0] === undefined) return undefined;
	return {
		first_at: toTimestamp(times[0]),
		gaps_ms: times.slice(1).map((time, index) => time - (times[index] as number)),
		every_step: logsSteps || undefined,
	};
}
