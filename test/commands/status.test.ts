import fs from 'node:fs';
import {expect, test} from 'vitest';
import {output, run} from '../support/command.ts';
import {commission, criticalFinding, hostile, minutesAgo, night} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';

const worstMoment = [night, '--at', '2026-03-10T02:05:00Z'];

test('urgent things come first', () => {
	expect(output(['status', ...worstMoment])).toBe(
		'1 held · 1 critical · 1 stalled · 4 working · 3 nudges\n',
	);
	expect(output(['status', ...worstMoment, '--agent', 'api', '--ascii'])).toBe(
		'1 stalled | 1 nudge\n',
	);
});

test('--tmux colours the alarms, and no text from a log reaches the bar', () => {
	const place = scratch();
	expect(output(['status', '--tmux', place.write('log.jsonl', hostile())], {place})).toBe(
		'#[fg=white,bg=red,bold]1 critical#[default] · #[fg=black,bg=yellow]1 stalled#[default] · 1 nudge\n',
	);
});

test('it looks back a day, and says so when that leaves something out', () => {
	const place = scratch();
	const nudge = (minutes) => ({
		at: minutesAgo(minutes),
		type: 'delivery',
		from: 'operator',
		to: 'builder',
	});
	const log = place.write('log.jsonl', [nudge(3000), nudge(30)]);
	expect(output(['status', log], {place})).toBe('1 idle · 1 nudge (last 24h)\n');
	expect(output(['status', log, '--since', 'all'], {place})).toBe('1 idle · 2 nudges\n');
});

test('with nothing found it fails, and says where it looked', () => {
	const {status, stdout, stderr} = run(['status']);
	expect([status, stdout]).toEqual([1, '']);
	expect(stderr).toMatch(/Nothing found\. Looked in .*\n.*crew-top demo\n$/);
});

test('it loads no React, where a screen does', () => {
	const place = scratch();
	const log = place.write('log.jsonl', [commission('W-1', 'builder')]);
	const loadsReact = (command) => {
		const folder = place.at(command);
		output([...command.split(' '), log], {place, env: {NODE_V8_COVERAGE: folder}});
		const {result} = JSON.parse(fs.readFileSync(`${folder}/${fs.readdirSync(folder)[0]}`, 'utf8'));
		const files = result.map(({url}) => url).filter((url) => url.startsWith('file:'));
		return files.some((url) =>
			fs.readFileSync(new URL(url), 'utf8').includes('react.transitional.element'),
		);
	};
	const json = ['--json', 'replay --json', 'snapshot --json', 'check --json'];
	const commands = ['status', 'report', 'export', ...json, 'snapshot', 'check'];
	expect(commands.filter(loadsReact)).toEqual(['snapshot', 'check']);
});

test('an agent that is stalled on two items counts once', () => {
	const place = scratch();
	const rows = ['W-1', 'W-2'].map((work) => commission(work, 'builder', {at: minutesAgo(40)}));
	expect(output(['status', place.write('log.jsonl', rows)], {place})).toBe('1 stalled\n');
});

test('a warning that turns critical after a day is an alarm from then', () => {
	const place = scratch();
	const rows = [
		criticalFinding('builder', {at: minutesAgo(1700), severity: 'warning'}),
		criticalFinding('builder'),
	];
	expect(output(['status', place.write('log.jsonl', rows)], {place})).toBe('1 critical\n');
});

test('an agent that has been held for days is still counted', () => {
	const record = JSON.parse(fs.readFileSync(night, 'utf8'));
	const cyber = [{...record.cyber[0], ended_at: null}];
	const place = scratch();
	const file = place.write(
		'old.json',
		JSON.stringify({...record, cyber, now: '2026-03-14T00:00:00Z'}),
	);
	expect(output(['status', file, '--agent', 'infra'], {place})).toBe('1 long silent\n');
});
