import {stringify} from 'csv-stringify/sync';
import {plainText} from './plain.ts';

/** `null` is an empty cell. Text stays text, both in a spreadsheet and in a terminal. */
export function toCsv<Row extends object>(
	rows: readonly Row[],
	columns: readonly (keyof Row & string)[],
): string {
	return stringify([...rows], {
		header: true,
		columns,
		escape_formulas: true,
		// In many countries a spreadsheet starts a new cell at a semicolon.
		quoted_match: ';',
		// Some spreadsheets drop the spaces in front of a formula, and then run it.
		cast: {string: (text) => plainText(text).trimStart(), boolean: String},
	});
}
