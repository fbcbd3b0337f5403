// Moving the playhead.
import {describeEvent} from '../../crew/incidents/describe.ts';
import {feed, moments} from '../../crew/query/feed.ts';
import type {FeedEvent} from '../../crew/query/query.ts';
import {clamp} from '../../store/numbers.ts';
import {formatClock} from '../../text/clock.ts';
import {minute, second} from '../../text/duration.ts';
import {phrase} from '../../text/words.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Changes} from '../state.ts';
import {lastShown, lengthInView, shortestLength} from '../time-scale.ts';

const speeds = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];

export const toEnd: Changes = {playhead: undefined, isPlaying: false};

/** Past the present, a live screen is live again. */
export function seek(model: ScreenModel, time: number): Changes {
	if (time >= model.end && model.mode === 'live') return toEnd;
	const playhead = clamp(time, model.start, model.end);
	return {playhead, lastChange: playhead};
}

/** Stops at exactly that time. */
export function stopAt(time: number): Changes {
	return {playhead: time, lastChange: time, isPlaying: false};
}

export function seekBy(model: ScreenModel, share: number): Changes {
	const step = Math.max(
		second,
		Math.round((lengthInView(model) * Math.abs(share)) / second) * second,
	);
	const {at, end} = model;
	// A quiet tail that is longer than the timeline shows is crossed in one step.
	const quietFrom = end - model.busyUntil() > lengthInView(model) ? model.busyUntil() : end;
	if (share < 0) return seek(model, Math.min(at - step, quietFrom));
	return seek(model, at >= quietFrom ? end : at + step);
}

export function playOrPause(model: ScreenModel): Changes {
	const {at, start, end, choices, mode, isLive} = model;
	if (isLive || choices.isPlaying) return stopAt(at);
	if (at >= end && mode === 'live') return toEnd;
	// The list that a replay opens on would hide the play.
	const overlays = choices.overlays.filter(({id}) => id !== 'incidents');
	return {...stopAt(at >= end ? start : at), isPlaying: true, overlays};
}

export function changeSpeed({choices}: ScreenModel, direction: 1 | -1): Changes {
	const next =
		direction > 0
			? speeds.find((each) => each > choices.speed)
			: speeds.findLast((each) => each < choices.speed);
	const speed = next ?? choices.speed;
	return {speed, message: `Speed ${speed}×`};
}

/** In play, a stretch with nothing in it is shown for this long, and then skipped. */
const lingering = 2 * second;
const shortestSkip = 5 * minute;

/** Plays for `elapsed` milliseconds of real time. */
export function advance(model: ScreenModel, elapsed: number): Changes {
	const {at, end, choices, crew} = model;
	// A key may have paused it since the last frame.
	if (!choices.isPlaying) return {};
	const next = Math.min(end, crew.nextChange(at));
	const linger = lingering * choices.speed;
	const skips = at - choices.lastChange >= linger && next - at > Math.max(linger, shortestSkip);
	const playhead = skips ? next - linger / 4 : at + elapsed * choices.speed;
	if (playhead >= end) return toEnd;
	return {
		playhead: Math.round(playhead),
		lastChange: next <= playhead ? playhead : choices.lastChange,
	};
}

type Search = typeof feed;

/** Enough for the things that share one instant, and to count a long night's moments. */
const mostFound = {events: 8, moments: 500};

/** The events at the nearest time before or after the playhead, and the others found. */
function nearest(
	model: ScreenModel,
	search: Search,
	direction: 1 | -1,
	limit: number,
): FeedEvent[] {
	const from = direction > 0 ? model.at : model.at - 1;
	return search(model.query.with({at: model.end}), from, direction, limit);
}

function goTo(model: ScreenModel, found: readonly FeedEvent[], label: string | undefined): Changes {
	const {time} = found[0] as FeedEvent;
	const said = found
		.filter((event) => event.time === time)
		.map((event) => describeEvent(event, model.snapshot.nameOf));
	return {...stopAt(time), message: phrase([label, formatClock(time), said.join('; ')], '  ')};
}

export function step(model: ScreenModel, direction: 1 | -1): Changes {
	const found = nearest(model, feed, direction, mostFound.events);
	if (found.length === 0) return {message: `No ${direction > 0 ? 'later' : 'earlier'} event`};
	return goTo(model, found, undefined);
}

export function jumpToMoment(model: ScreenModel, direction: 1 | -1): Changes {
	const found = nearest(model, moments, direction, mostFound.moments);
	const [first] = found;
	if (!first) return {message: `No ${direction > 0 ? 'later' : 'earlier'} incident`};
	const whole = model.query.with({at: model.end});
	const timesFrom = (way: 1 | -1): number | undefined => {
		const all = moments(whole, first.time, way, mostFound.moments);
		return all.length < mostFound.moments ? new Set(all.map(({time}) => time)).size : undefined;
	};
	const [upTo, after] = [timesFrom(-1), timesFrom(1)];
	const isCounted = upTo !== undefined && after !== undefined;
	return goTo(model, found, isCounted ? `${upTo} of ${upTo + after}` : undefined);
}

export function zoomTimeline(model: ScreenModel, factor: number): Changes {
	const length = Math.max(shortestLength, lengthInView(model) * factor);
	return {
		timelineLength: factor > 1 && length >= lastShown(model) - model.start ? undefined : length,
	};
}
