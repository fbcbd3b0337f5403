// How time maps onto the cells of the timeline.
import {clamp} from '../store/collections.ts';
import {formatClock, formatDay, formatSeconds} from '../text/clock.ts';
import {day, hour, minute, second} from '../text/duration.ts';
import {roundStep, roundTimes} from '../text/periods.ts';
import type {Scene} from './scene.ts';

export type Scale = {
	readonly start: number;
	/** The length of time in one cell. */
	readonly cell: number;
	readonly width: number;
};

export const shortestLength = 30 * second;

export function lastShown(scene: Scene): number {
	return scene.world.mode === 'live' ? scene.end : scene.busyUntil();
}

/** The length of time in view. Seeking moves by a share of it. */
export function lengthInView(scene: Scene): number {
	const {start, choices, world} = scene;
	// A young log would otherwise be redrawn to a new scale every second.
	const whole = Math.max(lastShown(scene) - start, world.mode === 'live' ? hour : shortestLength);
	return Math.min(whole, choices.timelineLength ?? whole);
}

export function scaleOf(scene: Scene, width: number): Scale {
	const {at, start, world} = scene;
	const end = lastShown(scene);
	const length = lengthInView(scene);
	// Live, the length grows with the clock: a few sizes of cell keep the picture still.
	const exact = length / width;
	const cell = world.mode === 'live' ? 2 ** (Math.ceil(4 * Math.log2(exact)) / 4) : exact;
	const shown = cell * width;
	const last = world.mode === 'live' ? (Math.floor(end / cell) + 1) * cell : end;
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
