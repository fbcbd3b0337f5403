// Reads files in this process, which is many times quicker than running the binary.

import {onTestFinished} from 'vitest';
import {snapshotToJson} from '../../source/crew/json/snapshot-json.ts';
import {takeSnapshot} from '../../source/crew/snapshot/snapshot.ts';
import {Files} from '../../source/input/files/files.ts';
import {Follower} from '../../source/input/following/follower.ts';
import {formats} from '../../source/input/formats.ts';
import {Inputs} from '../../source/input/inputs.ts';

export async function load(paths, {rules = {}, live = false, since = -Infinity, ...request} = {}) {
	const inputs = new Inputs(
		{paths: [paths].flat(), formats, all: false, live, ...request},
		rules,
		since,
	);
	await inputs.load();
	return inputs;
}

/** Follows the paths until the test ends. `inputs.crew` is always the latest. */
export async function follow(paths, {poll = false, ...options} = {}) {
	const inputs = await load(paths, {...options, live: true});
	const follower = new Follower(inputs, () => {});
	await follower.start(poll);
	onTestFinished(() => {
		follower.stop();
		inputs.files.close();
	});
	return inputs;
}

/** The rows that the parsers make of the files that were loaded. */
export async function rowsOf(inputs) {
	const files = new Files({formats, live: false, onBytes() {}, onPipeData() {}});
	for (const {path, howFound} of inputs.files.watched.values()) files.add(path, howFound);
	await files.refresh();
	return files.sources.flatMap(({journal}) =>
		Array.from({length: journal.length}, (_, index) => journal.rowAt(index)),
	);
}

const toTime = (time) => (typeof time === 'string' ? Date.parse(time) : time);

export function snapshotAt({crew}, at = Date.now(), {since = -Infinity, agents, sprints} = {}) {
	return takeSnapshot(crew, {at: toTime(at), since: toTime(since), filter: {agents, sprints}});
}

/** What `snapshot --json` would print. */
export const jsonAt = (inputs, at, view) => snapshotToJson(snapshotAt(inputs, at, view));

/** The figures of a JSON snapshot, in a shape that is short to compare. */
export function figures({agents, work, stalls, findings, nudges, tokens}) {
	return {
		states: Object.fromEntries(agents.map((agent) => [agent.id, agent.state])),
		open: work.open.map((item) => item.id).sort(),
		completed: work.completed,
		cancelled: work.cancelled,
		lost: work.lost,
		stalls: stalls && [stalls.open.length, stalls.total],
		findings: findings && [findings.open.length, findings.total],
		nudges: nudges?.total ?? null,
		tokens: tokens && Object.values(tokens),
	};
}

/** What of a JSON snapshot no later line may change. States and waits may, in hindsight. */
export function eventsIn({work, nudges, tokens, cost}) {
	const open = work.open.map(({id, title, phase}) => ({id, title, phase}));
	return {
		work: {...work, open},
		nudges: nudges?.total ?? 0,
		tokens: tokens?.output ?? 0,
		cost: cost?.usd ?? 0,
	};
}
