import {fileURLToPath} from 'node:url';
import {Dismissals} from '../alerts/dismissals.ts';
import {UsageError} from '../text/user-error.ts';
import type {Options} from './options.ts';
import * as snapshot from './snapshot.ts';
import {wantsScreen} from './wants-screen.ts';

// Relative to the bundle.
const record = fileURLToPath(new URL('../fixtures/demo.json', import.meta.url));

/** Just before the night goes wrong, and the time at which every pane has something open. */
const opening = '2026-03-10T01:44:00Z';
const worstMoment = '2026-03-10T02:05:00Z';

const farewell = `That crew was synthetic. To watch your own, install crew-top:

  npm install --global "$(npm pack --silent)"    (in a checkout of crew-top)

Then run crew-top in a project where agents work. It finds their logs by itself.
`;

export async function run(options: Options): Promise<void> {
	if (options.paths.length > 0)
		throw new UsageError('demo takes no path; try crew-top replay FILE');
	const startingAt = (at: string): Options => ({
		...options,
		paths: [record],
		flags: {...options.flags, at: options.flags.at ?? at},
	});
	if (!wantsScreen(options)) {
		await snapshot.run(startingAt(worstMoment));
		return;
	}
	const {play} = await import('./play.tsx');
	await play(startingAt(opening), new Dismissals(undefined), {isPlaying: true});
	// After the screen's own exit handler, so that it lands on the person's shell.
	process.on('exit', (status) => status === 0 && process.stdout.write(farewell));
}
