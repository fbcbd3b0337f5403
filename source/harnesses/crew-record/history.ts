// An agent's history, from the form in which an export carries it.

import {timeOf} from '../../text/timestamp.ts';
import {startOfTime} from '../../timeline/vocabulary.ts';
import type {AgentStated} from '../../tracking/harness/events.ts';
import type {RecordHistory} from './record.ts';

export type Tell = (at: number, facts: Omit<AgentStated, 'type' | 'id'>) => void;

export function readHistory(written: RecordHistory, tell: Tell): void {
	const {until, standing = false, signs, glow, aliases, host} = written;
	const from = (at: string | undefined): number => timeOf(at) ?? startOfTime;
	tell(startOfTime, {
		aliases,
		constants: {
			isOnRoster: standing,
			host,
			...(until && {until: timeOf(until)}),
			// It keeps its name, but is in no list of agents at any time.
			...(written.filtered_out && {until: startOfTime}),
			...(signs && {logsSteps: signs.every_step ?? false}),
			...(glow && {glow: {start: timeOf(glow.start), step: glow.step_ms, levels: glow.levels}}),
		},
	});
	// Each entry is whole, so a field that it lacks is named here to clear the one before.
	for (const entry of written.profile ?? []) {
		const {
			label,
			untitled_label: untitledLabel,
			aliases,
			program,
			pull_request: pullRequest,
			title,
			family,
			parent,
			transient,
			headless: isHeadless,
			details,
		} = entry;
		tell(from(entry.at), {
			profile: {
				label,
				untitledLabel,
				aliases,
				program,
				pullRequest,
				title,
				family,
				parent,
				transient,
				isHeadless,
				details,
			},
		});
	}
	for (const {at, percent, tokens} of written.context ?? [])
		tell(from(at), {context: {percent, tokens}});
	for (const {at, text} of written.doing ?? []) tell(from(at), {doing: text ?? false});
	for (const {at, requested, served, ...effort} of written.model ?? []) {
		const {requested_effort: requestedEffort, served_effort: servedEffort} = effort;
		tell(from(at), {model: {requested, served, requestedEffort, servedEffort}});
	}
	if (!signs) return;
	let time = timeOf(signs.first_at);
	for (const gap of [0, ...signs.gaps_ms]) {
		time += gap;
		tell(time, {isActive: true});
	}
}
