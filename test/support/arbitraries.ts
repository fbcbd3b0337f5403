// Random logs for property tests. Few names are used, so that rows often meet.
import fc from 'fast-check';
import {dino, event} from './rows.js';

const maybe = (...values) => fc.constantFrom(undefined, ...values);

/** Mostly close together, sometimes past a stall's limit or a whole day. */
const gap = fc.constantFrom(0, 0, 0.5, 0.5, 2, 2, 10, 15, 30, 45, 24 * 60);

/** Pairs of a minute and a row, in time order. */
function log(fields, build) {
	return fc
		.array(fc.tuple(gap, fields), {minLength: 1, maxLength: 30, size: 'max'})
		.map((steps) => {
			let minute = 0;
			return steps.map(([wait, values]) => {
				minute += wait;
				return [minute, build(minute, values)];
			});
		});
}

export const dinostackLog = log(
	fc.record({
		name: fc.oneof(
			{weight: 5, arbitrary: fc.constantFrom('spawn_start', 'spawn_complete')},
			fc.constantFrom(
				'conductor_overreach',
				'meta_review_complete',
				'tool_failure_workaround',
				'tracker_writeback',
			),
		),
		role: fc.constantFrom('engineer', 'engineer', 'skeptic', 'qa-engineer', 'unknown'),
		task: maybe('T-1', 'T-2'),
		session_uuid: fc.constantFrom('s1', 's1', 's1', 's2', undefined),
		source: maybe('hook'),
		tool_use_id: maybe(undefined, 'c1', 'c2', 'c3'),
		agent_id: maybe('a1', 'a2'),
		spawn_id: maybe('p1', 'p2'),
		paired_spawn_id: maybe('p1', 'p2'),
		agent_source: maybe('paired_start'),
		model: maybe('small', 'large'),
		tokens: maybe({output: 5}, {input: 1, output: 9}),
		signed_off: maybe(true, false),
		findings_count: maybe({critical: 1}),
		iteration: maybe(1, 3),
		unit_key: maybe('cart'),
		qa_result: maybe(undefined, 'PASS', 'FAIL'),
		agreement: maybe(false),
		tool: maybe('git'),
		outcome: maybe('dispatched', 'dispatch_failed'),
	}),
	(minute, {name, role, ...data}) => dino(minute, name, role, data),
);

const party = maybe('ada', 'ada', 'rex', '李', 'operator');

export const crewEventsLog = log(
	fc.record({
		type: fc.constantFrom(
			...['commissioned', 'commissioned', 'delivery', 'delivery', 'delivery', 'progress'],
			...['completed', 'cancelled', 'reopened', 'finding', 'finding_cleared', 'agent', 'other'],
		),
		work: maybe('W-1', 'W-2'),
		from: party,
		to: party,
		reviewer: party,
		agent: party,
		kind: maybe('review request', 'review disposition', 'coding request'),
		sprint: maybe(undefined, 'S1', 'S2'),
		title: maybe('Café', '🛒'),
		severity: maybe('warning', 'critical'),
		family: maybe('claude', 'claude', 'human'),
		model: maybe('small', 'large'),
	}),
	(minute, {type, ...fields}) => event(minute, type, fields),
);

/** `SEED=7 RUNS=5000 npx vitest run` searches further than CI does. */
export const seeded = (numRuns) => ({
	seed: Number(process.env.SEED ?? 1),
	numRuns: Number(process.env.RUNS ?? numRuns),
});
