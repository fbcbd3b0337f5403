// Turns what the far side has tracked into parts. Whatever is not put into a part here stays there.

import type {MachineTimelines, Place} from '../crew/passes/sessions.ts';
import {inTimeOrder, mapEpisodes} from '../crew/passes/sessions.ts';
import {shownPath} from '../harnesses/shown-path.ts';
import {packTimeline} from '../history/packed-timeline.ts';
import {editsCollideWithin} from '../sentinel/conduct-rules.ts';
import type {Rules} from '../sentinel/rules.ts';
import {isRuleOn} from '../sentinel/rules.ts';
import type {Digest} from '../store/digest.ts';
import {memoized} from '../store/memoized.ts';
import {summaryOf} from '../timeline/block-summary.ts';
import type {Block, EpisodeLists} from '../timeline/episode.ts';
import {byTable, shownUntil} from '../timeline/episode.ts';
import {untilFree} from '../timeline/made-up-ids.ts';
import {countUpTo} from '../timeline/series.ts';
import type {SessionTimeline} from '../timeline/session-timeline.ts';
import type {Timeline} from '../timeline/timeline.ts';
import type {SourceFile} from '../timeline/vocabulary.ts';
import {givenUpAfter} from '../timeline/vocabulary.ts';
import type {HarnessPart, Part} from './messages.ts';

/** By key. A part is the same object for as long as its timeline is. */
export function packParts(
	machine: MachineTimelines,
	since: number,
	rules: Rules,
): Map<string, Part> {
	const {sessions, harnesses} = machine;
	const shared = isRuleOn(rules, 'edit_collision') ? sharedFiles(sessions) : new Set();
	const parts = new Map<string, Part>();
	const add = (key: string, part: Part): void =>
		void parts.set(
			untilFree(key, (each) => parts.has(each)),
			part,
		);
	for (const session of sessions) {
		const own = new Set(session.edits.map(({pathId}) => pathId).filter((id) => shared.has(id)));
		add(session.id, packSession(session, machine.placeOf(session), ...own));
	}
	for (const harness of harnesses) {
		const subagentRuns = harness.runsOf && JSON.stringify(runsOfSubagents(harness, sessions));
		const {format, project} = harness.scope;
		add(`${format} ${project}`, packHarness(harness, since, rules, subagentRuns));
	}
	return parts;
}

/** The files that two sessions changed within a short time. */
function sharedFiles(sessions: readonly SessionTimeline[]): Set<Digest> {
	const shared = new Set<Digest>();
	const latest = new Map<Digest, {at: number; session: SessionTimeline}>();
	for (const [{pathId, at}, session] of inTimeOrder(
		sessions,
		({edits}) => edits,
		({at}) => at,
	)) {
		const before = latest.get(pathId);
		if (before && before.session !== session && at - before.at <= editsCollideWithin)
			shared.add(pathId);
		latest.set(pathId, {at, session});
	}
	return shared;
}

const packSession = memoized(
	(session: SessionTimeline, place: Place, ...shared: Digest[]): Part => {
		const {kept: _, ...own} = session;
		const paths = shared.flatMap((id) => {
			const path = session.edits.find(({pathId}) => pathId === id)?.path;
			return path ? {id, path} : [];
		});
		// A step's id is needed only to find forks, and this side has done that already.
		const timeline = packTimeline(
			mapEpisodes(own, (episode) => ({
				...episode,
				note: episode.note && {...episode.note, id: undefined},
			})),
		);
		return {
			kind: 'session',
			value: {timeline, place: {...place, checkout: place.checkout()}, paths},
		};
	},
);

function runsOfSubagents(
	{runsOf}: Timeline,
	sessions: readonly SessionTimeline[],
): HarnessPart['subagentRuns'] {
	return sessions.flatMap(({id: session, spawns, agents}) => {
		const histories = new Map(agents);
		return spawns.flatMap((spawned) => {
			const runs =
				runsOf?.({...spawned, session, start: histories.get(spawned.id)?.since ?? 0}) ?? [];
			return runs.length > 0 ? {subagent: spawned.id, runs} : [];
		});
	});
}

/** `subagentRuns` comes as JSON, since `memoized` would not take an equal list for the same argument. */
const packHarness = memoized(
	(harness: Timeline, since: number, rules: Rules, subagentRuns: string | undefined): Part => {
		const {scope, blocks, agents, sprints, aliases = [], rows = {start: 0, end: 0}} = harness;
		// A log may be years long. The day before the window still bears on what is in it.
		const from = since - givenUpAfter;
		const showFile = memoized(
			({path}: SourceFile): SourceFile => ({
				path: shownPath(path, rules),
			}),
		);
		const episodes = byTable<EpisodeLists>((table) =>
			blocks[table]
				.flatMap((block: Block) => (summaryOf(block).settled < from ? [] : [...block]))
				.filter((episode) => Math.max(episode.from, shownUntil(episode)) >= from)
				.map((episode) => ({...episode, file: showFile(episode.file)})),
		);
		const recentSigns = (signs: number[]): number[] =>
			signs.slice(Math.max(0, countUpTo(signs, from) - 1));
		const timeline = packTimeline({
			...emptySession,
			lastLineAt: rows.end,
			recordedFrom: harness.recordedFrom,
			agents: [...agents].map(([id, history]) => [
				id,
				{...history, signs: recentSigns(history.signs)},
			]),
			episodes,
		});
		const value = {
			timeline,
			scope,
			rows,
			sprints: [...sprints].map(([id, sprint]) => ({id, ...sprint})),
			aliases: [...aliases].map(([alias, agent]) => ({alias, agent})),
			subagentRuns: subagentRuns && JSON.parse(subagentRuns),
		};
		return {kind: 'harness', value};
	},
);

const emptySession = {
	id: '',
	ids: [],
	file: {path: ''},
	isInCheckout: false,
	telemetry: undefined,
	isSynthetic: false,
	mayLackTokens: false,
	sprints: [],
	spawns: [],
	edits: [],
	bills: [],
	plansLeft: [],
	plansTakenOver: [],
};
