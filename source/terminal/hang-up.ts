// Node resets the terminal as it exits, and aborts if the terminal has been closed. The core dump
// would hold the text of the logs. A process that a signal ends skips that reset.
import os from 'node:os';
import {isatty} from 'node:tty';

const hangUpStatus = 128 + os.constants.signals.SIGHUP;

/**
 * Turns the exit into a SIGHUP if there was a hang-up, whatever led to the exit. No later `exit`
 * listener runs then, so one that cleans up must be added with `prependListener`.
 */
export function raiseHangUpAtExit(): void {
	const terminals = [0, 1, 2].filter(isatty);
	process.on('exit', (status) => {
		if (status !== hangUpStatus && terminals.every(isatty)) return;
		process.removeAllListeners('SIGHUP');
		process.kill(process.pid, 'SIGHUP');
	});
}
