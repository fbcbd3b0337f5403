// Builders of synthetic rows. Times are minutes after noon on one day.
const noon = Date.parse('2026-03-02T12:00:00Z');

export const minutes = (count) => noon + count * 60_000;
export const stamp = (count) => new Date(minutes(count)).toISOString();

/** A crew event. */
export const event = (minute, type, fields) => ({at: stamp(minute), type, ...fields});

export const commissioned = (minute, work, to = 'ada', fields = {}) =>
	event(minute, 'commissioned', {work, to, ...fields});

/** Each one counts, so a row that is lost or read twice shows in the total. */
export const nudge = (minute, to = 'ada') => event(minute, 'delivery', {from: 'operator', to});

/** A DinoStack event. `task` goes in the envelope, and the other fields in `data`. */
export const dino = (minute, name, agent, {task = null, ...data} = {}) => ({
	ts: stamp(minute),
	phase: 'work',
	event: name,
	agent,
	task_id: task,
	data: {session_uuid: 's1', ...data},
});

export const start = (minute, role, data) => dino(minute, 'spawn_start', role, data);
export const complete = (minute, role, data) => dino(minute, 'spawn_complete', role, data);
export const hookStart = (minute, role, data) => start(minute, role, {source: 'hook', ...data});
export const hookComplete = (minute, role, data) =>
	complete(minute, role, {source: 'hook', ...data});
