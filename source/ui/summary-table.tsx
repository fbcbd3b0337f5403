import {renderToString} from 'ink';
import inkTable from 'ink-table';

// ink-table is CommonJS, so a bundle gets its class one level down.
const Table = (inkTable as unknown as {default?: typeof inkTable}).default ?? inkTable;

/** Wider than any table, since ink-table garbles one that does not fit. */
const columns = 400;

/** A printed table. Its values must be short and ASCII: ink-table counts characters, not cells. */
export function summaryTable(rows: Record<string, string>[], ascii: boolean): string {
	const table = renderToString(<Table data={rows} />, {columns});
	return ascii ? table.replace(/[─│┌-┼]/g, (line) => ({'─': '-', '│': '|'})[line] ?? '+') : table;
}
