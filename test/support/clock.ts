import fs from 'node:fs';

/** A wall clock for the binary that stands still at the present until a test moves it. */
export function stoppedClock(place) {
	const start = Date.now();
	const file = place.write('clock', String(start));
	const preload = place.write(
		'clock.cjs',
		`Date.now = () => Number(require('node:fs').readFileSync(${JSON.stringify(file)}));`,
	);
	const moveTo = (minutes) =>
		fs.renameSync(place.write('clock.next', String(start + minutes * 60_000)), file);
	return {
		env: {NODE_OPTIONS: `--require ${preload}`},
		/** To a live screen, a jump of a minute or more is a sleep of the machine. */
		moveTo,
		/** The machine stays awake meanwhile, and only the screen stands still. */
		passTo(minutes, {pid}) {
			process.kill(pid, 'SIGSTOP');
			moveTo(minutes);
			process.kill(pid, 'SIGCONT');
		},
	};
}
