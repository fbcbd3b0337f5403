import {useEffect} from 'react';
import type {Dismissals} from '../../alerts/dismissals.ts';
import {second} from '../../text/duration.ts';
import type {Scene} from '../scene.ts';

/** Ages show no finer than a minute, and may lag by this much. */
const tick = 30 * second;

/** Live, calls `refresh` when the screen would change with no new row. */
export function useClock(scene: Scene, dismissals: Dismissals, refresh: () => void): void {
	const {mode, crew, clock} = scene.world;
	const hasAlarms = scene.alarms().length > 0;
	useEffect(() => {
		if (mode !== 'live') return;
		const next = Math.min(crew.nextChange(clock), clock - (clock % tick) + tick);
		const timer = setTimeout(refresh, Math.max(0, next - Date.now()));
		// Neither a clock that jumps, as after a sleep, nor a dismissal elsewhere announces itself.
		const dismissed = hasAlarms && dismissals.reload();
		const check = setInterval(() => {
			const hasJumped = Math.abs(Date.now() - clock) > tick + second;
			if (hasJumped || (hasAlarms && dismissals.reload() !== dismissed)) refresh();
		}, second);
		return () => {
			clearTimeout(timer);
			clearInterval(check);
		};
	}, [mode, crew, clock, hasAlarms, dismissals, refresh]);
}
