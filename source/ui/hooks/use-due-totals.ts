import {useEffect} from 'react';
import type {ScreenModel} from '../screen-model.ts';

/** Calls `refresh` when the sums of time and money that were put off are due. */
export function useDueTotals(model: ScreenModel, refresh: () => void): void {
	const totals = model.active === 'totals' ? model.totals() : undefined;
	useEffect(() => {
		if (totals?.dueAt === undefined) return;
		const timer = setTimeout(refresh, Math.max(0, totals.dueAt - Date.now()));
		return () => clearTimeout(timer);
	}, [totals, refresh]);
}
