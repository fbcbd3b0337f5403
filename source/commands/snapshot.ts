import {Dismissals} from '../alerts/dismissals.ts';
import {snapshotToJson} from '../crew/snapshot-json.ts';
import {stateFolder} from '../settings/folders.ts';
import {plainJson} from '../text/plain.ts';
import {type Defaults, type Opened, openCrew} from './open-crew.ts';
import type {Options} from './options.ts';

export async function run(
	options: Options,
	defaults: Defaults = {at: 'present', window: 'all'},
): Promise<void> {
	const opened = await openCrew(options, defaults);
	const text = options.flags.json
		? plainJson(snapshotToJson(opened.snapshot), 2)
		: await frameOf(opened, options);
	process.stdout.write(`${text}\n`);
}

const widthOffTerminal = 120;

async function frameOf(
	{inputs, snapshot, window}: Opened,
	{ascii, flags}: Options,
): Promise<string> {
	const {printFrame} = await import('../ui/print-frame.ts');
	const width = process.stdout.columns || Math.floor(Number(process.env.COLUMNS));
	const world = {
		crew: inputs.crew,
		showsProjects: flags.all,
		notices: [...inputs.discovery.notices],
		isDismissed: new Dismissals(stateFolder()).has,
	};
	const choices = {playhead: snapshot.at, filter: snapshot.lens.view.filter, window};
	return printFrame(world, choices, width > 0 && width < 10_000 ? width : widthOffTerminal, ascii);
}
