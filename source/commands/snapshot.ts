import {snapshotToJson} from '../crew/snapshot-json.ts';
import {plainJson} from '../text/plain.ts';
import {type Defaults, openCrew} from './open-crew.ts';
import type {Options} from './options.ts';

export async function run(
	options: Options,
	defaults: Defaults = {at: 'present', window: 'all'},
): Promise<void> {
	const {snapshot} = await openCrew(options, defaults);
	process.stdout.write(`${plainJson(snapshotToJson(snapshot), 2)}\n`);
}
