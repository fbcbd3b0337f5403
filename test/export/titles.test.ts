import {expect, test} from 'vitest';
import {withoutTitles} from '../../source/export/titles.ts';
import {toHtml} from '../../source/report/html.ts';
import {toMarkdown} from '../../source/report/markdown.ts';
import {buildReport} from '../../source/report/report.ts';
import {output} from '../support/command.ts';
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

	const bare = withoutTitles(before.query);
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

test("a session's title and its todos go", async () => {
	const place = scratch();
	const s = transcript();
	const named = {type: 'ai-title', sessionId: 's1', aiTitle: 'Secret merger'};
	const lines = [s.prompt(0), named, s.todos(1, {'Buy rival': 'pending'}), s.answer(2)].flat();
	const titles = await expectNoTitles(place.write(transcriptPath(), lines));
	expect(titles.sort()).toEqual(['Buy rival', 'Secret merger']);
});
