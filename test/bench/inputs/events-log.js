// A synthetic DinoStack log, as its hooks write it: a start and a completion for each spawn.
// A spawn starts every 30 seconds, and one in 25 stalls. Twelve tickets are under way at once, each
// with six spawns and two rounds of review. 1,000,000 rows span 174 days.
import fs from 'node:fs';
import {createRandom} from './random.js';

const minute = 60_000;
const spawnGap = minute / 2;
const spawnsInSession = 50;
const ticketsAtOnce = 12;
const ticketRoles = ['architect', 'engineer', 'skeptic', 'engineer', 'skeptic', 'qa-engineer'];
const otherRoles = ['investigator', 'debugger'];

export const roles = [...new Set([...ticketRoles, ...otherRoles])];

/** Endless spawns. A ticket takes six, with two rounds of review; one in seven has no ticket. */
export function* spawns(seed = 1) {
	const random = createRandom(seed);
	let session;
	for (let number = 0; ; number++) {
		if (number % spawnsInSession === 0) session = random.uuid();
		const lane = number % ticketsAtOnce;
		const progress = Math.floor(number / ticketsAtOnce) + lane;
		const step = progress % (ticketRoles.length + 1);
		const ticket = `SHOP-${seed}${(progress - step) * ticketsAtOnce + lane}`;
		yield {
			role: ticketRoles[step] ?? random.pick(otherRoles),
			task: step < ticketRoles.length ? ticket : null,
			session,
			call: `toolu_01${random.hex(22)}`,
			id: random.uuid(),
			agent: `a${random.hex(16)}`,
			// One in twenty-five takes long enough to stall.
			length: (random.chance(0.04) ? 31 : 1) * minute + random.below(4 * minute),
			tokens: {
				input: random.below(900),
				output: random.below(20_000),
				cache_creation: random.below(90_000),
				cache_read: random.below(3_000_000),
			},
			verdict: verdictOf(step, random),
		};
	}
}

function verdictOf(step, random) {
	if (ticketRoles[step] === 'qa-engineer')
		return {qa_result: random.chance(0.05) ? 'FAIL' : 'PASS'};
	if (ticketRoles[step] !== 'skeptic') return {};
	const isLast = step === ticketRoles.lastIndexOf('skeptic');
	const critical = Number(!isLast && random.chance(0.1));
	return {
		signed_off: isLast,
		iteration: isLast ? 2 : 1,
		findings_count: {critical, major: Number(!isLast), minor: 1},
	};
}

function line(event, at, {role, task, session, call}, data) {
	const row = {
		ts: new Date(at).toISOString(),
		phase: 'hook',
		event,
		agent: role,
		task_id: task,
		data: {source: 'hook', telemetry_v: 2, session_uuid: session, tool_use_id: call, ...data},
	};
	return `${JSON.stringify(row)}\n`;
}

export const startLine = (spawn, at) =>
	line('spawn_start', at, spawn, {spawn_id: spawn.id, parent_agent_id: null});

export const completionLine = (spawn, at) =>
	line('spawn_complete', at, spawn, {
		agent_id: spawn.agent,
		paired_spawn_id: spawn.id,
		wall_seconds: spawn.length / 1000,
		model: 'claude-sonnet-5',
		tokens: spawn.tokens,
		...spawn.verdict,
	});

function* linesFrom(start) {
	const running = [];
	let at = start;
	for (const spawn of spawns()) {
		while (running[0]?.end <= at) {
			const ended = running.shift();
			yield completionLine(ended.spawn, ended.end);
		}
		yield startLine(spawn, at);
		running.push({spawn, end: at + spawn.length});
		running.sort((a, b) => a.end - b.end);
		at += spawnGap;
	}
}

/** The log ends a few minutes ago, with some spawns still running. */
export function writeEventsLog(file, rows) {
	fs.writeFileSync(file, '');
	let batch = [];
	let count = 0;
	for (const text of linesFrom(Date.now() - (rows / 2 + 10) * spawnGap)) {
		batch.push(text);
		if (++count % 1000 !== 0 && count < rows) continue;
		fs.appendFileSync(file, batch.join(''));
		batch = [];
		if (count === rows) return;
	}
}
