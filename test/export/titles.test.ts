import fs from 'node:fs';
import {expect, test} from 'vitest';
import {toHtml} from '../../source/report/html.ts';
import {toMarkdown} from '../../source/report/markdown.ts';
import {buildReport} from '../../source/report/report.ts';
import {output, run} from '../support/command.ts';
import {figures, jsonAt, load, snapshotAt} from '../support/crew.ts';
import {everyFixture, exportText, library} from '../support/records.ts';
import {commissioned, event} from '../support/rows.js';
import {fixture, scratch} from '../support/scratch.ts';
import {transcript, transcriptPath} from '../support/transcripts.js';

/** Spaces, hyphens and case may differ where a title hides in an id. */
const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function titlesIn(recordText) {
	const titles = new Set();
	JSON.parse(recordText, function (key, value) {
		const isTitle = ['title', 'subject', 'profile'].includes(key) && typeof value === 'string';
		if (isTitle && value !== this.id && /\w[ -]\w/.test(value)) titles.add(value);
		return value;
	});
	return [...titles];
}

const counts = (json) => {
	const {open, states, ...rest} = figures(json);
	return {...rest, open: open.length, states: Object.values(states).sort()};
};

async function expectNoTitles(path) {
	const inputs = await load(path);
	const end = inputs.crew.end(Date.parse('2100-01-01T00:00:00Z'));
	// Just before the end, a record is not copied but written out like any other source.
	const before = snapshotAt(inputs, end - 1);
	const [titles, expected] = [titlesIn(exportText(before)), counts(jsonAt(inputs, end - 1))];

	const bare = snapshotAt(await load(path, {rules: {withoutTitles: true}}), end - 1);
	const report = buildReport(bare, {isPage: true, withTitles: false});
	const texts = [exportText(bare), toMarkdown(report), toHtml(report)];
	const everything = lettersOf(texts.join());
	expect(titles.filter((title) => everything.includes(lettersOf(title)))).toEqual([]);
	expect(counts(jsonAt(await load(scratch().write('bare.json', texts[0])), end - 1))).toEqual(
		expected,
	);
	return titles;
}

test.each(everyFixture())('no output of %s holds a title, and the figures stay', async (name) => {
	await expectNoTitles(fixture(name));
});

test.each([[['export']], [['report']], [['report', '--html']]])('%s takes the flag', (command) => {
	expect(output([...command, fixture('autocode/project')])).toMatch(/tide tables/);
	expect(output([...command, fixture('autocode/project'), '--no-titles'])).not.toMatch(/tide/);
});

test('a whole record loses its titles, commit subjects and job descriptions', () => {
	expect(titlesIn(output(['export', library]))).toHaveLength(11);
	const bare = output(['export', library, '--no-titles']);
	expect(titlesIn(bare)).toEqual([]);
	expect(JSON.parse(bare).sprints[0].title).toBe('S-A');
});

test('so does an export that is exported again', () => {
	const file = scratch().write('first.json', output(['export', fixture('autocode/project')]));
	expect(output(['export', file])).toContain('tide-tables');
	expect(output(['export', file, '--no-titles'])).not.toMatch(/tide.tables/);
});

test('a title with no letter goes from the details of an earlier export', () => {
	const place = scratch();
	const times = {createdAt: '2026-03-02T12:00:00Z', completedAt: '2026-03-02T13:00:00Z'};
	const first = JSON.parse(
		output([
			'export',
			place.write('ledger.jsonl', [
				{id: 'task-1', type: 'task', title: '🚀', filesChanged: [], cycleTimeHours: 1, ...times},
			]),
		]),
	);
	first.work[0].note.details = [['Task', '🚀']];
	const file = place.write('first.json', JSON.stringify(first));
	expect(output(['export', file, '--no-titles'])).not.toContain('🚀');
});

test('earlier titles go, and ids that differ only in their titles stay apart', () => {
	const place = scratch();
	const log = place.write('log.jsonl', [
		commissioned(0, 'job-buy-rival', 'ada', {title: 'Buy rival', sprint: 'S1'}),
		commissioned(1, 'job-sell-plant', 'ada', {title: 'Sell plant'}),
		event(2, 'progress', {from: 'ada', work: 'job-buy-rival', title: 'Merger'}),
	]);
	const text = output(['export', log, '--no-titles']);
	expect(text).not.toMatch(/rival|plant|merger/i);
	expect(
		JSON.parse(text)
			.work.map(({id}) => id)
			.sort(),
	).toEqual(['job-title1', 'job-title2']);
});

test('a filter may still name a title', () => {
	const args = ['export', library, '--no-titles', '--sprint', 'Overdue notices'];
	expect(JSON.parse(output(args)).sprints).toMatchObject([{id: 'S-B', title: 'S-B'}]);
});

const tideRun = '20260309-140000-synthetic-tide-tables-0a1b2c3d';
const tideFile = (name) => fixture(`autocode/project/.autocode/runs/${tideRun}/${name}`);

test('a filter finds what it names in a pipe, though the id changes', () => {
	const rows = [
		commissioned(0, 'job-buy-rival', 'for-buy-rival', {title: 'Buy rival', sprint: 'buy-rival'}),
		commissioned(1, 'job-sell-plant', 'for-sell-plant', {
			title: 'Sell plant',
			sprint: 'sell-plant',
		}),
	];
	const input = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
	for (const filter of [
		['--sprint', 'sell-plant'],
		['--agent', 'for-sell'],
	]) {
		const text = output(['export', '-', '--no-titles', ...filter], {input});
		expect(text).not.toMatch(/rival|plant/i);
		expect(JSON.parse(text).work).toMatchObject([{id: 'job-title2', producer: 'for-title2'}]);
	}
});

test('--compare may name a title', () => {
	const report = output(['report', library, '--no-titles', '--compare', 'Overdue notices']);
	expect(report).toContain('Compared with another sprint');
	expect(report).not.toMatch(/overdue notices/i);
});

test('an id loses a title that only a later row gives', () => {
	const place = scratch();
	const log = place.write('log.jsonl', [
		commissioned(0, 'job-buy-rival', 'ada'),
		event(1, 'progress', {from: 'ada', work: 'job-buy-rival', title: 'Buy rival'}),
	]);
	expect(JSON.parse(output(['export', log, '--no-titles'])).work).toMatchObject([
		{id: 'job-title1'},
	]);
});

test('a path that only resembles a title stays in its scope', () => {
	const tasks = scratch().write('tasks.jsonl', [
		{
			task_id: 'SHOP-7-cart-api',
			unit_slug: 'cart-api',
			status: 'done',
			updated_at: '2026-03-02T12:00:00Z',
			inputs: {files_in_scope: ['src/cart/']},
			files_modified: ['src/cart/api.ts'],
		},
	]);
	const record = JSON.parse(output(['export', tasks, '--no-titles']));
	expect(record).toMatchObject({work: [{id: 'SHOP-7-title1'}], findings: []});
});

test.each([[['incidents', '--json']], [['stats', '--json']], [['report']], [['export']]])(
	'%s names no title in a path, whether or not the file could be read',
	(command) => {
		const place = scratch();
		const paths = [
			tideFile(''),
			place.write(
				'20260309-150000-moon-phases-4e5f.jsonl',
				fs.readFileSync(fixture('autocode/events.jsonl'), 'utf8'),
			),
			place.write('.autocode/runs/20260309-160000-buy-rival-8c9d/state.json', '{"user_events": ['),
		];
		const args = [...command, ...paths.slice(0, 2), place.folder];
		expect(run(args).stdout).toMatch(/tide|moon|rival/);
		const {status, stdout, stderr} = run([...args, '--no-titles']);
		expect(status).toBe(0);
		expect(stdout).toContain('state.json');
		expect(stdout + stderr).not.toMatch(/tide|moon|rival/);
	},
);

test("a session's title and its todos go", async () => {
	const place = scratch();
	const s = transcript();
	const named = {type: 'ai-title', sessionId: 's1', aiTitle: 'Secret merger'};
	const lines = [s.prompt(0), named, s.todos(1, {'Buy rival': 'pending'}), s.answer(2)].flat();
	const titles = await expectNoTitles(place.write(transcriptPath(), lines));
	expect(titles.sort()).toEqual(['Buy rival', 'Secret merger']);
});
