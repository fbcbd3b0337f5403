import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {figures, jsonAt, load, snapshotAt} from '../../support/crew.ts';
import {fixture, scratch} from '../../support/scratch.ts';
import {archived, at, boardItem, completion, contracted, ledger, writeAll} from './items.ts';

const read = (...files) => load(writeAll(scratch(), ...files));
const figuresAt = (inputs, clock) => figures(jsonAt(inputs, at(clock)));
const detailsAt = (inputs, clock, id) =>
	Object.fromEntries(snapshotAt(inputs, at(clock)).query.onWork('work', id)[0].note.details);

test('board, archive and ledger make one crew', async () => {
	const inputs = await load(fixture('brainfile'));
	expect(figuresAt(inputs, '12:00')).toEqual({
		states: {heron: 'stalled', wren: 'waiting'},
		open: ['task-4', 'task-5'],
		completed: 3,
		cancelled: 0,
		lost: 0,
		stalls: [1, 1],
		findings: [2, 2],
		nudges: null,
		tokens: null,
	});
	expect(figures(jsonAt(inputs, at('12:00'), {sprints: ['epic-1']}))).toMatchObject({
		open: ['task-4'],
		completed: 2,
	});
	expect(detailsAt(inputs, '12:00', 'task-2')).toEqual({
		'Cycle time': '2h30m',
		Columns: 'todo > review',
		Contract: 'done',
		Reworks: '3',
		Subtasks: '2 of 2 done',
		'Files changed': 'src/chart.ts, deploy/keys.yml',
		Priority: 'high',
		Tags: 'synthetic',
		Parent: 'epic-1',
		Deliverables: 'src/chart.ts',
		'Related files': 'docs/',
		Constraints: '1',
	});
});

test('an item replays through its contract, and does not know its end', async () => {
	const inputs = await load(fixture('brainfile'));
	const phaseAt = (clock) =>
		jsonAt(inputs, at(clock)).work.open.find((item) => item.id === 'task-2')?.phase;
	const phases = ['09:00', '09:30', '10:30', '11:35', '11:40'].map(phaseAt);
	expect(phases).toEqual([undefined, null, 'in_progress', 'delivered', undefined]);
	expect(detailsAt(inputs, '11:35', 'task-2')).not.toHaveProperty('Cycle time');
});

test('a ledger alone records no stalls, and unassigned work makes no agent', async () => {
	const json = jsonAt(await read(ledger(completion('task-1', {parentId: 'epic-7'}))), at('09:30'));
	expect(figures(json)).toMatchObject({open: ['task-1'], stalls: null});
	expect(json).toMatchObject({agents: [], sprints: [{id: 'epic-7'}]});
});

describe('identity', () => {
	test('a reused id is another item', async () => {
		const inputs = await read(
			ledger(completion('task-1'), completion('task-1')),
			boardItem('task-1', {title: 'Again', createdAt: at('11:00')}),
		);
		expect(jsonAt(inputs, at('12:00')).work).toMatchObject({
			completed: 1,
			open: [{title: 'Again'}],
		});
	});

	test('namesakes that are open together get ids of their own', async () => {
		const inputs = await read(ledger(completion('a')), boardItem('a', {createdAt: at('09:30')}));
		expect(figuresAt(inputs, '09:45').open).toEqual(['a', 'a#2']);
	});

	test('an archive file with no createdAt joins its ledger line', async () => {
		const file = archived('a', {createdAt: undefined, completedAt: at('10:00')});
		expect(figuresAt(await read(ledger(completion('a')), file), '12:00').completed).toBe(1);
	});

	test('a board file outweighs a completion only if it changed afterwards', async () => {
		const changedAt = async (clock) =>
			figuresAt(
				await read(ledger(completion('a')), boardItem('a', {updatedAt: at(clock)})),
				'12:00',
			);
		expect(await changedAt('09:59')).toMatchObject({open: [], completed: 1});
		expect(await changedAt('10:30')).toMatchObject({open: ['a'], completed: 0});
	});
});

test('work closes at completedAt, else updatedAt, else createdAt', async () => {
	const inputs = await read(
		archived('a', {completedAt: at('10:00'), updatedAt: at('11:00')}),
		archived('b', {updatedAt: at('11:00')}),
		archived('c'),
		boardItem('d', {...contracted('in_progress'), column: 'Done'}),
		boardItem('e', contracted('cancelled')),
	);
	expect(figuresAt(inputs, '09:05').open).toEqual(['a', 'b', 'd', 'e']);
	expect(figuresAt(inputs, '10:30')).toMatchObject({open: ['b'], completed: 3, cancelled: 1});
	expect(figuresAt(inputs, '12:00').stalls).toEqual([0, 0]);
	expect(detailsAt(inputs, '12:00', 'c')).not.toHaveProperty('Cycle time');
});

test('a sprint is the nearest epic, and one closed with no time outlasts its work', async () => {
	const inputs = await read(
		boardItem('big', {type: 'epic', column: 'done'}),
		boardItem('a', {parentId: 'big', column: 'done', updatedAt: at('10:00')}),
		boardItem('b', {parentId: 'a'}),
		boardItem('ring', {parentId: 'ring'}),
	);
	const {work, sprints} = jsonAt(inputs, at('09:30'));
	expect(work.open.map((item) => item.sprint)).toEqual(['big', 'big', null]);
	expect(sprints).toMatchObject([{id: 'big', title: 'Title of big'}]);
	expect(jsonAt(inputs, at('10:00')).sprints).toEqual([]);
});

describe('stalls', () => {
	test.each(['draft', 'ready', 'delivered', 'failed', 'blocked', 'reworking', 'done'])(
		'a %s contract does not stall',
		async (status) => {
			const inputs = await read(boardItem('a', contracted(status)));
			expect(figuresAt(inputs, '12:00')).toMatchObject({open: ['a'], stalls: [0, 0]});
		},
	);

	test('notes in either spelling are progress, under the log heading only', async () => {
		const body = [
			`## Log\n- ${at('09:30')}: [wren] one\n- ${at('10:30')} [wren]: two`,
			`## Plan\n- ${at('10:50')}: [wren] not a note`,
		].join('\n');
		const inputs = await read(boardItem('a', contracted('in_progress'), body));
		const stalls = ['09:59', '10:00', '10:59', '11:00'].map((t) => figuresAt(inputs, t).stalls);
		expect(stalls).toEqual([
			[0, 0],
			[1, 1],
			[0, 1],
			[1, 2],
		]);
	});

	test.each([
		['wren', '[human] ', 1],
		['wren', '[pm] ', 1],
		['wren', '[@Wren] ', 0],
		['wren', '', 0],
		[undefined, '[heron] ', 0],
		[undefined, '[human] ', 1],
	])('on work of %s, a note signed "%s" leaves %i stalls', async (assignee, author, open) => {
		const body = `## Log\n- ${at('10:00')}: ${author}text`;
		const inputs = await read(boardItem('a', {...contracted('in_progress'), assignee}, body));
		expect(figuresAt(inputs, '10:05').stalls).toEqual([open, 1]);
	});

	test("a person's note does not keep a silent assignee at work", async () => {
		const body = `## Log\n- ${at('12:00')}: [human] text`;
		const inputs = await read(boardItem('a', contracted('in_progress'), body));
		expect(figures(jsonAt(inputs, '2026-03-10T10:00Z')).states).toEqual({wren: 'idle'});
	});

	test('a gap before the last edit is no stall', async () => {
		const inputs = await read(
			boardItem('a', {...contracted('in_progress'), updatedAt: at('12:00')}),
		);
		expect(figuresAt(inputs, '12:10')).toMatchObject({states: {wren: 'working'}, stalls: [0, 0]});
	});

	test('after a silent day the alarm ends, and the board keeps the work open', async () => {
		const inputs = await read(boardItem('a', contracted('in_progress')));
		expect(figures(jsonAt(inputs, '2026-03-11T00:00Z'))).toMatchObject({
			states: {wren: 'idle'},
			open: ['a'],
			lost: 0,
			stalls: [0, 1],
		});
	});

	test("unassigned work can stall, and a person's cannot", async () => {
		const inputs = await read(
			boardItem('a', {...contracted('in_progress'), assignee: undefined}),
			boardItem('b', {...contracted('in_progress'), assignee: 'human'}),
		);
		const {agents, needs_you} = jsonAt(inputs, at('10:00'));
		expect([agents, needs_you.map((alarm) => alarm.summary)]).toEqual([[], ['a stalled 50m']]);
	});
});

describe('findings', () => {
	const kinds = async (files) => jsonAt(await read(files), at('12:00')).findings.by_kind;
	const scoped = {deliverables: ['src/a.ts']};

	test.each([
		[{...scoped, filesChanged: ['src/a.ts', 'ci.yml']}, {scope_breach: 1}],
		[{...scoped, filesChanged: ['./src/a.ts', 'docs/a.md'], relatedFiles: ['docs']}, {}],
		[{...scoped, filesChanged: ['a.md', '.brainfile/board/a.md']}, {}],
		[{relatedFiles: ['docs'], filesChanged: ['ci.yml']}, {}],
		[{validationAttempts: 2}, {}],
		[{validationAttempts: 3}, {review_loop: 1}],
		[
			{contractStatus: 'blocked', subtasksTotal: 2, subtasksCompleted: 0},
			{unfinished_completion: 1},
		],
		[{subtasksTotal: 2, subtasksCompleted: 1}, {unfinished_completion: 1}],
		[{subtasksTotal: 2}, {}],
		[{contractStatus: 'delivered'}, {}],
		[{contractStatus: 'cancelled', subtasksTotal: 2, subtasksCompleted: 0}, {}],
	])('a completion with %j raises %j', async (fields, expected) => {
		expect(await kinds(ledger(completion('a', fields)))).toEqual(expected);
	});

	test("an open item's failed contract and reworks stay open past the hour", async () => {
		const inputs = await read(boardItem('a', contracted('failed', {reworkCount: 3})));
		const open = jsonAt(inputs, at('20:00')).findings.open.map((finding) => finding.kind);
		expect(open.sort()).toEqual(['check_failed', 'review_loop']);
	});
});

describe('files as people save them', () => {
	const path = '.brainfile/board/task-4.md';
	const original = fs.readFileSync(fixture(`brainfile/${path}`), 'utf8');
	const seen = async (text) => {
		const json = jsonAt(await read({[path]: text}), at('12:00'));
		return [json.work, json.agents, json.stalls.open.map((stall) => stall.started_at)];
	};

	test.each([
		['a byte order mark and CRLF', `\uFEFF${original.replaceAll('\n', '\r\n')}`],
		['unquoted times', original.replaceAll('"', '')],
		['times with an offset', original.replace(/T11(:\d\d:00).000Z/g, 'T12$1+01:00')],
		['blank lines and trailing spaces', `\n${original.replaceAll('\n', '  \n\n')}`],
		['a status in words', original.replace('in_progress', 'In Progress')],
		['a rule in the body', original.replace('## Log', '---\n## Log')],
	])('%s change nothing', async (_, text) => {
		expect(await seen(text)).toEqual(await seen(original));
	});

	test.each([
		[original.replace('SECRET synthetic', 'SECRET: synthetic'), /^not valid YAML at line 4 /],
		[original.replace('SECRET synthetic description', '*SECRET'), /^not valid YAML at line 4 /],
		[original.replace('SECRET synthetic description', '!SECRET x'), /^not valid YAML at line/],
		[original.replace(/createdAt: .*/, 'createdAt: Monday'), /^"createdAt" must be an ISO 8601/],
		[original.slice(0, 200), /no closing "---"/],
	])('a bad item is named, and the others are kept (%#)', async (text, cause) => {
		const inputs = await read({[path]: text, '.brainfile/board/README.md': '# Hi'}, boardItem('a'));
		const {sources, work} = jsonAt(inputs, at('12:00'));
		expect(work.open).toMatchObject([{id: 'a'}]);
		expect(sources).toMatchObject([
			{skipped: 0},
			{skipped: 1, trouble: expect.stringMatching(cause)},
		]);
		expect(sources[1].trouble).not.toContain('SECRET');
	});

	test('an item with no time takes that of its file', async () => {
		const place = scratch();
		writeAll(place, boardItem(7, {createdAt: undefined, title: 404}));
		fs.utimesSync(place.at('.brainfile/board/7.md'), 0, new Date(at('09:00')));
		expect(jsonAt(await load(place.folder), at('12:00')).work.open).toMatchObject([
			{id: '7', title: '404', created_at: at('09:00')},
		]);
	});
});
