// The models that a record's agents asked for and were served.

import {timeOf} from '../../text/timestamp.ts';
import {isSwapped, type ModelUse} from '../../timeline/agent-history.ts';
import {describeModel} from '../../timeline/describe-model.ts';
import {markOn} from '../../tracking/harness/events.ts';
import {isReplayed, unlessUnknown} from './meanings.ts';
import type {Reading} from './reading.ts';

export function readModels(reading: Reading): void {
	const {record, harness} = reading;
	const sampled = new Map<string, ModelUse>();
	const samples = record.models?.filter(isReplayed) ?? [];
	for (const sample of samples.sort((a, b) => timeOf(a.at) - timeOf(b.at))) {
		const at = timeOf(sample.at);
		const agent = reading.useAgent(sample.agent, at);
		if (!agent) continue;
		const use: ModelUse = {
			requested: unlessUnknown(sample.requested_model),
			served: unlessUnknown(sample.served_model),
			requestedEffort: sample.requested_effort,
			servedEffort: sample.served_effort,
		};
		const row = reading.row(sample, at);
		harness.emit(row, {type: 'agent', id: agent, model: use});
		const text = changeOfModel(sampled.get(agent), use);
		sampled.set(agent, use);
		if (!text) continue;
		// With a sprint, the sprint filter keeps the mark.
		const subject = {agent, sprint: harness.sprintAt(agent, at)};
		harness.emit(row, markOn(subject, {...reading.note(sample), text}, 'model'));
	}
}

function changeOfModel(before: ModelUse | undefined, use: ModelUse): string | undefined {
	if (before && describeModel(before) === describeModel(use)) return undefined;
	if (isSwapped(use)) return describeModel(use);
	if (before && isSwapped(before)) return `served ${describeModel(use)} again, as asked`;
	return before && before.served !== use.served
		? `changed model from ${before.served} to ${use.served}`
		: undefined;
}
