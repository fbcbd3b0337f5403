import {useEffect} from 'react';
import type {Dismissals} from '../../alerts/dismissals.ts';
import {minute, second} from '../../text/duration.ts';
import type {ScreenModel} from '../screen-model.ts';

/** How often an idle screen redraws its ages, which is most of what it costs. States show at once. */
const tick = minute;
/** A clock that moves further than this between two checks has jumped. */
const longestStep = 5 * second;

/** When a state or an age changes, or the sums of time and money that were put off are due. */
function nextChangeOf({mode, crew, clock, active, totals}: ScreenModel): number {
	const dueAt = (active === 'totals' ? totals().dueAt : undefined) ?? Infinity;
	if (mode !== 'live') return dueAt;
	return Math.min(dueAt, crew.nextChange(clock), clock - (clock % tick) + tick);
}

/** Calls `refresh` when the screen would change with no new row. */
export function useClock(model: ScreenModel, dismissals: Dismissals, refresh: () => void): void {
	const {mode} = model;
	useEffect(() => {
		const next = nextChangeOf(model);
		if (next === Infinity) return;
		const timer = setTimeout(refresh, Math.max(0, next - Date.now()));
		return () => clearTimeout(timer);
	}, [model, refresh]);

	// Neither a clock that jumps, as after a sleep, nor a dismissal elsewhere announces itself.
	// Nothing else may reload the dismissals: it would take the news, and no frame would follow.
	useEffect(() => {
		let checkedAt = Date.now();
		const check = setInterval(() => {
			const hasJumped = mode === 'live' && Math.abs(Date.now() - checkedAt) > longestStep;
			checkedAt = Date.now();
			if (dismissals.reload() || hasJumped) refresh();
		}, second);
		return () => clearInterval(check);
	}, [mode, dismissals, refresh]);
}
