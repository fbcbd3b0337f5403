// `--project` and its picker.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {commandTable} from '../../source/commands/flags/table.ts';
import {output, run, snapshot} from '../support/command.ts';
import {keepForEver} from '../support/kept-files.ts';
import {commissioned, minutes, stamp} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {openTerminal} from '../support/terminal.ts';
import {transcript, transcriptPath} from '../support/transcripts.js';

function threeProjects() {
	const place = scratch();
	for (const [title, folder] of Object.entries({
		Cart: 'shop',
		Paging: 'work/api',
		Toy: 'play/api',
	})) {
		const cwd = place.at(folder);
		const lines = transcript(title.toLowerCase(), {cwd});
		place.write(`${folder}/.git/HEAD`, 'ref: refs/heads/main\n');
		place.write(transcriptPath(title.toLowerCase(), undefined, cwd), [
			lines.line(0, 'ai-title', {aiTitle: title}),
			lines.prompt(0),
			...lines.todos(1, {[`Finish ${title}`]: 'in_progress'}),
			lines.call(2, 'ask', 'AskUserQuestion', {}),
		]);
	}
	place.write('shop/.crew/events.jsonl', [commissioned(0, 'W-1', 'ada')]);
	return place;
}

const view = ['--at', stamp(10), '--since', 'all'];
const idsIn = (place, ...args) =>
	snapshot([...view, ...args], {place})
		.agents.map(({id}) => id)
		.sort();

test('every command that has --sprint has --project', () => {
	const without = Object.values(commandTable).filter(
		({flags}) => flags.includes('sprint') && !flags.includes('project'),
	);
	expect(without).toEqual([]);
});

test('it keeps a project’s sessions and harness, by name, prefix or path, from any folder', () => {
	const place = threeProjects();
	expect(idsIn(place, '--project', 'shop')).toEqual(['ada', 'cart']);
	expect(idsIn(place, '--project', 'SH', '--project', 'play/api/')).toEqual(['ada', 'cart', 'toy']);
	expect(idsIn(place, '--project', 'api')).toEqual(['paging', 'toy']);
	expect(idsIn(place, '--project', 'api', '--agent', 'toy', '--agent', 'ada')).toEqual(['toy']);
	const {status, stderr} = run(['snapshot', ...view, '--project', 'nowhere'], {place});
	expect([status, stderr]).toEqual([
		2,
		expect.stringMatching(/no project "nowhere"; the projects are api.*shop/),
	]);
});

test('sums, lists, reports and exports obey it', () => {
	const place = threeProjects();
	const of = (command, ...args) => output([command, ...view, ...args], {place});
	const [row] = JSON.parse(of('stats', '--all', '--json', '--by', 'project')).rows.filter(
		({key}) => key === 'api',
	);
	expect(row).toMatchObject(JSON.parse(of('stats', '--json', '--project', 'api')).total);
	expect(of('status', '--project', 'api')).toContain('2 waiting');
	for (const command of ['snapshot', 'incidents', 'report', 'export']) {
		const text = of(command, '--project', 'api');
		expect(text).toContain('Paging');
		expect(text).not.toMatch(/Cart|W-1/);
	}
	expect(of('report', '--project', 'api')).toContain('Only what concerns project api.');
});

test('it finds the projects inside an export', () => {
	const place = threeProjects();
	output(['export', '--all', ...view, '-o', 'crew.json'], {place});
	expect(idsIn(place, 'crew.json', '--project', 'api')).toEqual(['paging', 'toy']);
});

test('--agent takes the folder of a session that has a branch, except to forget', () => {
	const place = threeProjects();
	keepForEver(place);
	expect(idsIn(place, '--all', '--agent', 'api')).toEqual(['paging', 'toy']);
	expect(run(['history', 'forget', '--agent', 'api'], {place}).stderr).toContain('no agent "api"');
});

test('P picks a project, which the other pickers then keep to, and Esc clears it', async () => {
	const terminal = openTerminal(['replay', '--all', ...view], {
		place: threeProjects(),
		size: [80, 24],
	});
	await terminal.shows(/NEEDS YOU/);
	terminal.type('P');
	await terminal.shows(/Filter by project.*all projects.*api +1 agent.*shop +2 agents/s);
	terminal.type('sh\r');
	await terminal.shows(/project: shop/);
	terminal.type('a');
	await terminal.shows(/Filter by agent.*Cart/s);
	expect(terminal.screen()).not.toMatch(/Paging|Toy/);
	terminal.type('\r');
	await terminal.shows(/q quit$/);
	terminal.type('\u001B');
	await terminal.shows(/Paging/);
});

test('a live screen with --project alerts only for that project', async () => {
	const place = scratch();
	const now = (Date.now() - minutes(0)) / 60_000;
	const ask = (name, minute) => {
		const lines = transcript(name, {cwd: place.at(name)});
		place.write(transcriptPath(name, undefined, place.at(name)), [
			lines.prompt(minute),
			lines.call(minute, 'ask', 'AskUserQuestion', {}),
		]);
	};
	const terminal = openTerminal(['--project', 'shop', '--on-alert', 'cat >> alerts'], {place});
	await terminal.shows(/shop \(no match yet\)/);
	ask('api', now);
	await terminal.shows(/newest row|updated/);
	ask('shop', (Date.now() - minutes(0)) / 60_000);
	const alerts = () =>
		fs.existsSync(place.at('alerts')) ? fs.readFileSync(place.at('alerts'), 'utf8') : '';
	await expect.poll(alerts).toContain('"shop"');
	expect(alerts()).not.toContain('"api"');
});
