// The opening figures, what to change, and the commands, through the built binary.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import * as codex from '../support/rollouts.js';
import {commissioned, stamp} from '../support/rows.js';
import {bin, scratch} from '../support/scratch.ts';
import {marker, transcript, writeTranscripts} from '../support/transcripts.js';

const day = 24 * 60;
const prices = {prices: {'house-1': {input: 1, output: 1}}};

/** Works for 10 minutes around a question, and spends a million tokens for each dollar. */
function session(id, from, {waits, dollars, model = 'house-1', branch = id}) {
	const lines = transcript(id, {gitBranch: branch});
	const free = {model, usage: [0, 0, 0, 0]};
	return [
		lines.prompt(from),
		lines.call(from + 5, `${id}-ask`, 'AskUserQuestion', {}, free),
		lines.result(from + 5 + waits, `${id}-ask`),
		lines.answer(from + 10 + waits, {model, usage: [0, dollars * 1e6, 0, 0]}),
	];
}

const twoDays = [
	...session('old', 60, {waits: 40, dollars: 2}),
	...session('tax', day + 60, {waits: 30, dollars: 1}),
	...session('vat', day + 200, {waits: 10, dollars: 4}),
];
/** It shows that all of the first day is on record. */
const dayBefore = session('older', -300, {waits: 1, dollars: 8});
const secondDay = ['--at', stamp(2 * day), '--since', '24h'];

function crewOf(lines) {
	const place = scratch();
	const folder = writeTranscripts(place, lines);
	place.write('home/.config/crew-top/config.json', JSON.stringify(prices));
	return {place, folder, report: (...args) => output(['report', ...args], {place})};
}

const sectionOf = (markdown, heading) => markdown.split(`## ${heading}\n`)[1].split('\n## ')[0];
const commandsIn = (markdown) =>
	[...markdown.matchAll(/^ {2}(`+)(crew-top .*)\1$/gm)].map((match) => match[2]);

/** The cells of each opening figure, by its name. */
function figuresOf(markdown) {
	const rows = markdown.split('\n## ')[0].match(/^\|.*/gm);
	const cells = rows.slice(2).map((row) => row.replaceAll('\\', '').split(/ *\| */));
	return Object.fromEntries(cells.map(([, name, ...rest]) => [name, rest.slice(0, -1)]));
}

/** Runs a command as a reader would who pasted it into a shell. */
function paste(command, place) {
	const script = `crew_top() { "$NODE" "$BIN" "$@"; }; ${command.replace('crew-top', 'crew_top')}`;
	const env = {...place.env, NODE: process.execPath, BIN: bin};
	return execFileSync('sh', ['-c', script], {cwd: place.folder, env, encoding: 'utf8'});
}

describe('the opening figures', () => {
	test.each([
		['a path', ({folder}) => [folder]],
		['what is discovered', () => ['--all']],
	])('of %s stand against the period before --since', (_, sources) => {
		const crew = crewOf([...dayBefore, ...twoDays]);
		// Discovery passes over a file by its age.
		for (const [id, end] of Object.entries({older: -289, old: 110})) {
			const file = crew.place.at(`home/claude/projects/-projects-shop/${id}.jsonl`);
			fs.utimesSync(file, new Date(stamp(end)), new Date(stamp(end)));
		}
		const markdown = crew.report(...sources(crew), ...secondDay);
		expect(figuresOf(markdown)).toEqual({
			Cost: ['$5.00', '$2.00', 'up 150%', 'list price'],
			Worked: ['20m', '10m', 'up 100%', 'summed over agents'],
			'Waiting for you': ['40m', '40m', 'no change', '67% of working and waiting'],
			'You answered in': ['20m', '40m', 'down 50%', 'median of 2 waits'],
		});
		expect(markdown).toMatch(/list price as of \d{4}-\d\d-\d\d/);
		expect(markdown).not.toContain('old (');
	});

	test('give no percentage against a period that is only partly on record', () => {
		const {folder, report} = crewOf(twoDays);
		const markdown = report(folder, ...secondDay);
		expect(figuresOf(markdown).Cost).toEqual(['$5.00', '$2.00', 'list price']);
		expect(markdown).toMatch(/is fully on record only from 2 Mar 2026 13:00, so there are no perc/);
	});

	test('give none where only another program’s logs go back far enough', () => {
		const {place, report} = crewOf(twoDays);
		const lines = [codex.header(-300, 'x1'), ...codex.prompt(-300), ...codex.answer(-299)];
		place.write(codex.rolloutPath('x1'), lines);
		expect(report('--all', ...secondDay)).toContain('is fully on record only from');
	});

	test('have no previous period under --since all', () => {
		const {folder, report} = crewOf(twoDays);
		const markdown = report(folder, '--since', 'all');
		expect(figuresOf(markdown).Cost).toEqual(['$7.00', 'list price']);
		expect(markdown).toContain('There is no previous period.');
	});

	test('do not take an empty previous period for a free one', () => {
		const {folder, report} = crewOf(twoDays);
		const markdown = report(folder, '--at', stamp(day), '--since', '24h');
		expect(figuresOf(markdown).Cost).toEqual(['$2.00', 'list price']);
		expect(markdown).toContain('Nothing is recorded in the previous period');
	});

	test('name an unpriced model of either period, and claim no change in cost', () => {
		const unpriced = session('odd', 300, {waits: 1, dollars: 1, model: 'house-2'});
		const {folder, report} = crewOf([...dayBefore, ...twoDays, ...unpriced]);
		const markdown = report(folder, ...secondDay);
		expect(figuresOf(markdown).Cost.slice(0, 3)).toEqual(['$5.00', '$2.00+', '']);
		expect(markdown).toContain('No price for house-2');
	});

	test('count neither a wait that was given up nor an open one as answered', () => {
		const unanswered = (id, from) => session(id, from, {waits: 1, dollars: 0}).slice(0, 2);
		const {folder, report} = crewOf([
			...session('tax', 60, {waits: 30, dollars: 1}),
			...unanswered('left', 0),
			...unanswered('open', 2 * day - 125),
		]);
		const markdown = report(folder, '--at', stamp(2 * day));
		expect(figuresOf(markdown)['You answered in']).toEqual(['30m', '1 wait']);
		expect(figuresOf(markdown)['Waiting for you'][0]).toBe('2h30m');
		expect(sectionOf(markdown, 'Longest waits')).toMatch(
			/\*\*30m\*\* tax .*\*\*2h so far while you were away\*\* open .*Left out: 1 wait/s,
		);
	});
});

describe('--compare', () => {
	test('takes a sprint', () => {
		const {folder, report} = crewOf(twoDays);
		const markdown = report(folder, '--sprint', 'vat', '--compare', 'tax');
		expect(figuresOf(markdown).Cost.slice(0, 3)).toEqual(['$4.00', '$1.00', 'up 4-fold']);
		expect(markdown).toMatch(/Compared with sprint (shop\/)?tax/);
	});

	test('takes a path, and never overwrites it', () => {
		const {folder, report, place} = crewOf(twoDays);
		const other = place.write('other.jsonl', session('far', -9 * day, {waits: 15, dollars: 14}));
		const figures = figuresOf(report(folder, '--compare', other));
		expect(figures.Cost.slice(0, 3)).toEqual(['$7.00', '$14.00', 'down 50%']);
		expect(figures['You answered in'].slice(0, 2)).toEqual(['30m', '15m']);
		expect(run(['report', folder, '--compare', other, '-o', other], {place}).status).toBe(2);
	});

	test('lists the sprints when given neither', () => {
		const {folder, place} = crewOf(twoDays);
		const {status, stderr} = run(['report', folder, '--compare', 'nope'], {place});
		expect(status).toBe(2);
		expect(stderr).toMatch(/--compare takes a sprint or a path.*tax/);
	});
});

describe('what to change', () => {
	const [fix, helper] = [transcript('fix', {gitBranch: 'fix'}), transcript('fix', {agentId: 'a1'})];
	const from = day + 400;
	const input = {command: marker, description: marker, file_path: `/projects/shop/${marker}.ts`};
	const free = {model: 'house-1', usage: [0, 0, 0, 0]};
	const troubled = [
		...twoDays,
		fix.prompt(from),
		fix.call(from + 1, 'edit', 'Edit', input, free),
		fix.result(from + 56, 'edit'),
		...[69, 82, 95, 108, 121, 134, 147, 160, 173].map((minute) => fix.text(from + minute, free)),
		fix.spawn(from + 182, 'spawn', {}, free),
		helper.brief(from + 182, 'spawn'),
		...[183, 184, 185].flatMap((minute, index) => [
			helper.call(from + minute, `run-${index}`, 'Bash', input, free),
			(index === 1 ? helper.result : helper.failure)(from + minute + 0.01, `run-${index}`),
		]),
		helper.answer(from + 186, {...free, usage: [0, 6e6, 0, 0]}),
		fix.returned(from + 186, 'spawn', 'a1'),
		fix.answer(from + 187, {...free, usage: [0, 1e6, 0, 0]}),
	];
	const leadsOf = (markdown, heading) =>
		[...sectionOf(markdown, heading).matchAll(/^- \*\*(.*?)\*\*/gm)].map(([, lead]) =>
			lead.replaceAll('\\', ''),
		);

	test('is ranked, with a sub-agent counted in its session', () => {
		const {folder, report} = crewOf(troubled);
		const markdown = report(folder, ...secondDay);
		expect(leadsOf(markdown, 'Longest waits')).toEqual(['55m', '30m', '10m']);
		expect(leadsOf(markdown, 'Tools whose prompts cost the most waiting')).toEqual([
			'Edit: 55m',
			'AskUserQuestion: 40m',
		]);
		expect(leadsOf(markdown, 'Costliest sessions')).toEqual(['$7.00', '$4.00', '$1.00']);
		expect(leadsOf(markdown, 'Failing calls')).toEqual(['Bash failed 2 of 3 times']);
	});

	test("never shows a call's description or path", () => {
		const {folder, report} = crewOf(troubled);
		expect(report(folder) + report(folder, '--html')).not.toContain(marker);
	});

	test.each([
		['a path', ({folder}) => [folder]],
		['what is discovered', () => ['--all']],
	])('comes with commands that open it, from %s', (_, sources) => {
		const crew = crewOf(troubled);
		const markdown = crew.report(...sources(crew), ...secondDay);
		const open = (heading) => paste(commandsIn(sectionOf(markdown, heading))[0], crew.place);
		expect(open('Longest waits')).toMatch(/NEEDS YOU +fix .*waiting 54m/);
		expect(open('Costliest sessions')).toMatch(/21:47:00 .*agent: fix/);
		expect(open('Failing calls')).toMatch(/agent: all.*engineer/s);
	});

	test('counts a guessed wait from its call in every output', () => {
		const {folder, report, place} = crewOf([fix.prompt(0), fix.call(1, 'run', 'Bash')]);
		const view = [folder, '--at', stamp(11)];
		const json = (command) => JSON.parse(output([command, '--json', ...view], {place}));
		expect(leadsOf(report(...view), 'Longest waits')).toEqual(['10m so far']);
		expect(output(['snapshot', ...view], {place})).toMatch(/waiting 10m .*Bash +10m/s);
		expect(json('snapshot').needs_you).toMatchObject([{started_at: stamp(1)}]);
		expect(json('incidents').incidents).toMatchObject([{started_at: stamp(1), duration_s: 600}]);
		expect(json('stats').total.waiting_s).toBe(600);
	});

	test('names no path under --no-titles, and says what to put in its place', () => {
		const {folder, report} = crewOf(troubled);
		const markdown = report(folder, '--no-titles');
		expect(markdown).not.toContain(folder);
		expect(commandsIn(markdown)[0]).toMatch(/^crew-top replay PATH --at /);
		expect(markdown).toContain('PATH stands for');
	});
});

test.each(["it's `touch made` $(touch made); <b>", '-x'])(
	'an agent and a file called %s stay words in a command',
	(name) => {
		const place = scratch();
		place.write(name, [commissioned(0, 'W-1', name)]);
		const args = ['report', '--at', stamp(60), '--', name];
		const [command] = commandsIn(output(args, {place}));
		expect(command).toContain('--agent');
		expect(paste(command, place)).toContain(`agent: ${name.slice(0, 8)}`);
		expect(fs.existsSync(place.at('made'))).toBe(false);
		expect(output(args.toSpliced(1, 0, '--html'), {place})).not.toContain('<b>');
	},
);

describe('the page', () => {
	test('is what -o x.html writes, with time and money by day', () => {
		const {folder, report, place} = crewOf(twoDays);
		report(folder, '-o', 'x.html');
		const html = fs.readFileSync(place.at('x.html'), 'utf8');
		expect([...html.matchAll(/class="bar" title="([^"]*)/g)].map(([, text]) => text)).toEqual([
			'Mon 2 Mar: 10m working, 40m waiting for you',
			'Tue 3 Mar: 20m working, 40m waiting for you',
			'Mon 2 Mar: $2.00',
			'Tue 3 Mar: $5.00',
		]);
	});

	test('stays short with 300 sessions', () => {
		const sessions = Array.from({length: 300}, (_, index) =>
			session(`s${index}`, index * 130, {waits: 1 + (index % 50), dollars: 1}),
		);
		const {folder, report} = crewOf(sessions.flat());
		const html = report(folder, '--html');
		const unfolded = html.replace(/<details>.*?<\/details>/gs, '');
		expect(unfolded).toContain('$300.00');
		expect(unfolded.match(/<li\b/g)).toHaveLength(14);
		expect(unfolded).not.toMatch(/<table|<svg/);
		expect(html.length).toBeLessThan(100_000);
	});
});
