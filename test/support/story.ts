import {figures, jsonAt, load} from './crew.ts';
import {minutes} from './rows.js';
import {scratch} from './scratch.ts';

/**
 * Reads rows, or a project given as `{path: rows}`, none of which may be bad. Returns a function
 * from a minute to the JSON snapshot then, with its `figures` and each agent `byId`.
 */
export async function story(content, options) {
	const place = scratch();
	const files = Array.isArray(content) ? {'log.jsonl': content} : content;
	for (const [name, rows] of Object.entries(files)) place.write(name, rows);
	const inputs = await load(place.folder, options);
	const bad = inputs.reports.find((report) => report.trouble);
	if (bad) throw new Error(bad.trouble);
	return (minute, view) => {
		const json = jsonAt(inputs, minutes(minute), view);
		const byId = Object.fromEntries(json.agents.map((agent) => [agent.id, agent]));
		return {...figures(json), byId, json};
	};
}
