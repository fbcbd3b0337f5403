import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {run} from '../../support/command.ts';
import {figures, follow, jsonAt, load, snapshotAt} from '../../support/crew.ts';
import {editedLibrary, library, morning} from '../../support/records.ts';
import {scratch} from '../../support/scratch.ts';

const present = morning('13:00');
const figuresOf = async (file, at = present, view = {}) =>
	figures(jsonAt(await load(file), at, view));
const agentAt = (inputs, clock, id) =>
	snapshotAt(inputs, morning(clock)).agents.find((agent) => agent.id === id);

describe('replay', () => {
	test('the present is `now`, else `generated_at`', async () => {
		expect((await load(library)).crew.present(0)).toBe(Date.parse(present));
		const undated = await load(editedLibrary((record) => delete record.now));
		expect(undated.crew.present(0)).toBe(Date.parse(morning('13:02')));
	});

	test('at the present', async () => {
		expect(await figuresOf(library)).toEqual({
			states: {guest: 'held', rex: 'stalled', ada: 'idle', bo: 'idle', late: 'idle'},
			open: ['L-4', 'L-5'],
			completed: 2,
			cancelled: 1,
			lost: 0,
			stalls: [1, 3],
			findings: [1, 2],
			nudges: 3,
			tokens: null,
		});
	});

	test('earlier, only what had happened', async () => {
		expect(await figuresOf(library, morning('09:45'))).toEqual({
			states: {bo: 'stalled', rex: 'working', ada: 'idle'},
			open: ['L-1', 'L-2'],
			completed: 0,
			cancelled: 0,
			lost: 0,
			stalls: [1, 1],
			findings: [0, 0],
			nudges: 0,
			tokens: null,
		});
	});

	test.each([
		['10:29', ['L-1', 'L-2'], 0],
		['10:30', ['L-2'], 1],
		['10:50', [], 2],
		['11:05', ['L-2', 'L-4'], 1],
		['11:25', ['L-4'], 2],
	])('work closes at its event, and may reopen: %s', async (clock, open, completed) => {
		expect(await figuresOf(library, morning(clock))).toMatchObject({open, completed});
	});

	test('with no event, work closes at `updated_at`, else at the present', async () => {
		const file = editedLibrary((record) => {
			record.events = [];
			delete record.work[1].updated_at;
		});
		expect((await figuresOf(file, morning('10:39'))).completed).toBe(0);
		expect((await figuresOf(file, morning('12:59'))).completed).toBe(1);
		expect((await figuresOf(file)).completed).toBe(2);
	});

	test('final values wait for `updated_at`; reports and commits come at their own times', async () => {
		const inputs = await load(library);
		const at = (clock) => {
			const {query} = snapshotAt(inputs, morning(clock));
			const [{note}] = query.onWork('work', 'L-1');
			const marks = query.onWork('marks', 'L-1').map(({kind}) => kind);
			return {round: note.round, marks, ...Object.fromEntries(note.details)};
		};
		expect(at('10:00')).toEqual({
			round: 1,
			marks: ['commit', 'review'],
			'Commissioned by': 'boss',
			Scope: '3 paths, 420 lines',
			Estimate: '1 h (0.5 to 2) by ada',
		});
		expect(at('10:40')).toMatchObject({
			round: 2,
			Actual: '1.5 h, 1.5 times the estimate',
			Git: '2 commits, 3 files, +88 -12, main..surnames',
		});
	});

	test('a stall whose work was cancelled did not resume', async () => {
		const {query} = snapshotAt(await load(library), present);
		expect(query.all('stalls').map(({outcome, provenance}) => [outcome, provenance])).toEqual([
			['resumed', 'synthetic'],
			['ended', 'derived'],
			[undefined, 'synthetic'],
		]);
	});

	test('a severity or a reason that is missing stays missing', async () => {
		const inputs = await load(library);
		expect(jsonAt(inputs, morning('10:25')).findings.open).toMatchObject([{severity: null}]);
		expect(jsonAt(inputs, present).cyber.open).toMatchObject([{action: 'hold', reason: null}]);
	});

	test('a model swap is a mark and no finding', async () => {
		const inputs = await load(library);
		expect(agentAt(inputs, '11:45', 'ada').model).toMatchObject({served: 'small-2'});
		const marks = snapshotAt(inputs, present).query.all('marks');
		expect(marks.filter(({kind}) => kind === 'model').map(({note}) => note.text)).toEqual([
			'asked for large-2 high, served small-2 high',
			'served large-2 high again, as asked',
		]);
	});

	test('a model of `unknown` is no swap', async () => {
		const file = editedLibrary((record) => {
			record.models = [{...record.models[0], requested_model: 'unknown'}];
		});
		const marks = snapshotAt(await load(file), present).query.all('marks');
		expect(marks.filter(({kind}) => kind === 'model')).toEqual([]);
	});

	test('activity is cut at the time shown, and context holds only at the present', async () => {
		const inputs = await load(library);
		expect(agentAt(inputs, '12:40', 'ada').activity(3)).toEqual([null, 0.5, 1]);
		expect(agentAt(inputs, '13:00', 'ada').activity(3)).toEqual([1, null, 0.25]);
		expect(agentAt(inputs, '12:59', 'ada').context).toBeUndefined();
		expect(agentAt(inputs, '13:00', 'ada').context).toEqual({percent: 64});
		expect(agentAt(inputs, '11:30', 'ada').children).toBe(4);
	});

	test('no prompt, body or unknown field is kept', async () => {
		const [{timeline}] = (await load(library)).crew.projects;
		expect(fs.readFileSync(library, 'utf8')).toContain('NEVER-SHOWN');
		expect(JSON.stringify(timeline.document)).not.toContain('NEVER-SHOWN');
	});

	test('an absent list is not recorded, and an empty one is none', async () => {
		const file = editedLibrary((record) => Object.assign(record, {stalls: null, findings: []}));
		expect(await figuresOf(file)).toMatchObject({stalls: null, findings: [0, 0]});
	});

	test('stalls are derived only on request, and only where none are recorded', async () => {
		const rules = {stallAfter: 30 * 60_000, deriveRecordStalls: true};
		const without = editedLibrary((record) => delete record.stalls);
		expect(jsonAt(await load(library, {rules}), present).stalls.total).toBe(3);
		expect(jsonAt(await load(without, {rules}), morning('09:45')).stalls.open).toMatchObject([
			{agent: 'bo', started_at: morning('09:40'), source: 'derived'},
		]);
	});
});

describe('nudges', () => {
	const overcounted = () =>
		editedLibrary(({nudges}) => Object.assign(nudges, {total: 9, by_recipient: {bo: 7, rex: 2}}));

	test.each([
		['wins at the present', present, {}, 9],
		['follows the agent filter', present, {agents: ['bo']}, 7],
		['does not apply earlier', morning('12:59'), {}, 3],
		['does not apply to a sprint', present, {sprints: ['S-B']}, 1],
		['does not apply to a window', present, {since: morning('11:00')}, 2],
	])('the summary %s', async (_, at, view, total) => {
		expect((await figuresOf(overcounted(), at, view)).nudges).toBe(total);
	});

	test('a summary that disagrees with the messages is a warning', async () => {
		const [{warnings}] = (await load(overcounted())).reports;
		expect(warnings).toContainEqual(
			expect.objectContaining({
				pointer: 'nudges.total',
				cause: 'the summary says 9, but the messages hold 3',
			}),
		);
	});

	test('with no deliveries, the events are the messages', async () => {
		const file = editedLibrary((record) => Object.assign(record, {deliveries: null, nudges: null}));
		expect((await figuresOf(file)).nudges).toBe(1);
	});

	test('a summary alone counts at the present only', async () => {
		const file = editedLibrary((record) => Object.assign(record, {deliveries: null, events: []}));
		expect((await figuresOf(file)).nudges).toBe(3);
		expect((await figuresOf(file, morning('12:00'))).nudges).toBeNull();
	});

	test('with no operator they are not recorded', async () => {
		const file = editedLibrary((record) => {
			record.agents.shift();
			delete record.nudges;
		});
		expect((await figuresOf(file)).nudges).toBeNull();
	});
});

describe('bad input', () => {
	test('a bad item is skipped and named, and the rest is kept', async () => {
		const inputs = await load(
			editedLibrary((record) => {
				record.agents.push('nobody');
				record.work[2].created_at = 'yesterday';
				record.stalls[0] = null;
				record.cyber[0].action = 'ban';
				record.glow.bo = [];
			}),
		);
		expect(inputs.reports[0].problems.map(({pointer}) => pointer)).toEqual([
			'agents[5]',
			'work[2]',
			'stalls[0]',
			'cyber[0]',
			'glow.bo',
		]);
		expect(figures(jsonAt(inputs, present))).toMatchObject({completed: 2, stalls: [1, 2]});
	});

	test('a part that is no list is skipped, and so not recorded', async () => {
		const inputs = await load(editedLibrary((record) => Object.assign(record, {stalls: {}})));
		expect(inputs.reports[0].problems).toMatchObject([{pointer: 'stalls'}]);
		expect(figures(jsonAt(inputs, present))).toMatchObject({completed: 2, stalls: null});
	});

	test.each([
		['another version', (record) => Object.assign(record, {schema_version: 'v7'}), /"v7"/],
		['no work', (record) => delete record.work, /"work" is missing/],
		['no date', (record) => Object.assign(record, {now: 5}), /"now" must be a string/],
	])('%s is refused with its cause', (_, change, cause) => {
		const {status, stderr} = run(['snapshot', '--json', editedLibrary(change)]);
		expect({status, stderr}).toEqual({status: 1, stderr: expect.stringMatching(cause)});
	});

	test('keywords count however they are typed', async () => {
		const file = editedLibrary((record) => {
			record.work[0].work_state = 'Completed';
			record.events[2].type = 'CONVERGED';
			record.deliveries[0].kind = 'coding_request';
		});
		expect(await figuresOf(file, morning('10:35'))).toEqual(
			await figuresOf(library, morning('10:35')),
		);
	});

	test('a record is recognised when a long list comes before its version', async () => {
		const {stalls, ...rest} = JSON.parse(fs.readFileSync(library, 'utf8'));
		const text = JSON.stringify({stalls: Array(1000).fill(stalls[0]), ...rest}, undefined, 1);
		expect((await figuresOf(scratch().write('long.json', `\uFEFF${text}`))).stalls).toEqual([
			0, 1000,
		]);
	});
});

describe('several versions', () => {
	test('a rewritten record replaces the last; a half-written one changes nothing', async () => {
		const place = scratch();
		const file = editedLibrary(() => {}, place);
		const inputs = await follow(file);
		const open = () => figures(jsonAt(inputs, present)).open;

		place.write('edited.json', fs.readFileSync(file, 'utf8').slice(0, 2000));
		await expect.poll(() => inputs.reports[0].trouble).toMatch(/not valid JSON/);
		expect(open()).toEqual(['L-4', 'L-5']);

		fs.renameSync(
			editedLibrary((record) => record.work.pop(), place, 'next.tmp'),
			file,
		);
		await expect.poll(open).toEqual(['L-4']);
		expect(inputs.reports[0].trouble).toBeUndefined();
	});

	test('beside a real record, the items of a synthetic one stay marked', async () => {
		const place = scratch();
		const real = (record) => {
			const stalls = [{agent: 'bo', started_at: morning('13:30')}];
			Object.assign(record, {now: morning('14:00'), source: 'A harness.', stalls});
		};
		const files = [editedLibrary(real, place, 'a.json'), editedLibrary(() => {}, place, 'b.json')];
		const {stalls} = jsonAt(await load(files), morning('14:00'));
		expect(stalls.open.map(({source}) => source)).toEqual(['synthetic', 'recorded']);
	});

	test('records in one folder count what they share once, and the later one wins', async () => {
		const place = scratch();
		const later = (record) => {
			record.now = morning('14:00');
			record.stalls[2].ended_at = morning('13:30');
		};
		const files = [editedLibrary(later, place, 'a.json'), editedLibrary(() => {}, place, 'b.json')];
		expect(await figuresOf(files, morning('14:00'))).toMatchObject({
			completed: 2,
			stalls: [0, 3],
			nudges: 3,
		});
	});
});
