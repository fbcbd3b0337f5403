// The three forms in which `stats` and `incidents` print: a table, JSON and CSV.
import path from 'node:path';
import type {Snapshot} from '../../crew/snapshot/snapshot.ts';
import type {Inputs} from '../../input/inputs.ts';
import {printWidth} from '../../terminal/print-width.ts';
import {plainJson} from '../../text/plain.ts';
import {UsageError} from '../../text/user-error.ts';
import type {Page} from '../../ui/printed/page.ts';
import type {Options} from '../flags/options.ts';
import {warnOfOmissions, warnOfSkipped} from './warnings.ts';
import {writeOutput} from './write-output.ts';

export type Form = 'table' | 'json' | 'csv';

/** With no flag, the name of the output file decides. */
export function chooseForm({flags: {json, csv, output = ''}}: Options): Form {
	if (json && csv) throw new UsageError('--json and --csv do not go together; choose one');
	if (json || csv) return json ? 'json' : 'csv';
	const extension = path.extname(output).slice(1).toLowerCase();
	return extension === 'json' || extension === 'csv' ? extension : 'table';
}

/** Only the form that is asked for is made. */
type Forms = {table(): Promise<Page>; json(): object; csv(): string};

export async function writeForm(
	form: Form,
	forms: Forms,
	options: Options,
	{inputs, snapshot}: {readonly inputs: Inputs; readonly snapshot: Snapshot},
): Promise<void> {
	const texts = {
		table: async () => pageText(await forms.table(), options),
		json: () => `${plainJson(forms.json(), 2)}\n`,
		csv: forms.csv,
	};
	await writeOutput([await texts[form]()], options, inputs);
	// A table names the other omissions in its notes, so on a terminal they would show twice.
	const isOnTerminal = options.flags.output === undefined && process.stdout.isTTY;
	if (form === 'table' && isOnTerminal) warnOfSkipped(snapshot.query);
	else warnOfOmissions(snapshot.query);
}

// Loaded on demand, because measuring text costs start-up time that JSON and CSV need not pay.
async function pageText(page: Page, {ascii, flags}: Options): Promise<string> {
	const {printPage} = await import('../../ui/printed/page.ts');
	const {themeFor} = await import('../../terminal/theme.ts');
	const theme = flags.output === undefined ? themeFor(ascii) : ({styles: 'none', ascii} as const);
	return printPage(page, theme, printWidth());
}
