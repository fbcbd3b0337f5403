import type {Digest} from '../store/digest.ts';
import {memoized} from '../store/memoized.ts';
import type {SessionTimeline, Steps} from './session-timeline.ts';

export const stepsOf = memoized(({steps, episodes}: SessionTimeline): Steps => {
	if (steps) return steps;
	const withIds = [...episodes.deliveries, ...episodes.nudges, ...episodes.usage]
		.filter(({note}) => note?.id)
		.sort((a, b) => a.start - b.start);
	return {
		ids: withIds.map(({note}) => note?.id as Digest),
		times: withIds.map(({start}) => start),
	};
});
