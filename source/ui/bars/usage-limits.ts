// How much of an account's allowance is used, for the top lines, the totals and an agent's details.

import os from 'node:os';
import type {Snapshot} from '../../crew/snapshot/snapshot.ts';
import type {UsageLimit} from '../../crew/snapshot/usage-limits.ts';
import {
	bold,
	joined,
	type Line,
	line,
	span,
	type Tone,
	widthOf,
} from '../../terminal/styled-text.ts';
import {formatNear} from '../../text/clock.ts';
import {formatAge} from '../../text/duration.ts';
import {programWord} from '../../timeline/agent-history.ts';
import {flow, type Segment} from './segments.ts';

/** From here on a limit has a line of its own, while there is still time to slow down. */
const highPercent = 80;

const isHigh = ({percent}: UsageLimit): boolean => (percent ?? 100) >= highPercent;

export function limitTone(limit: UsageLimit, whenLow: Tone = 'dim'): Tone {
	if (limit.isReached) return 'bad';
	return isHigh(limit) ? 'warn' : whenLow;
}

function nameOf({program, root, window}: UsageLimit): string {
	const account = root ? ` (${root.replace(`${os.homedir()}/`, '~/')})` : '';
	return `${programWord(program)}${account} ${window}`;
}

/** Rounded down, so that 100% means that it is reached. */
const useOf = ({percent}: UsageLimit): string =>
	percent === undefined ? 'reached' : `${Math.floor(percent)}%`;

/** `codex 5h limit 93% used, resets 14:00, read 3m ago`, or fewer words if `room` is short. */
export function describeLimit(limit: UsageLimit, at: number, room = Infinity): string {
	const [name, use] = [nameOf(limit), useOf(limit)];
	const reset = `resets ${formatNear(limit.resetsAt, at)}`;
	const age = `${formatAge(at - limit.readAt)} ago`;
	const whole = `${name} limit ${use}${limit.percent === undefined ? '' : ' used'}, ${reset}, read ${age}`;
	return whole.length <= room ? whole : `${name} ${use} ${age}, ${reset}`;
}

const piecesOf = (limits: readonly UsageLimit[], at: number, room: number): Line[] =>
	limits.map((limit) => line(span(describeLimit(limit, at, room), limitTone(limit))));

const separator = span(' · ', 'dim');

/** Every limit, on at most three lines. */
export function limitLines({usageLimits, at}: Snapshot, room: number): Line[] {
	const lines = flow(piecesOf(usageLimits, at, room), separator.text, room);
	return lines.slice(0, 3).map((pieces) => joined(pieces, separator));
}

/** One line for the limits that are nearly used up, if there are any. */
export function highLimitLines({usageLimits, at}: Snapshot, width: number): Line[] {
	const high = usageLimits.filter(isHigh);
	const more = (count: number): Line => line(count > 0 && bold(` +${count}`));
	const room = width - 1 - widthOf(more(high.length - 1));
	const [shown] = flow(piecesOf(high, at, room), separator.text, room);
	return shown ? [line(' ', joined(shown, separator), more(high.length - shown.length))] : [];
}

/** For the top line: the fullest limit, unless it has a line of its own. */
export function limitSegment({usageLimits: [fullest], at}: Snapshot): Segment {
	if (!fullest || isHigh(fullest)) return {long: false};
	return {
		long: span(describeLimit(fullest, at), 'dim'),
		short: span(
			`${nameOf(fullest)} ${useOf(fullest)}, ${formatAge(at - fullest.readAt)} ago`,
			'dim',
		),
		priority: 0,
		isOptional: true,
	};
}
