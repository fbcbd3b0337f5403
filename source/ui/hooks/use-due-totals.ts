import {useEffect} from 'react';
import type {ViewModel} from '../view-model.ts';

/** Calls `refresh` when the sums of time and money that were put off are due. */
export function useDueTotals(model: ViewModel, refresh: () => void): void {
	const totals = model.active === 'totals' ? model.scene.totals() : undefined;
	useEffect(() => {
		if (totals?.dueAt === undefined) return;
		const timer = setTimeout(refresh, Math.max(0, totals.dueAt - Date.now()));
		return () => clearTimeout(timer);
	}, [totals, refresh]);
}
