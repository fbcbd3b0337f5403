import fs from 'node:fs';
import {expect, test} from 'vitest';
import {output} from '../support/command.ts';
import {commission, criticalFinding, minutesAgo, night} from '../support/crews.ts';
import {bin, scratch} from '../support/scratch.ts';
import {keys, openTerminal} from '../support/terminal.ts';

function alertsIn(place) {
	const text = fs.existsSync(place.at('alerts')) ? fs.readFileSync(place.at('alerts'), 'utf8') : '';
	return text.split('\n').slice(0, -1).map(JSON.parse);
}

async function watch(
	args = [],
	{rows = [commission('W-1', 'builder')], place = scratch(), env} = {},
) {
	const log = place.write('log.jsonl', rows);
	const terminal = openTerminal([log, ...args], {place, env});
	await terminal.shows(/q quit/);
	return {
		place,
		log,
		terminal,
		alerts: () => alertsIn(place),
		append: (more) => place.append('log.jsonl', more),
	};
}

const logAlerts = ['--on-alert', 'cat >> alerts'];

// Each of these ends with an alarm that must alert, by when any false one would have come.
test('an episode alerts once, and neither an old one nor seeking alerts at all', async () => {
	const rows = [commission('W-1', 'builder', {at: minutesAgo(40)})];
	const {terminal, append, alerts} = await watch(logAlerts, {rows});
	await expect.poll(() => terminal.title).toBe('(1) crew-top');
	terminal.type(keys.home, ']');
	await terminal.shows(/PAUSED[\s\S]*1 of 1/);
	terminal.type('F');
	append([criticalFinding('builder')]);
	await expect.poll(() => [terminal.bells, terminal.title]).toEqual([1, '(2) crew-top']);
	append([criticalFinding('builder'), criticalFinding('last')]);
	await expect.poll(() => alerts().map(({agent}) => agent)).toEqual(['builder', 'last']);
	await expect.poll(() => terminal.bells).toBe(2);
});

test('what a pipe brings from before the start is no news', async () => {
	const place = scratch();
	const script = 'mkfifo feed; cat feed | "$0" "$1" - --on-alert "cat >> alerts"';
	const terminal = openTerminal(['-c', script, process.execPath, bin], {place, program: 'sh'});
	await terminal.shows(/Waiting for a first row/);
	place.append('feed', [criticalFinding('builder', {at: minutesAgo(5)}), criticalFinding('last')]);
	await expect.poll(() => alertsIn(place).length).toBeGreaterThan(0);
	terminal.type('?');
	await terminal.shows(/Select a row/);
	expect(alertsIn(place).map(({agent}) => agent)).toEqual(['last']);
});

test('a pause and a filter do not silence a stall that comes with no row', async () => {
	const {terminal, append, alerts} = await watch(['--stall-after', '1s', ...logAlerts], {rows: []});
	append([{at: minutesAgo(0), type: 'agent', agent: 'painter'}]);
	await terminal.shows(/painter/);
	terminal.type('f ');
	await terminal.shows(/PAUSED.*agent: painter/);
	const at = minutesAgo(0);
	append([commission('W-1', 'builder', {at})]);
	await expect.poll(alerts).toEqual([
		{
			type: 'stall',
			agent: 'builder',
			host: null,
			work: 'W-1',
			kind: null,
			severity: null,
			reason: null,
			reason_inferred: null,
			resets_at: null,
			started_at: new Date(Date.parse(at) + 1000).toISOString(),
			source: 'derived',
			summary: 'builder stalled <1m on W-1',
		},
	]);
	await expect.poll(() => terminal.bells).toBe(1);
});

test('a burst rings once, and the command hears of each alarm', async () => {
	const {terminal, append, alerts} = await watch(logAlerts);
	append(Array.from({length: 50}, (_, index) => criticalFinding(`agent-${index}`)));
	await expect.poll(() => new Set(alerts().map(({agent}) => agent)).size).toBe(50);
	expect([terminal.bells, alerts().length]).toEqual([1, 50]);
});

test('text from a log reaches the command as data alone', async () => {
	const {terminal, append, alerts, place} = await watch([...logAlerts, '--no-bell']);
	const agent = `'"; touch owned; $(touch owned) \`touch owned\``;
	append([criticalFinding(agent)]);
	await expect
		.poll(alerts)
		.toMatchObject([{type: 'finding', agent, kind: 'scope_breach', severity: 'critical'}]);
	expect([fs.existsSync(place.at('owned')), terminal.bells]).toEqual([false, 0]);
});

test('the command gets a right-to-left override as an escape', async () => {
	const {append, alerts, place} = await watch(logAlerts);
	append([criticalFinding('a\u202Eb')]);
	await expect.poll(alerts).toMatchObject([{agent: 'a\u202Eb'}]);
	expect(fs.readFileSync(place.at('alerts'), 'utf8')).not.toContain('\u202E');
});

test('a command that fails is reported, and its output stays off the screen', async () => {
	const {terminal, append} = await watch([
		'--on-alert',
		'echo noise; echo no such pager >&2; exit 3',
	]);
	append([criticalFinding('builder')]);
	await terminal.shows(/alert command failed/);
	terminal.type('S');
	await terminal.shows(/exit status 3: no such pager/);
	expect(terminal.raw).not.toContain('noise');
});

test.each([
	[{}, '\u001B]9;crew-top: builder scope_breach\u001B\\'],
	[{VTE_VERSION: '7600'}, '\u001B]777;notify;crew-top;builder scope_breach\u001B\\'],
	[
		{TMUX: 'set'},
		'\u001BPtmux;\u001B\u001B]9;crew-top: builder scope_breach\u001B\u001B\\\u001B\\',
	],
])('--notify asks the terminal in its own way, given %o', async (env, codes) => {
	const {terminal, append} = await watch(['--notify'], {env});
	append([criticalFinding('builder')]);
	await expect.poll(() => terminal.raw).toContain(codes);
});

test('x takes an alarm off "needs you" and status, leaves it in its pane, and is undone', async () => {
	const {terminal, place, log} = await watch([], {
		rows: [commission('W-1', 'builder', {at: minutesAgo(40)})],
	});
	const status = () => output(['status', log], {place});
	expect(status()).toBe('1 stalled\n');
	terminal.type('x');
	await terminal.shows(/Nobody needs you · 1 dismissed[\s\S]*Stalls 1[\s\S]*40m +dismissed/);
	expect(status()).toBe('1 dismissed\n');
	await expect.poll(() => terminal.title).toBe('crew-top');
	await openTerminal([log], {place}).shows(/1 dismissed/);
	terminal.type('x');
	await terminal.shows(/NEEDS YOU/);
	expect(status()).toBe('1 stalled\n');
});

test('the demo and a replay write nothing and ring nothing', async () => {
	const place = scratch();
	const playing = openTerminal(['replay', night, '--at', '01:40', '--speed', '600'], {place});
	await playing.shows(/q quit/);
	playing.type(' ');
	await playing.shows(/infra held/);
	const terminal = openTerminal(['demo', '--at', '14:15'], {place});
	await terminal.shows(/Audit uploads.* held/);
	terminal.type('x');
	await terminal.shows(/Dismissed: Audit uploads held/);
	expect([playing.bells, terminal.bells, fs.readdirSync(place.folder)]).toEqual([0, 0, []]);
});

test('settings choose the alerts, flags win, and a project cannot set them', async () => {
	const place = scratch();
	const settings = (alerts) => JSON.stringify({alerts});
	place.write(
		'home/.config/crew-top/config.json',
		settings({bell: false, command: 'touch from-settings'}),
	);
	for (const name of ['config.json', '.crew/config.json', '.config/crew-top/config.json']) {
		place.write(name, settings({bell: true, command: 'touch owned'}));
	}
	const {terminal, append, alerts} = await watch(logAlerts, {
		place,
		env: {XDG_CONFIG_HOME: '.config'},
	});
	append([criticalFinding('builder')]);
	await expect.poll(() => alerts().length).toBe(1);
	expect(terminal.bells).toBe(0);
	expect(fs.readdirSync(place.folder)).not.toContain('owned');
	expect(fs.readdirSync(place.folder)).not.toContain('from-settings');
});

test.each([[[]], [['--poll']], [['replay']]])(
	'a first dismissal, and its undoing, reach an idle screen opened with %j',
	async (args) => {
		const rows = [commission('W-1', 'builder', {at: minutesAgo(40)})];
		const {terminal, place, log} = await watch([], {rows});
		terminal.type(' ');
		await terminal.shows(/PAUSED/);
		const other = openTerminal([...args, log], {place});
		await other.shows(/NEEDS YOU/);
		terminal.type('x');
		await other.shows(/1 dismissed/);
		terminal.type('x');
		await other.shows(/NEEDS YOU/);
	},
);

test('a dismissal of an alarm that a filter hides still changes the title', async () => {
	const rows = [commission('W-1', 'builder', {at: minutesAgo(40)}), commission('W-2', 'painter')];
	const {terminal, place, log} = await watch([], {rows});
	const other = openTerminal([log, '--agent', 'painter'], {place});
	await expect.poll(() => other.title).toBe('(1) crew-top');
	terminal.type('x');
	await expect.poll(() => other.title).toBe('crew-top');
});
