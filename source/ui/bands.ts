// Which panes stand side by side, and how wide each is.
import {sum} from '../store/collections.ts';
import {type ListingId, type PaneId, paneIds} from './state.ts';

export type Slot = {readonly id: ListingId; readonly width: number};

type IsEmpty = (id: PaneId) => boolean;

/** Wide enough for a title and "not recorded". */
const emptyWidth = 19;

export function gridOf(width: number, isEmpty: IsEmpty): Slot[][] {
	const work: Slot[] = [{id: 'work', width}];
	// An empty Nudges pane goes where it takes room from the least.
	if (isEmpty('nudges') && (isEmpty('stalls') || isEmpty('sentinel'))) {
		const bottom = shareWidth(width, {stalls: 4, sentinel: 5, nudges: 3}, isEmpty);
		return [[{id: 'agents', width}], work, bottom];
	}
	const filledWidth = width < 110 ? 28 : 31;
	const nudgesWidth = isEmpty('nudges') ? emptyWidth : filledWidth;
	const top: Slot[] = [
		{id: 'agents', width: width - nudgesWidth},
		{id: 'nudges', width: nudgesWidth},
	];
	return [top, work, shareWidth(width, {stalls: 4, sentinel: 5}, isEmpty)];
}

/** By weight, among the panes that have rows, if any has. The first takes what is left over. */
function shareWidth(
	width: number,
	weights: Partial<Record<PaneId, number>>,
	isEmpty: IsEmpty,
): Slot[] {
	const ids = paneIds.filter((id) => weights[id]);
	const filled = ids.every(isEmpty) ? ids : ids.filter((id) => !isEmpty(id));
	const room = width - (ids.length - filled.length) * emptyWidth;
	const whole = sum(filled.map((id) => weights[id] ?? 0));
	const widthOf = (id: PaneId): number =>
		filled.includes(id) ? Math.floor((room * (weights[id] ?? 0)) / whole) : emptyWidth;
	const leftOver = width - sum(ids.map(widthOf));
	return ids.map((id, index) => ({id, width: widthOf(id) + (index === 0 ? leftOver : 0)}));
}

export function stackOf(width: number, hasNudges: boolean): Slot[][] {
	const ids: PaneId[] = ['agents', 'work', 'stalls', 'sentinel'];
	if (hasNudges) ids.push('nudges');
	return ids.map((id) => [{id, width}]);
}
