// A synthetic fleet: half Claude Code and half Codex, each session with a record every five seconds.
import {claudeTelemetry, codexTelemetry, requestsOf} from '../../support/telemetry.js';

export const sessions = 1000;
const hosts = 100;
const projects = 20;
export const recordsPerSecond = 200;
const gap = sessions / recordsPerSecond;

/** Endless turns of five calls. Each value makes a record, given its time. */
function* stepsOf(s, isCodex) {
	for (let call = 0; ; ) {
		yield (at) => s.prompt(at);
		for (const last = call + 5; call < last; call++) {
			yield (at) => s.response(at);
			yield (at) => s.decision(at, `call-${call}`);
			yield (at) => (isCodex ? s.sampled(at) : s.stop(at, 'end_turn'));
			yield (at) => s.result(at, `call-${call}`);
		}
		yield (at) => s.response(at);
		yield (at) => s.end(at);
	}
}

/**
 * Yields a line for each record, in the order of arrival. Line `n` arrives `n / 200` seconds after
 * `origin`, and is up to five seconds late. One in a hundred is sent twice.
 */
export function* fleet(origin) {
	const senders = Array.from({length: sessions}, (_, index) => {
		const isCodex = Math.floor(index / hosts) % 2 === 1;
		const labels = {
			host: `host-${index % hosts}`,
			project: `project-${Math.floor(index / 7) % projects}`,
		};
		const build = isCodex ? codexTelemetry : claudeTelemetry;
		const steps = stepsOf(
			build(`session-${index}`, {origin, trace: `${index}`, ...labels}),
			isCodex,
		);
		// So that the sessions are not all at the same step.
		for (let skipped = index % 23; skipped > 0; skipped--) steps.next();
		return steps;
	});
	for (let number = 0; ; number++) {
		const lateness = (((number * 7919) % 997) / 997) * gap;
		const record = senders[number % sessions].next().value(number / recordsPerSecond - lateness);
		const line = `${JSON.stringify(requestsOf([record])[0])}\n`;
		yield number % 101 === 0 ? line + line : line;
	}
}
