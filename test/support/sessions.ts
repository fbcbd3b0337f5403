import {figures, jsonAt, load} from './crew.ts';
import {minutes} from './rows.js';
import {scratch} from './scratch.ts';
import {writeTranscripts} from './transcripts.js';

/** Looks at loaded inputs by the minute. */
export function viewsOf(inputs) {
	const json = (minute, view) => jsonAt(inputs, minutes(minute), view);
	return {
		inputs,
		json,
		at: (minute, view) => figures(json(minute, view)),
		agent: (minute, id = 's1') => json(minute).agents.find((agent) => agent.id === id),
	};
}

export async function readTranscripts(lines, options) {
	return viewsOf(await load(writeTranscripts(scratch(), lines), options));
}
