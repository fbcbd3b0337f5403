// Turns a host's parts into timelines. Every time is brought to this machine's clock, and every pane
// and every file of a row is marked as the host's.

import type {MachineTimelines, Place} from '../crew/passes/sessions.ts';
import {mapEpisodes} from '../crew/passes/sessions.ts';
import type {Unread} from '../crew/query/unread.ts';
import {mergeSleeps} from '../history/machine-record.ts';
import type {PackedTimeline} from '../history/packed-timeline.ts';
import {unpackTimeline} from '../history/packed-timeline.ts';
import {noDigest} from '../store/digest.ts';
import {memoized} from '../store/memoized.ts';
import {clamp} from '../store/numbers.ts';
import {compareText} from '../store/order.ts';
import type {AgentHistory, Whereabouts} from '../timeline/agent-history.ts';
import type {BlockLists, Episode} from '../timeline/episode.ts';
import {byTable} from '../timeline/episode.ts';
import type {TimelineHost} from '../timeline/host.ts';
import {onHost} from '../timeline/host.ts';
import type {Series} from '../timeline/series.ts';
import type {Bill, Edit, SessionTimeline} from '../timeline/session-timeline.ts';
import type {SprintHistory, Timeline} from '../timeline/timeline.ts';
import type {LimitNote, Note, SourceFile, TableName} from '../timeline/vocabulary.ts';
import {endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {HarnessPart, MachinePart, SessionPart} from './messages.ts';
import type {HeldPart} from './mirror.ts';

/** All that is known of a host's agents. */
export type HostTimelines = Pick<
	MachinePart,
	'unlogged' | 'clients' | 'unread' | 'skipped' | 'identity'
> & {
	readonly undeletedFrom: number;
	readonly newestTooOld: number;
	readonly machine: MachineTimelines;
};

export function unpackParts(
	held: ReadonlyMap<string, HeldPart>,
	host: TimelineHost,
): HostTimelines {
	const {name, clockOffset} = host;
	const time = timeConverter(clockOffset);
	const places = new Map<SessionTimeline, Place>();
	const harnesses: Timeline[] = [];
	const faults: Unread[] = [];
	let rest: MachinePart = {
		sleeps: [],
		unlogged: [],
		clients: [],
		unread: [],
		skipped: 0,
		identity: noDigest,
	};
	for (const [key, each] of held) {
		if ('fault' in each) faults.push({path: key, cause: `not valid: ${each.fault}`});
		else if (each.part.kind === 'machine') rest = each.part.value;
		else if (each.part.kind === 'session')
			places.set(...unpackSession(each.part.value, name, clockOffset));
		else harnesses.push(unpackHarness(each.part.value, name, clockOffset));
	}
	return {
		machine: {
			host,
			sessions: [...places.keys()].sort((a, b) => compareText(a.id, b.id)),
			harnesses,
			sleeps: mergeSleeps(
				rest.sleeps.map(({start, end}) => ({start: time(start), end: time(end)})),
			),
			placeOf: (session) => places.get(session) as Place,
			isLocal: () => true,
		},
		unlogged: rest.unlogged.map((agent) => ({
			...withFarPanes(agent, name),
			startedAt: time(agent.startedAt),
		})),
		clients: rest.clients.map(({pane, attachedAt, lastKeyAt}) => ({
			pane: onHost(name, pane),
			attachedAt: time(attachedAt),
			lastKeyAt: time(lastKeyAt),
		})),
		unread: [...rest.unread, ...faults].map(({path, cause}) => ({path: onHost(name, path), cause})),
		skipped: rest.skipped,
		identity: rest.identity,
		undeletedFrom: rest.undeletedFrom ? time(rest.undeletedFrom) : startOfTime,
		newestTooOld: rest.newestTooOld ? time(rest.newestTooOld) : startOfTime,
	};
}

/** A time that no calendar has would crash whatever prints it. */
const latestTime = Date.UTC(9999, 0);

const timeConverter =
	(offset: number) =>
	(far: number): number =>
		clamp(far + offset, 0, latestTime);

/** For a time at which something ends, which may be never. */
const unlessNever = (far: number, time: (far: number) => number): number =>
	far === endOfTime ? far : time(far);

const withFarPanes = <Where extends Whereabouts>(where: Where, host: string): Where => ({
	...where,
	panes: where.panes?.map((pane) => onHost(host, pane)),
});

const unpackSession = memoized(
	(
		{timeline, place, paths}: SessionPart,
		host: string,
		offset: number,
	): [SessionTimeline, Place] => {
		const session = unpack(timeline, host, offset);
		const known = new Map(paths.map(({id, path}) => [id, path]));
		const edits = session.edits.map((edit) => ({...edit, path: known.get(edit.pathId)}));
		return [
			{...session, edits},
			{...place, checkout: () => place.checkout},
		];
	},
);

const unpackHarness = memoized((part: HarnessPart, host: string, offset: number): Timeline => {
	const {episodes, agents, recordedFrom} = unpack(part.timeline, host, offset);
	const time = timeConverter(offset);
	const work = new Set(episodes.work.map(({subject}) => subject.work));
	const subagentRuns = new Map(part.subagentRuns?.map(({subagent, runs}) => [subagent, [...runs]]));
	const sprints = part.sprints.map(
		({id, start, end, isDeclared, profile}): [string, SprintHistory] => [
			id,
			{
				start: time(start),
				end: unlessNever(end, time),
				isDeclared,
				profile: {...profile, times: profile.times.map(time)},
			},
		],
	);
	return {
		scope: part.scope,
		rows: {start: time(part.rows.start), end: time(part.rows.end)},
		blocks: byTable<BlockLists>((table) => [episodes[table]].filter(({length}) => length > 0)),
		agents: new Map(agents),
		sprints: new Map(sprints),
		recordedFrom,
		hasWork: (id) => work.has(id),
		aliases: new Map(part.aliases.map(({alias, agent}) => [alias, agent])),
		runsOf: part.subagentRuns && (({id}) => subagentRuns.get(id) ?? []),
	};
});

/** The fields of a note that hold a time. One that is added to the stream's schema must be added here too. */
const timesInNotes = ['quietSince', 'askedAt', 'resetsAt', 'seenAt', 'replyAt'] as const;

function unpack(packed: PackedTimeline, host: string, offset: number): SessionTimeline {
	const session = unpackTimeline(packed);
	const time = timeConverter(offset);
	const fileOf = memoized(({path}: SourceFile): SourceFile => ({path: onHost(host, path)}));
	const point = <Point extends Edit | Bill>(each: Point): Point => ({
		...each,
		at: time(each.at),
		file: fileOf(each.file),
	});
	const series = <Value>({times, values}: Series<Value>): Series<Value> => ({
		times: times.map(time),
		values,
	});

	const noteOf = memoized((note: Note): Note => {
		const far = note as Partial<Record<(typeof timesInNotes)[number], number>>;
		const times = timesInNotes.flatMap((field) =>
			far[field] === undefined ? [] : [[field, time(far[field])]],
		);
		return {...note, ...Object.fromEntries(times)};
	});
	const episodeOf = (episode: Episode, table: TableName): Episode => {
		const {file, start, end, from, until} = episode;
		const note = episode.note && noteOf(episode.note);
		return {
			...episode,
			file: fileOf(file),
			start: time(start),
			end: unlessNever(Math.max(start, end), time),
			from: time(from),
			until: unlessNever(until, time),
			// Nothing tells whether an account there is the same as one here.
			note:
				table === 'limits'
					? {...note, root: onHost(host, (note as LimitNote | undefined)?.root ?? '')}
					: note,
		};
	};
	const historyOf = (history: AgentHistory): AgentHistory => ({
		...history,
		host,
		since: time(history.since),
		until: unlessNever(history.until, time),
		signs: history.signs.map(time),
		profile: series(history.profile),
		model: series(history.model),
		context: series(history.context),
		doing: series(history.doing),
		process: series({
			...history.process,
			values: history.process.values.map((each) => each && withFarPanes(each, host)),
		}),
	});
	const recordedFrom = Object.entries(session.recordedFrom).map(([what, from]) => [
		what,
		from ? time(from) : startOfTime,
	]);
	return {
		...mapEpisodes(session, episodeOf),
		file: fileOf(session.file),
		lastLineAt: time(session.lastLineAt),
		recordedFrom: Object.fromEntries(recordedFrom),
		agents: session.agents.map(([id, history]) => [id, historyOf(history)]),
		sprints: session.sprints.map(([id, start]) => [id, time(start)]),
		edits: session.edits.map(point),
		bills: session.bills.map(point),
		plansLeft: session.plansLeft.map(time),
		plansTakenOver: session.plansTakenOver.map(time),
	};
}
