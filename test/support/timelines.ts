// Timelines written by hand, for testing what is made of them apart from any format.
import {Crew} from '../../source/crew/query/crew.ts';
import {Timeline} from '../../source/timeline/timeline.ts';

/** `sessions` are profiles by id. Each is a Claude Code session unless it says otherwise. */
export function timelineOf(sessions, {project = '/projects/shop', since = 0} = {}) {
	const timeline = new Timeline({project, format: 'sessions'});
	for (const [id, {panes, ...profile}] of Object.entries(sessions)) {
		const history = timeline.agent(id, since);
		history.describe(since, {program: 'claude-code', ...profile});
		history.panes.set(since, panes);
	}
	return timeline;
}

/** Adds a wait, by default for a permission, and returns its row. */
export function addWait(timeline, agent, start, options = {}) {
	const {end, work, kind = 'waiting', path = 'known.jsonl', ...note} = options;
	return timeline.tables.waits.add({
		subject: {agent, work},
		origin: {file: {path}, line: 1},
		kind,
		start,
		end,
		note: {...(kind === 'waiting' && {reason: 'permission'}), ...note},
	});
}

/** Stands in for the inputs that `snapshotAt` and `jsonAt` take. */
export function inputsOf(...timelines) {
	const source = {path: 'known.jsonl', format: 'claude-code', rows: 1, skipped: 0};
	return {crew: new Crew(timelines, [source])};
}
