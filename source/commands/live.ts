import type {Options} from './flags/options.ts';
import {wantsScreen} from './screen/wants-screen.ts';
import * as snapshot from './snapshot.ts';

export async function run(options: Options): Promise<void> {
	if (wantsScreen(options)) await (await import('./screen/follow.tsx')).follow(options);
	else await snapshot.run(options);
}
