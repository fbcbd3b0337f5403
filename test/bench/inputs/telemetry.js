// A synthetic fleet: half Claude Code and half Codex, each session with a record every five seconds.
import fs from 'node:fs';
import {claudeTelemetry, codexTelemetry, requestsOf} from '../../support/telemetry.js';

const sessions = 1000;
const hosts = 100;
const projects = 20;
const recordsPerSecond = 200;
const gap = sessions / recordsPerSecond;

const recordsPerTurn = 23;

/** Turns of five calls. Each value makes a record, given its time. */
function* stepsOf(s, isCodex, turns) {
	for (let turn = 0, call = 0; turn < turns; turn++) {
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

/** The steps of one of the fleet's places, where a new session follows each that ends. */
function* sessionsAt(index, origin, turns) {
	const isCodex = Math.floor(index / hosts) % 2 === 1;
	const build = isCodex ? codexTelemetry : claudeTelemetry;
	const labels = {
		host: `host-${index % hosts}`,
		project: `project-${Math.floor(index / 7) % projects}`,
	};
	for (let number = index; ; number += sessions) {
		const sender = build(`session-${number}`, {origin, trace: `${number}`, ...labels});
		// The first is shorter, so that the sessions do not all end together.
		yield* stepsOf(sender, isCodex, number === index ? turns - (index % turns) : turns);
	}
}

export const lineOf = (record) => `${JSON.stringify(requestsOf([record])[0])}\n`;

/**
 * Yields a line for each record, in the order of arrival. Line `n` arrives `n / 200` seconds after
 * `origin`, and is up to five seconds late. One in a hundred is sent twice.
 */
function* fleet(origin, turns) {
	const senders = Array.from({length: sessions}, (_, index) => {
		const steps = sessionsAt(index, origin, turns);
		// So that the sessions are not all at the same step.
		for (let skipped = index % recordsPerTurn; skipped > 0; skipped--) steps.next();
		return steps;
	});
	for (let number = 0; ; number++) {
		const lateness = (((number * 7919) % 997) / 997) * gap;
		const record = senders[number % sessions].next().value(number / recordsPerSecond - lateness);
		const line = lineOf(record);
		yield number % 101 === 0 ? line + line : line;
	}
}

/** Returns a function that appends all that has arrived by a time. A session lasts so many `turns`. */
export function fleetWriter(file, origin, turns = Infinity) {
	const lines = fleet(origin, turns);
	let written = 0;
	return (time) => {
		const due = Math.floor(((time - origin) / 1000) * recordsPerSecond);
		while (written < due) {
			const length = Math.min(due - written, 10_000);
			fs.appendFileSync(file, Array.from({length}, () => lines.next().value).join(''));
			written += length;
		}
	};
}
