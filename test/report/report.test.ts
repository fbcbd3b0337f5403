import path from 'node:path';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {toHtml} from '../../source/report/html.ts';
import {toMarkdown} from '../../source/report/markdown.ts';
import {buildReport} from '../../source/report/report.ts';
import {crewEventsLog, dinostackLog, seeded} from '../support/arbitraries.ts';
import {output} from '../support/command.ts';
import {load, snapshotAt} from '../support/crew.ts';
import {editedLibrary, library, morning} from '../support/records.ts';
import {commissioned, complete, event, minutes, nudge, start} from '../support/rows.js';
import {fixture, scratch} from '../support/scratch.ts';

const farFuture = Date.parse('2100-01-01T00:00:00Z');

async function reportOf(files, at, view) {
	const inputs = await load(files);
	const snapshot = snapshotAt(inputs, at ?? inputs.crew.end(farFuture), view);
	const report = buildReport(snapshot, {isPage: true, withTitles: true});
	const blocksOf = (heading) => report.sections.find((one) => one.heading === heading).blocks;
	return {
		snapshot,
		markdown: toMarkdown(report),
		html: toHtml(report),
		/** The rows of a section's table, by column. */
		rows(heading, index = 0) {
			const {columns, rows} = blocksOf(heading).filter(({type}) => type === 'table')[index];
			return rows.map((row) =>
				Object.fromEntries(row.map((cell, at) => [columns[at].heading, cell])),
			);
		},
	};
}

const logOf = (rows) => scratch().write('log.jsonl', rows);

test('the whole report on a morning', async () => {
	// The report repeats the path as it was typed.
	const report = output(['report', path.basename(library)], {cwd: path.dirname(library)});
	await expect(report).toMatchFileSnapshot('library-report.txt');
});

test('--at knows nothing of what came later', async () => {
	const {markdown} = await reportOf(library, morning('10:07'));
	expect(markdown).toContain(
		'**bo has been stalled for 37m** on L-2 "Search by shelf mark", from 09:30. Nudged once, at 10:05; still silent.',
	);
	expect(
		markdown
			.match(/\d\d:\d\d/g)
			.sort()
			.at(-1),
	).toBe('10:07');
});

test('filters and the window reach every section, and are stated', async () => {
	const {markdown, html} = await reportOf(library, undefined, {
		agents: ['bo'],
		since: morning('11:31'),
	});
	expect(markdown).toContain(
		'Only what concerns agent bo. What had ended before Tue 10 Mar 2026 11:31',
	);
	expect(markdown).toContain('**bo stalled for 25m** on L-3');
	expect(markdown + html).not.toMatch(/\b(ada|rex|guest|L-[1245])\b/);
});

describe('what is not recorded', () => {
	test('is never called none', async () => {
		const {markdown} = await reportOf(fixture('brainfile/.brainfile/logs/ledger.jsonl'));
		expect(markdown).toContain('## Nudges\n\nNot recorded.');
		expect(markdown).toMatch(/\| Cost +\| +not recorded \|\n\| Worked +\| +not recorded \|/);
		expect(markdown).toMatch(/\*\*Not recorded:\*\* stalls, classifier holds, nudges and tokens/);
	});

	test('is left out of an all-clear', async () => {
		const {markdown} = await reportOf(logOf([start(0, 'engineer'), complete(5, 'engineer')]));
		expect(markdown).toContain('No stalls or findings. Classifier holds are not recorded.');
	});

	test('by one source of several is said, and not held against its agents', async () => {
		const place = scratch();
		const {markdown} = await reportOf([
			place.write('shop/log.jsonl', [start(0, 'engineer'), complete(50, 'engineer')]),
			place.write('site/log.jsonl', [
				commissioned(0, 'W-1'),
				nudge(1),
				event(2, 'completed', {work: 'W-1'}),
			]),
		]);
		expect(markdown).toContain('**Not recorded by every source:** nudges by dinostack in shop.');
		expect(markdown).toContain(
			'**engineer stalled for 50m** on run-1, from 12:00. Resumed at 12:50. (derived)',
		);
		expect(markdown).toContain('shop/log.jsonl:1');
		expect(markdown).not.toContain(place.folder);
	});

	test("a summary's nudges that have no time rule out 'with no nudge'", async () => {
		const {markdown} = await reportOf(
			editedLibrary(({nudges}) => Object.assign(nudges, {total: 9})),
		);
		expect(markdown).toContain("That is the record's own count; it lists 3 with a time.");
		expect(markdown).not.toContain('with no nudge');
	});

	test('synthetic rows among real ones are marked', async () => {
		const finding = {agent: 'ada', kind: 'drift', severity: 'critical', synthetic: true};
		const {markdown} = await reportOf(
			logOf([commissioned(0, 'W-1'), event(1, 'finding', finding)]),
			minutes(2),
		);
		expect(markdown).toContain(
			'**Critical finding drift for ada** from 12:01. Still open. (synthetic)',
		);
		expect(markdown).toContain('**Synthetic:** 1 finding.');
	});

	test("the time after a record's end is not passed off as measured", async () => {
		const {markdown} = await reportOf(library, morning('18:00'));
		expect(markdown).toContain('A record ends at Tue 10 Mar 2026 13:00.');
	});

	test('an empty log makes an empty report', () => {
		expect(output(['report', logOf('')])).toContain('Nothing had happened yet.');
	});
});

test('a month is as short as a night, and its tables add up', async () => {
	const rows = Array.from({length: 1500}, (_, index) => {
		const [minute, role] = [index * 29, `role-${index % 40}`];
		const ids = {task: `T-${index}`, session_uuid: `s${index % 70}`, tool_use_id: `c${index}`};
		const spent = {model: `model-${index % 9}`, tokens: {output: 1}};
		return [
			start(minute, role, ids),
			complete(minute + (index % 10 ? 9 : 45), role, {...ids, ...spent}),
		];
	}).flat();
	const report = await reportOf(logOf(rows));
	expect(report.markdown.split('\n').length).toBeLessThan(195);
	expect(report.html.length).toBeLessThan(300_000);
	expect(report.markdown).toContain('Also 147 more stalls.');
	const table = report.rows('Where time and money went');
	expect(table.at(-1).Model).toBe('4 others');
	expect(table.reduce((all, {Tokens}) => all + Number(Tokens), 0)).toBe(1500);
});

test('open stalls that miss the headlines are counted as open', async () => {
	const log = logOf(Array.from({length: 5}, (_, index) => commissioned(index, `W-${index}`)));
	expect((await reportOf(log, minutes(30))).markdown).toContain(
		'Also 2 more stalls (2 still open).',
	);
});

test('a run that was given up does not pass for the longest stall', async () => {
	const log = logOf([start(0, 'left'), start(1, 'slow'), complete(51, 'slow')]);
	const {markdown} = await reportOf(log, minutes(3000));
	expect(markdown).toMatch(/\*\*slow stalled for 50m\*\*.*\n- \*\*left went silent\*\*/);
});

test('a hundred stalls do not hide one finding', async () => {
	const stalls = Array.from({length: 100}, (_, index) => commissioned(0, `W-${index}`));
	const log = logOf([...stalls, event(1, 'finding', {agent: 'ada', kind: 'drift'})]);
	expect((await reportOf(log)).rows('Incidents').at(-1).What).toBe('drift');
});

test('any log, at any time and under any window, gives a report with no gap in its words', async () => {
	const place = scratch();
	const offsets = fc.integer({min: -10, max: 3000});
	const logs = fc.oneof(crewEventsLog, dinostackLog);
	const property = fc.asyncProperty(logs, offsets, fc.option(offsets), async (log, at, since) => {
		const file = place.write(
			'log.jsonl',
			log.map(([, row]) => row),
		);
		const view = since === null ? {} : {since: minutes(since)};
		const {markdown, html} = await reportOf(file, minutes(at), view);
		expect(markdown + html).not.toMatch(
			/undefined|NaN|Infinity|\bnull\b|\[object|(width|height)="-/,
		);
		expect(markdown).not.toMatch(/[ (]-\d|\w [.,]( |$)|\*\*\*\*/m);
	});
	await fc.assert(property, seeded(60));
});

describe('text from a log stays text', () => {
	const hostile =
		'<script>x</script> [a](http://e.test) ![b](c) `d` *e* _f_ | @g #1 &amp; \u001B[2J\n# h "q\' \\';
	const hostileReport = () =>
		reportOf(
			logOf([
				commissioned(0, hostile, hostile, {title: hostile, sprint: hostile}),
				event(1, 'finding', {agent: hostile, kind: hostile, work: hostile, severity: 'critical'}),
				event(20, 'delivery', {from: 'operator', to: hostile, kind: hostile}),
			]),
		);

	test('in Markdown', async () => {
		const {markdown} = await hostileReport();
		const active = markdown.replace(/\\./g, '').replaceAll('**', '');
		expect(active).not.toMatch(/<(?!1m)|\]\(|:\/\/|[`*]|\b_f|@g|#1|&amp|^# h/m);
		expect(markdown).not.toContain('\u001B');
		for (const table of active.split('\n\n').filter((block) => block.startsWith('|'))) {
			expect(new Set(table.split('\n').map((row) => row.split('|').length)).size).toBe(1);
		}
		expect(toMarkdown({title: hostile, opening: [], sections: []})).toBe(
			'# \\<script>x\\</script> [a\\](http\\://e.test) ![b\\](c) \\`d\\` \\*e\\* \\_f\\_ \\| @\u2060g #\u20601 \\&amp; \uFFFD[2J # h "q\' \\\\\n',
		);
	});

	test('in HTML, which asks for nothing', async () => {
		const {html} = await hostileReport();
		expect(html).toContain('&#60;script&#62;x');
		expect(html).not.toMatch(/<(script|img|a|link|iframe)\b|\b(src|href)=|@import|url\((?!#)/);
		expect(html).toContain(`content="default-src 'none'; style-src 'unsafe-inline'"`);
	});
});

describe('the picture', () => {
	const tips = (html, className) =>
		[...html.matchAll(new RegExp(`class="${className}"[^>]*><title>([^<]*)`, 'g'))].map(
			([, tip]) => tip,
		);

	test('has each stretch and mark', async () => {
		const {html} = await reportOf(library);
		expect(tips(html, 'stalled')).toEqual([
			'stalled 40m, from 10 Mar 09:30',
			'stalled 25m, from 10 Mar 11:45',
			'stalled 5m, from 10 Mar 12:55',
		]);
		expect(tips(html, 'held')).toEqual(['held 25m, from 10 Mar 12:35']);
		const marks = ['completion', 'nudge', 'finding', 'model'];
		expect(marks.map((kind) => tips(html, `mark ${kind}`).length)).toEqual([2, 3, 2, 2]);
	});

	test('stops before a silent day at the end, and says so', async () => {
		const {html} = await reportOf(logOf([commissioned(0, 'W-1'), nudge(20)]), '2026-03-03T12:00Z');
		expect(html).toContain('The picture stops at 2 Mar 12:22');
		expect([...html.matchAll(/class="tick"[^>]*>([^<]*)/g)].at(-1)[1]).toBe('12:22');
	});
});
