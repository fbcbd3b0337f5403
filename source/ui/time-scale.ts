// How time maps onto the cells of the timeline.
import {clamp} from '../store/numbers.ts';
import {formatClock, formatDay, formatSeconds} from '../text/clock.ts';
import {day, hour, minute, second} from '../text/duration.ts';
import {roundStep, roundTimes} from '../text/periods.ts';
import type {ScreenModel} from './screen-model.ts';

export type Scale = {
	readonly start: number;
	/** The length of time in one cell. */
	readonly cell: number;
	readonly width: number;
};

export const shortestLength = 30 * second;

export function lastShown(model: ScreenModel): number {
	return model.mode === 'live' ? model.end : model.busyUntil();
}

/** The length of time in view. Seeking moves by a share of it. */
export function lengthInView(model: ScreenModel): number {
	const {start, choices, mode} = model;
	// A young log would otherwise be redrawn to a new scale every second.
	const whole = Math.max(lastShown(model) - start, mode === 'live' ? hour : shortestLength);
	return Math.min(whole, choices.timelineLength ?? whole);
}

export function scaleOf(model: ScreenModel, width: number): Scale {
	const {at, start, mode} = model;
	const end = lastShown(model);
	const length = lengthInView(model);
	// Live, the length grows with the clock: a few sizes of cell keep the picture still.
	const exact = length / width;
	const cell = mode === 'live' ? 2 ** (Math.ceil(4 * Math.log2(exact)) / 4) : exact;
	const shown = cell * width;
	const last = mode === 'live' ? (Math.floor(end / cell) + 1) * cell : end;
	// It turns by half pages, so that the playhead moves and the picture does not.
	const page = (Math.floor(at / (shown / 2)) - 0.5) * (shown / 2);
	return {start: Math.min(Math.max(page, start), last - shown), cell, width};
}

export function cellOf({start, cell, width}: Scale, time: number): number {
	return clamp(Math.floor((time - start) / cell), 0, width - 1);
}

const tickSpacing = 11;

/** Round local times, each starting at its own cell. */
export function axisOf(scale: Scale): string {
	const {start, cell, width} = scale;
	const step = roundStep(cell * width, width / tickSpacing);
	let axis = '';
	for (const time of roundTimes(start, start + cell * width - 1, step)) {
		const label = tickLabel(time, step);
		const position = cellOf(scale, time);
		if (time >= start && position + label.length <= width) axis = axis.padEnd(position) + label;
	}
	return axis.padEnd(width);
}

function tickLabel(time: number, step: number): string {
	if (step >= day) return formatDay(time);
	if (step < minute) return formatSeconds(time);
	return step > hour && formatClock(time) === '00:00' ? formatDay(time) : formatClock(time);
}
