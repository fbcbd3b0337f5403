// Random synthetic logs, with few enough ids that their rows bear on each other.
import fc from 'fast-check';

const start = Date.parse('2026-03-10T08:00:00Z');
const oneOf = fc.constantFrom;
const sometimes = (...values) => oneOf(undefined, ...values);

/** Gaps on both sides of the limits for a stall and for lost work. */
const minutesLater = oneOf(0, 0, 1, 1, 5, 14, 16, 31, 70, 1500);

function logOf(row, date) {
	return fc
		.array(fc.tuple(minutesLater, row), {minLength: 1, maxLength: 40, size: 'max'})
		.map((rows) => {
			let time = start;
			return rows.map(([minutes, fields]) => {
				time += minutes * 60_000;
				return date(new Date(time).toISOString(), fields);
			});
		});
}

const party = oneOf('ada', 'bo', 'rex', 'operator', 'pat');
const work = oneOf('W-1', 'W-2', 'W-3');
const finding = {agent: party, work: sometimes('W-1'), kind: oneOf('drift', 'breach')};

export const crewEventsLog = logOf(
	fc.oneof(
		fc.record({
			type: oneOf('commissioned'),
			work,
			to: party,
			reviewer: sometimes('rex'),
			sprint: sometimes('S-1', 'S-2'),
			title: sometimes('First', 'Second'),
		}),
		fc.record({type: oneOf('progress', 'compacted'), from: party, work}),
		fc.record({type: oneOf('converged', 'terminated', 'reopened'), work}),
		fc.record({
			type: oneOf('delivery'),
			from: party,
			to: party,
			kind: oneOf('review request', 'review disposition', 'coding request', 'direct message'),
			work: sometimes('W-1', 'W-2'),
			synthetic: sometimes(true),
		}),
		fc.record({
			type: oneOf('finding', 'finding_cleared'),
			...finding,
			severity: sometimes('critical'),
		}),
		fc.record({type: oneOf('agent'), agent: oneOf('ada'), model: oneOf('large', 'small')}),
		fc.constant({type: 'agent', agent: 'pat', family: 'human'}),
	),
	(at, fields) => ({at, ...fields}),
);

export const dinostackLog = logOf(
	fc.record({
		event: oneOf('spawn_start', 'spawn_complete'),
		agent: oneOf('engineer', 'skeptic', 'qa-engineer'),
		task_id: oneOf(null, 'T-1', 'T-2'),
		data: fc.record({
			source: sometimes('hook'),
			session_uuid: oneOf('one', 'two'),
			tool_use_id: sometimes('u1', 'u2', 'u3'),
			model: sometimes('large', 'small'),
			tokens: sometimes({input: 3, output: 50}, {input: 7, output: 90, cache_read: 1000}),
			signed_off: sometimes(true, false),
			findings_count: sometimes({critical: 1}),
			qa_result: sometimes('PASS', 'FAIL'),
		}),
	}),
	(ts, fields) => ({ts, phase: 'worker-spawn', ...fields}),
);
