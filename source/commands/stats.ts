import {type Fields, statsToJson, totalsRowToJson, totalsToJson} from '../crew/json/stats-json.ts';
import {unreadCell} from '../crew/query/unread.ts';
import {groupings, type TotalsTable, totalsBy} from '../crew/totals/totals.ts';
import {priceListDate} from '../pricing/cost.ts';
import {toCsv} from '../text/csv.ts';
import {day} from '../text/duration.ts';
import {choiceOf, type Options} from './flags/options.ts';
import {snapshotForTimeAway} from './opening/activity-elsewhere.ts';
import {openForSharing} from './opening/open-for-sharing.ts';
import {chooseForm, writeForm} from './output/table-output.ts';

export async function run(options: Options): Promise<void> {
	const grouping = choiceOf('--by', options.flags.by ?? 'day', groupings);
	const form = chooseForm(options);
	const opened = await openForSharing(options, {length: 30 * day});
	const snapshot = await snapshotForTimeAway(options, opened.snapshot);
	const totals = totalsBy(snapshot.query, grouping);
	const forms = {
		table: async () =>
			(await import('../ui/printed/stats.ts')).statsPage(snapshot, opened.window, grouping, totals),
		json: () => statsToJson(snapshot.query, grouping, totals),
		csv: () => csvOf(totals, unreadCell(snapshot.query.crew.unread)),
	};
	await writeForm(form, forms, options, {...opened, snapshot});
}

/** There is no row for the total, which a spreadsheet would add in with the rest. */
function csvOf({rows, total}: TotalsTable, unread: string): string {
	const records = rows.map(
		(row): Fields => ({
			...totalsRowToJson(row),
			unpriced_models: row.cost?.unpricedModels.join(', ') ?? null,
			list_prices_as_of: row.cost ? priceListDate : null,
			unread,
		}),
	);
	// Programs may take the columns by position, so newer ones come last.
	const last = ['list_prices_as_of', 'lower_bound', 'unread', 'waiting_away_s'];
	const sums = Object.keys(totalsToJson(total)).filter((name) => !last.includes(name));
	return toCsv(records, ['key', 'label', ...sums, ...last]);
}
