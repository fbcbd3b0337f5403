// Turns a host's parts into timelines. Every time is brought to this machine's clock, and every pane
// and every file of a row is marked as the host's.

import type {MachineTimelines, Place} from '../crew/passes/sessions.ts';
import {mapEpisodes} from '../crew/passes/sessions.ts';
import type {Unread} from '../crew/query/unread.ts';
import {mergeSleeps} from '../history/machine-record.ts';
import type {PackedTimeline} from '../history/packed-timeline.ts';
import {unpackTimeline} from '../history/packed-timeline.ts';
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
export type HostTimelines = Pick<MachinePart, 'unlogged' | 'clients' | 'unread' | 'skipped'> & {
	readonly undeletedFrom: number;
	readonly newestTooOld: number;
	readonly machine: MachineTimelines;
};

export function unpackParts(
	held: ReadonlyMap<string, HeldPart>,
	host: TimelineHost,
): HostTimelines {
	const {name, clockOffset} = host;
	const time = (far: number): number => nearTime(far, clockOffset);
	const places = new Map<SessionTimeline, Place>();
	const firstRows = new Map<Timeline, number>();
	const faults: Unread[] = [];
	let rest: MachinePart = {sleeps: [], unlogged: [], clients: [], unread: [], skipped: 0};
	for (const [key, each] of held) {
		if ('fault' in each) faults.push({path: key, cause: `not valid: ${each.fault}`});
		else if (each.part.kind === 'machine') rest = each.part.value;
		else if (each.part.kind === 'session')
			places.set(...unpackSession(each.part.value, name, clockOffset));
		else firstRows.set(unpackHarness(each.part.value, name, clockOffset), each.part.value.firstRow);
	}
	return {
		machine: {
			host,
			sessions: [...places.keys()].sort((a, b) => compareText(a.id, b.id)),
			harnesses: [...firstRows.keys()],
			sleeps: mergeSleeps(
				rest.sleeps.map(({start, end}) => ({start: time(start), end: time(end)})),
			),
			placeOf: (session) => places.get(session) as Place,
			firstRowOf: (harness) => firstRows.get(harness) as number,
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
		undeletedFrom: rest.undeletedFrom ? time(rest.undeletedFrom) : startOfTime,
		newestTooOld: rest.newestTooOld ? time(rest.newestTooOld) : startOfTime,
	};
}

/** A time that no calendar has would crash whatever prints it. */
const latestTime = Date.UTC(9999, 0);

const nearTime = (far: number, offset: number): number =>
	far === endOfTime ? far : clamp(far + offset, 0, latestTime);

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
	const time = (far: number): number => nearTime(far, offset);
	const work = new Set(episodes.work.map(({subject}) => subject.work));
	const hosted = new Map(part.hosted?.map(({subagent, runs}) => [subagent, [...runs]]));
	const sprints = part.sprints.map(
		({id, start, end, isDeclared, profile}): [string, SprintHistory] => [
			id,
			{
				start: time(start),
				end: time(end),
				isDeclared,
				profile: {...profile, times: profile.times.map(time)},
			},
		],
	);
	return {
		scope: part.scope,
		blocks: byTable<BlockLists>((table) => [episodes[table]].filter(({length}) => length > 0)),
		agents: new Map(agents),
		sprints: new Map(sprints),
		recordedFrom,
		hasWork: (id) => work.has(id),
		aliases: new Map(part.aliases.map(({alias, agent}) => [alias, agent])),
		runsOf: part.hosted && (({id}) => hosted.get(id) ?? []),
	};
});

/** The fields of a note that hold a time. */
const timesInNotes = ['quietSince', 'askedAt', 'resetsAt', 'seenAt', 'replyAt'] as const;

function unpack(packed: PackedTimeline, host: string, offset: number): SessionTimeline {
	const session = unpackTimeline(packed);
	const time = (far: number): number => nearTime(far, offset);
	const moment = (far: number): number => Math.min(time(far), latestTime);
	const fileOf = memoized(({path}: SourceFile): SourceFile => ({path: onHost(host, path)}));
	const point = <Point extends Edit | Bill>(each: Point): Point => ({
		...each,
		at: moment(each.at),
		file: fileOf(each.file),
	});
	const series = <Value>({times, values}: Series<Value>): Series<Value> => ({
		times: times.map(moment),
		values,
	});

	const noteOf = memoized((note: Note): Note => {
		const far = note as Partial<Record<(typeof timesInNotes)[number], number>>;
		const times = timesInNotes.flatMap((field) =>
			far[field] === undefined ? [] : [[field, moment(far[field])]],
		);
		return {...note, ...Object.fromEntries(times)};
	});
	const episodeOf = (episode: Episode, table: TableName): Episode => {
		const {file, start, end, from, until} = episode;
		const note = episode.note && noteOf(episode.note);
		return {
			...episode,
			file: fileOf(file),
			start: moment(start),
			end: time(Math.max(start, end)),
			from: moment(from),
			until: time(until),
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
		since: moment(history.since),
		until: time(history.until),
		signs: history.signs.map(moment),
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
		lastLineAt: moment(session.lastLineAt),
		recordedFrom: Object.fromEntries(recordedFrom),
		agents: session.agents.map(([id, history]) => [id, historyOf(history)]),
		sprints: session.sprints.map(([id, start]) => [id, moment(start)]),
		edits: session.edits.map(point),
		bills: session.bills.map(point),
		plansLeft: session.plansLeft.map(moment),
		plansTakenOver: session.plansTakenOver.map(moment),
	};
}
