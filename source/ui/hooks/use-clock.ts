import {useEffect} from 'react';
import type {Dismissals} from '../../alerts/dismissals.ts';
import {minute, second} from '../../text/duration.ts';
import type {Scene} from '../scene.ts';

/** How often an idle screen redraws its ages, which is most of what it costs. States show at once. */
const tick = minute;
/** A clock that moves further than this between two checks has jumped. */
const longestStep = 5 * second;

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
		let checkedAt = clock;
		const check = setInterval(() => {
			const hasJumped = Math.abs(Date.now() - checkedAt) > longestStep;
			checkedAt = Date.now();
			if (hasJumped || (hasAlarms && dismissals.reload() !== dismissed)) refresh();
		}, second);
		return () => {
			clearTimeout(timer);
			clearInterval(check);
		};
	}, [mode, crew, clock, hasAlarms, dismissals, refresh]);
}
