import {totalsBy} from '../../source/crew/totals/totals.ts';
import {snapshotAt} from './crew.ts';
import {minutes} from './rows.js';

/** The minutes of each use of time that has any. */
const inMinutes = ({time}) =>
	Object.fromEntries(
		Object.entries(time).flatMap(([use, length]) => (length ? [[use, length / 60_000]] : [])),
	);

/** How the time up to a minute was spent: each row's minutes, by the row's key. */
export function minutesBy(grouping, inputs, minute, view) {
	const {rows} = totalsBy(snapshotAt(inputs, minutes(minute), view).query, grouping);
	return Object.fromEntries(rows.map((row) => [row.key, inMinutes(row)]));
}
