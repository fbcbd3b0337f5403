// Feeds the tracker lines and process reports in a chosen order, with no process to ask.

import fc from 'fast-check';
import {expect} from 'vitest';
import {distinctSessions, joinTimelines} from '../../source/crew/passes/join.ts';
import {Crew} from '../../source/crew/query/crew.ts';
import {formats} from '../../source/input/formats.ts';
import {Pricer} from '../../source/pricing/pricer.ts';
import {trackingRulesOf} from '../../source/tracking/agent/session-writer.ts';
import {processEvent} from '../../source/tracking/events.ts';
import {SessionTracker} from '../../source/tracking/session/session-tracker.ts';
import {snapshotAt} from './crew.ts';
import {minutes} from './rows.js';
import {stories} from './session-stories.ts';
import {viewsOf} from './sessions.ts';

/** What a process says at a minute. `since` and `startedAt` are minutes too. */
export const report = (minute, status, {id = 's1', since, startedAt, ...fields} = {}) => ({
	event: processEvent({at: minutes(minute), file: {path: 'process'}, line: 0}, id, {
		status,
		since: since === undefined ? undefined : minutes(since),
		startedAt: startedAt === undefined ? undefined : minutes(startedAt),
		...fields,
	}),
});

const disk = {lines: () => []};
const place = {project: '/projects/shop', checkout: () => ({isOnDisk: false})};

/** A Codex line goes to the rollout of the header before it, or to the one that `file` names. */
export function track(items, {rules = {}, isLive = true} = {}) {
	const tracker = new SessionTracker(trackingRulesOf(rules));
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
	for (const item of items.flat(2)) {
		if (item.event) tracker.read(item.event);
		else parse(item);
		if (isLive) tracker.timelines();
	}
	const sessions = distinctSessions(tracker.timelines(), () => undefined);
	const machine = {sessions, harnesses: [], placeOf: () => place, sleeps: []};
	const inputs = {crew: new Crew(joinTimelines([machine], rules, new Pricer(rules.prices)), [])};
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

const said = [
	'permission',
	'question',
	'busy',
	'idle',
	'failed',
	'menu',
	'alive',
	'gone',
	'unknown',
];
const reports = fc.array(fc.option(fc.tuple(fc.constantFrom(...said), fc.boolean())), {
	minLength: 40,
	maxLength: 40,
});

/** A random session, with what its process says just after some of its lines. */
export const reportedStories = fc.tuple(stories, reports).map(([story, choices]) => {
	const items = story.flatMap(({time, lines}, index) => {
		const own = lines.map(([, line]) => line).filter(({sessionId}) => sessionId === 's1');
		const [status, isDated] = choices[index] ?? [];
		return status
			? [...own, report(time + 0.05, status, isDated ? {since: time + 0.01} : {})]
			: own;
	});
	return {story, choices, items};
});
