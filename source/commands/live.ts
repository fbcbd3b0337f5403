import type {Options} from './options.ts';
import * as snapshot from './snapshot.ts';
import {wantsScreen} from './wants-screen.ts';

export async function run(options: Options): Promise<void> {
	if (wantsScreen(options)) await (await import('./follow.tsx')).follow(options);
	else await snapshot.run(options);
}
