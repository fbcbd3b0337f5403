import {Dismissals} from '../alerts/dismissals.ts';
import {stateFolder} from '../settings/folders.ts';
import type {Options} from './options.ts';
import * as snapshot from './snapshot.ts';
import {wantsScreen} from './wants-screen.ts';

export async function run(options: Options): Promise<void> {
	if (!wantsScreen(options)) return snapshot.run(options, {at: 'end', window: 'all'});
	const {play} = await import('./play.tsx');
	await play(options, new Dismissals(stateFolder()), {});
}
