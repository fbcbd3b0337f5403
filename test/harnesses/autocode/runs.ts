// Builds synthetic Autocode runs, all on one day.
import {scratch} from '../../support/scratch.ts';

export const at = (clock) => `2026-03-09T${clock}Z`;
export const runId = '20260309-090000-tide-tables-0a1b2c3d';
export const beat = (clock) => ({at: Date.parse(at(clock)) / 1000});

export const event = (clock, kind, fields) => ({kind, at: at(clock), actor: 'user_cli', ...fields});
export const recovery = (clock, attempt = '001/builder-01') =>
	event(clock, 'automatic_timeout_recovery', {actor: 'runner', attempt_id: attempt});

const line = (name) => (clock, role, fields) => ({
	at: at(clock),
	event: name,
	stage: role,
	role,
	...fields,
});
export const started = line('stage_started');
export const finished = line('stage_finished');
export const transition = (clock, status, fields) => ({
	at: at(clock),
	event: 'transition',
	status,
	...fields,
});

export const stateText = (state) => JSON.stringify({created_at: at('09:00'), ...state}, null, 2);

/** Writes a run's files, and returns the project's folder. */
export function writeRun({state, activity, id = runId, home = '.autocode'}, place = scratch()) {
	if (state) place.write(`${home}/runs/${id}/state.json`, stateText(state));
	if (activity) place.write(`${home}/runs/${id}/activity.jsonl`, activity);
	return place.folder;
}
