// Preloaded into the binary, to make its work on the history fail. FAULT names how:
//
//   kill:N     The process is killed at the Nth step that changes the history.
//   full:N     From the Nth step on, nothing more fits on the disk, for as long as FULL_WHILE exists.
//   hold:N     It waits before the Nth step, until the test removes the file HELD.
//   read-only  The history lies on a read-only file system.
//
// A step is a call that changes something, since a kill at a call that only reads leaves the same
// files as one at the next step. Writing a file is two steps, with half of its bytes between them.
const fs = require('node:fs');

const [kind, place] = process.env.FAULT.split(':');
const real = {...fs};
let steps = 0;

function step(syscall, takesRoom) {
	steps++;
	if (kind === 'kill' && steps === Number(place)) process.kill(process.pid, 'SIGKILL');
	if (kind === 'hold' && steps === Number(place)) hold();
	if (kind === 'read-only') refuse('EROFS', syscall);
	const isFull = kind === 'full' && steps >= Number(place) && fs.existsSync(process.env.FULL_WHILE);
	if (isFull && takesRoom) refuse('ENOSPC', syscall);
}

function hold() {
	real.writeFileSync(process.env.HELD, '');
	while (real.existsSync(process.env.HELD))
		Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
}

function refuse(code, syscall) {
	throw Object.assign(new Error(`${code}: ${syscall}`), {code, syscall});
}

/** Node's own functions call each other, and such a call is no step. */
let isInside = false;

function intercept(name, before) {
	fs[name] = (file, ...rest) => {
		if (isInside || !String(file).includes('crew-top/history')) return real[name](file, ...rest);
		isInside = true;
		try {
			before(file, ...rest);
			return real[name](file, ...rest);
		} finally {
			isInside = false;
		}
	};
}

intercept('accessSync', (_, mode) => {
	if (kind === 'read-only' && mode & fs.constants.W_OK) refuse('EROFS', 'access');
});
intercept('mkdirSync', (folder) => real.existsSync(folder) || step('mkdir', true));
intercept('writeFileSync', (file, bytes, options) => {
	step('open', true);
	real.writeFileSync(file, bytes.slice(0, bytes.length / 2), options);
	step('write', true);
});
intercept('renameSync', () => step('rename', true));
intercept('rmSync', () => step('unlink', false));
intercept('unlinkSync', () => step('unlink', false));
