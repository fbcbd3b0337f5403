// Preloaded into a process, whose `Date` then runs ahead by the milliseconds that a file gives.
// Timers and the monotonic clock are left alone, as they are when a machine sleeps.
const fs = require('node:fs');

const rereadAfter = 10;
const realNow = Date.now;
let offset = 0;
let readAt = 0;

function now() {
	const real = realNow();
	if (real - readAt >= rereadAfter) {
		offset = Number(fs.readFileSync(process.env.CLOCK_OFFSET, 'utf8'));
		readAt = real;
	}
	return real + offset;
}

Date.now = now;
globalThis.Date = new Proxy(Date, {
	construct: (target, args, newTarget) =>
		Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
});
