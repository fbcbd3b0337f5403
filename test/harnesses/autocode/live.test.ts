import fs from 'node:fs';
import {expect, test} from 'vitest';
import {figures, follow, jsonAt} from '../../support/crew.ts';
import {scratch} from '../../support/scratch.ts';
import {at, beat, event, finished, runId, started, stateText} from './runs.ts';

const seen = (inputs) => expect.poll(() => figures(jsonAt(inputs, at('09:12'))));

test('a run that starts later is followed to its end', async () => {
	const place = scratch();
	place.write('.git/HEAD', '');
	const inputs = await follow(place.folder);
	const run = `.autocode/runs/${runId}`;
	const save = (text) =>
		fs.renameSync(place.write(`${run}/new`, text), place.at(`${run}/state.json`));
	const state = (status, clock, user_events) =>
		stateText({status, progress_checkpoint: beat(clock), user_events});

	place.append(`${run}/activity.jsonl`, [started('09:01', 'builder')]);
	await seen(inputs).toMatchObject({states: {builder: 'working'}});

	const events = [event('09:02', 'answer')];
	place.append(`${run}/activity.jsonl`, [finished('09:05', 'builder')]);
	save(state('WAITING_FOR_USER', '09:05', events));
	await seen(inputs).toMatchObject({states: {builder: 'waiting'}, nudges: 1});

	save(state('RUNNING', '09:06', events).slice(0, -20));
	await expect.poll(() => inputs.reports.some((report) => report.failure)).toBe(true);
	await seen(inputs).toMatchObject({states: {builder: 'waiting'}, nudges: 1});

	save(state('TASK_COMPLETE', '09:10', [...events, event('09:08', 'answer')]));
	await seen(inputs).toMatchObject({states: {builder: 'idle'}, nudges: 2, completed: 1});
});

test('saved events are followed from an undated first line, and through a reprint', async () => {
	const place = scratch();
	const events = [{kind: 'dependency_binding', actor: 'user_cli'}, event('09:00', 'answer')];
	const inputs = await follow(place.write('events.jsonl', events.slice(0, 1)));
	place.append('events.jsonl', events.slice(1));
	await seen(inputs).toMatchObject({nudges: 2});
	place.append('events.jsonl', [...events, event('09:05', 'brief_feedback')]);
	await seen(inputs).toMatchObject({nudges: 3});
});
