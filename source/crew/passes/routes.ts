// One session may be seen by two routes: two names for one host, a home folder that machines share,
// or a host that also sends telemetry here. It counts once.

import {groupBy} from '../../store/maps.ts';
import {memoized} from '../../store/memoized.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {startOf} from '../../timeline/session-timeline.ts';
import type {Timeline} from '../../timeline/timeline.ts';
import type {MachineTimelines} from './sessions.ts';

type Copy = {readonly session: SessionTimeline; readonly machine: MachineTimelines};

/** Each machine with only the sessions and harnesses that it knows best. */
export function withoutSecondRoutes(
	machines: readonly MachineTimelines[],
): readonly MachineTimelines[] {
	if (machines.length < 2) return machines;
	const copies = machines.flatMap((machine) =>
		machine.sessions.map((session) => ({session, machine})),
	);
	const transcribed = new Set(
		copies.flatMap(({session}) => (session.telemetry ? [] : session.ids)),
	);
	const best = new Set(
		[...groupBy(copies, identityOf).values()].map((same) => same.sort(bestFirst)[0]?.session),
	);
	const isRepeat = (session: SessionTimeline): boolean =>
		session.telemetry ? transcribed.has(session.id) : !best.has(session);

	const bestLogs = bestHarnesses(machines);

	return machines.map((machine) =>
		without(
			machine,
			...machine.sessions.filter(isRepeat),
			...machine.harnesses.filter((harness) => !bestLogs.has(harness)),
		),
	);
}

const without = memoized(
	(machine: MachineTimelines, ...repeats: (SessionTimeline | Timeline)[]): MachineTimelines => ({
		...machine,
		sessions: machine.sessions.filter((session) => !repeats.includes(session)),
		harnesses: machine.harnesses.filter((harness) => !repeats.includes(harness)),
	}),
);

const isHeardFrom = ({host}: MachineTimelines): boolean => host?.lostAt === undefined;

/** The time as the log has it, which is the same by every route. */
const asLogged = (time: number, {host}: MachineTimelines): number =>
	time - (host?.clockOffset ?? 0);

/** Two sessions that merely have the same id did not begin in the same millisecond. */
const identityOf = ({session, machine}: Copy): string =>
	`${session.id} ${asLogged(startOf(session), machine)}`;

/** The machine that sees its process knows its state and its pane. Failing that, the one with more lines. */
function bestFirst(a: Copy, b: Copy): number {
	const runsThere = ({session}: Copy): boolean =>
		session.agents.some(([, {process}]) => process.values.at(-1));
	const by = (rank: (copy: Copy) => number | boolean): number => Number(rank(b)) - Number(rank(a));
	return (
		by((copy) => runsThere(copy) && isHeardFrom(copy.machine)) ||
		by(({session, machine}) => asLogged(session.lastLineAt, machine)) ||
		by(runsThere) ||
		by(({machine}) => isHeardFrom(machine))
	);
}

/** Two logs are one if they have the same path and the same beginning. The one that goes on longer is taken. */
function bestHarnesses(machines: readonly MachineTimelines[]): Set<Timeline | undefined> {
	const logs = machines.flatMap((machine) =>
		machine.harnesses.map((harness) => ({harness, machine})),
	);
	type Log = (typeof logs)[number];
	const lastRowOf = ({harness, machine}: Log): number => asLogged(harness.rows?.end ?? 0, machine);
	const copies = groupBy(logs, ({harness, machine}) =>
		[harness.scope.format, harness.scope.project, asLogged(harness.rows?.start ?? 0, machine)].join(
			'\n',
		),
	);
	const longestFirst = (a: Log, b: Log): number =>
		lastRowOf(b) - lastRowOf(a) || Number(isHeardFrom(b.machine)) - Number(isHeardFrom(a.machine));
	return new Set([...copies.values()].map((same) => same.sort(longestFirst)[0]?.harness));
}
