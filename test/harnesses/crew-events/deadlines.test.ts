import {expect, test} from 'vitest';
import {Crew} from '../../../source/crew/query/crew.ts';
import {crewEvents} from '../../../source/harnesses/crew-events/index.ts';
import {Harness} from '../../../source/tracking/harness/harness.ts';
import {snapshotAt} from '../../support/crew.ts';
import {commissioned, event, minutes} from '../../support/rows.js';
import {story} from '../../support/story.ts';

const day = 24 * 60;

test('a late row that is read out of turn does not bring a stall forward', () => {
	const context = {rules: {}, warn() {}};
	const harness = new Harness({project: '', format: 'crew-events'}, context);
	const reader = crewEvents.createReader(harness, context);
	const place = {file: {path: 'log'}, line: 1};
	reader.read({...place, at: minutes(0), type: 'commissioned', work: 'W-1', to: 'ada'});
	const timelines = [10, 20, 30, 12].map((minute) => {
		reader.read({...place, at: minutes(minute), type: 'progress', from: 'ada'});
		return harness.timeline();
	});
	const inputs = {crew: new Crew([timelines.at(-1)], [])};
	const stallsAt = (minute) => snapshotAt(inputs, minutes(minute)).stalls.open.length;
	expect([44, 45].map(stallsAt)).toEqual([0, 1]);
});

test('steady progress keeps all that an agent holds from stalling, however long it goes on', async () => {
	const steps = Array.from({length: 200}, (_, step) => event(step * 10, 'progress', {from: 'ada'}));
	const at = await story([commissioned(0, 'W-1'), commissioned(0, 'W-2'), ...steps]);
	expect(at(day + 5)).toMatchObject({open: ['W-1', 'W-2'], stalls: [0, 0], lost: 0});
	expect(at(1990 + 15).stalls).toEqual([2, 2]);
});

test('work that is brought back is kept going by progress that does not name it', async () => {
	const at = await story([
		commissioned(0, 'W-1'),
		event(day + 10, 'progress', {from: 'ada', work: 'W-1'}),
		event(day + 20, 'progress', {from: 'ada'}),
	]);
	expect([day + 30, day + 35].map((minute) => at(minute).states.ada)).toEqual([
		'working',
		'stalled',
	]);
});

test('a message that names the sprint leaves its recipient stalled', async () => {
	const question = {from: 'operator', to: 'ada', work: 'W-1', sprint: 'S1'};
	const at = await story([commissioned(0, 'W-1'), event(20, 'delivery', question)]);
	expect(at(21, {sprints: ['S1']}).byId.ada).toMatchObject({state: 'stalled', runs: 1});
});

test('work that is brought back while it is with the operator needs them again', async () => {
	const request = {from: 'ada', to: 'operator', work: 'W-1', kind: 'review request'};
	const at = await story([
		commissioned(0, 'W-1'),
		event(5, 'delivery', request),
		event(day + 60, 'progress', {from: 'ada', work: 'W-1'}),
	]);
	expect([day + 30, day + 61].map((minute) => at(minute).states.ada)).toEqual(['idle', 'waiting']);
});
