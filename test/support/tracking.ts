// Feeds the tracker lines and process reports in a chosen order, with no process to ask.
import {expect} from 'vitest';
import {Crew} from '../../source/crew/query/crew.ts';
import {formats} from '../../source/input/formats.ts';
import {Timeline} from '../../source/timeline/timeline.ts';
import {Budget} from '../../source/tracking/budget.ts';
import {Delegations} from '../../source/tracking/delegations.ts';
import {processEvent} from '../../source/tracking/events.ts';
import {SessionTracker} from '../../source/tracking/session/session-tracker.ts';
import {snapshotAt} from './crew.ts';
import {minutes} from './rows.js';
import {viewsOf} from './sessions.ts';

/** What a process says at a minute. `since` and `startedAt` are minutes too. */
export const report = (minute, status, {id = 's1', since, startedAt, ...fields} = {}) => ({
	event: processEvent({at: minutes(minute), file: {path: 'process'}, line: 0}, 'any', id, {
		status,
		since: since === undefined ? undefined : minutes(since),
		startedAt: startedAt === undefined ? undefined : minutes(startedAt),
		...fields,
	}),
});

const disk = {
	lines: () => [],
	repositoryOf: (folder) => folder,
	worktreeOf: (folder) => folder,
	checkoutAt: () => ({isOnDisk: false}),
};

/** A Codex line goes to the rollout of the header before it, or to the one that `file` names. */
export function track(items, {rules = {}, isLive = true} = {}) {
	const timeline = new Timeline({project: '/projects/shop', format: 'sessions'});
	const delegations = new Delegations();
	const tracker = new SessionTracker({
		budget: new Budget(rules),
		rules,
		delegations,
		disk,
		timeline: () => timeline,
		projectOf: () => '',
		hasTranscript: () => false,
	});
	const parsers = new Map();
	let rollout;
	const parse = (line) => {
		if (line.type === 'session_meta') rollout = line.payload.id;
		const path = line.payload
			? (line.file ?? rollout)
			: `${line.sessionId}/subagents/${line.agentId}`;
		if (!parsers.has(path)) {
			const {kinds} = formats.find(({name}) => name === (line.payload ? 'codex' : 'claude-code'));
			const skip = (cause) => expect.fail(cause);
			const remember = (_, initial) => initial;
			const sink = {file: {path}, line: 0, add: (event) => tracker.read(event), skip, remember};
			const read = kinds[0].open(sink, disk);
			parsers.set(path, (each) => read(each, sink.line++));
		}
		parsers.get(path)(line);
	};
	if (isLive) tracker.finish();
	for (const item of items.flat(2)) {
		if (item.event) tracker.read(item.event);
		else parse(item);
	}
	tracker.finish();
	const inputs = {crew: new Crew([timeline], [])};
	const views = viewsOf(inputs);
	return {
		...views,
		/** `waiting (permission)`, and so on. */
		state(minute, id = 's1') {
			const {state, reason, reason_inferred: isInferred} = views.agent(minute, id);
			return reason ? `${state} (${reason}${isInferred ? '?' : ''})` : state;
		},
		all: (table, minute) => snapshotAt(inputs, minutes(minute)).query.all(table),
	};
}
