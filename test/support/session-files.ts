import {load, rowsOf, snapshotAt} from './crew.ts';
import {minutes} from './rows.js';
import {scratch} from './scratch.ts';
import {viewsOf} from './sessions.ts';

/** Writes `{path: lines or text}` and reads the logs among them. `id` is the usual agent to ask about. */
export async function readSessionFiles(files, id) {
	const place = scratch();
	const paths = Object.entries(files).map(([name, content]) =>
		place.write(name, Array.isArray(content) ? content.flat(2) : content),
	);
	return sessionViewsOf(await load(paths.filter((file) => /\.jsonl?$/.test(file))), id);
}

export function sessionViewsOf(inputs, id) {
	const views = viewsOf(inputs);
	return {
		...views,
		agent: (minute, which = id) => views.agent(minute, which),
		state(minute, which = id) {
			const {state, reason, reason_inferred: isInferred} = views.agent(minute, which);
			return reason ? `${state} (${reason}${isInferred ? '?' : ''})` : state;
		},
		all: (table, minute) => snapshotAt(inputs, minutes(minute)).query.all(table),
		/** All that the parsers keep of the files, as one text. */
		kept: async () => JSON.stringify(await rowsOf(inputs)),
	};
}
