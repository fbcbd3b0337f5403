// Every output names a source that was not read, and marks its sums as lower bounds.
import fs from 'node:fs';
import {gzipSync} from 'node:zlib';
import {describe, expect, test} from 'vitest';
import {run} from '../support/command.ts';
import {commission, criticalFinding} from '../support/crews.ts';
import {databasePath} from '../support/opencode.js';
import {
	expectValidIncidents,
	expectValidSnapshot,
	expectValidStats,
} from '../support/output-schemas.ts';
import {rolloutPath} from '../support/rollouts.js';
import {ago, machine} from '../support/running.ts';
import {jsonLines} from '../support/scratch.ts';

const answered = (daysAgo) => (s) => [
	s.prompt(ago(daysAgo * 1440 + 5)),
	s.answer(ago(daysAgo * 1440 + 4), {model: 'claude-sonnet-4-5', usage: [1e6, 0, 0, 0]}),
];

function withSession() {
	const self = machine();
	self.claude('s1', answered(0));
	return {...self, run: (...args) => run(args, self)};
}

function withDamagedDatabase() {
	const self = withSession();
	const path = self.place.write(databasePath, 'x'.repeat(8192));
	return {...self, unread: [{path, cause: 'the database is damaged'}]};
}

describe('beside a damaged database', () => {
	test('JSON lists it, and marks the sums', () => {
		const self = withDamagedDatabase();
		const [snapshot, stats, incidents] = ['snapshot', 'stats', 'incidents'].map((command) => {
			const {status, stdout} = self.run(command, '--json');
			expect([status, JSON.parse(stdout).unread]).toEqual([0, self.unread]);
			return JSON.parse(stdout);
		});
		expectValidSnapshot(snapshot);
		expectValidStats(stats);
		expectValidIncidents(incidents);
		for (const {cost} of [snapshot, snapshot.agents[0], snapshot.sprints[0]])
			expect(cost).toMatchObject({lower_bound: true, unpriced_models: []});
		for (const sums of [stats.total, stats.rows[0]])
			expect(sums).toMatchObject({lower_bound: true, cost_lower_bound: true});
	});

	test.each([
		[['stats'], /total +1m\+.* 1\.0M\+ +\$\d\.00\+/],
		[['stats', '--csv'], /,lower_bound,unread,.*\r?\n.*,true,.*opencode/],
		[['incidents'], /No incidents in what was read/],
		[['report'], /\$\d\.00\+[\s\S]*1m\+/],
		[['report', '--html'], /\$\d\.00\+[\s\S]*1m\+/],
		[['snapshot'], /Every sum is a lower bound/],
		[['status', '--cost', '--tmux'], /\$\d\.00\+/],
	])('%s names it', (args, marked) => {
		const {status, stdout} = withDamagedDatabase().run(...args);
		expect([status, stdout]).toEqual([0, expect.stringMatching(marked)]);
		expect(stdout).toContain('opencode.db');
		expect(stdout).not.toContain('no known price');
	});

	test('an export names it without its folder, and is a lower bound when it is read', () => {
		const self = withDamagedDatabase();
		self.run('export', '-o', 'record.json');
		expect(JSON.parse(self.run('stats', '--json', 'record.json').stdout)).toMatchObject({
			unread: [{path: 'opencode.db', cause: 'the database is damaged'}],
			total: {lower_bound: true},
		});
	});

	test('--fail-on exits with 1 if nothing matches, and with 3 if something does', () => {
		const self = withDamagedDatabase();
		self.place.write('shop/.crew/events.jsonl', [criticalFinding('builder')]);
		const statusOf = (word) => self.run('incidents', '--fail-on', word).status;
		expect([statusOf('hold'), statusOf('critical')]).toEqual([1, 3]);
	});

	test('naming it is an error only if nothing else can be read', () => {
		const self = withDamagedDatabase();
		const [{path}] = self.unread;
		const log = self.place.write('log.jsonl', [commission('W-1', 'builder')]);
		expect([self.run('stats', path, log).status, self.run('stats', path).status]).toEqual([0, 1]);
	});
});

test('a skipped row leaves nothing unread', () => {
	const self = withSession();
	self.place.write('shop/.crew/events.jsonl', `${jsonLines([commission('W-1', 'builder')])}{\n`);
	const {status, stdout} = self.run('incidents', '--json', '--fail-on', 'hold');
	expect([status, JSON.parse(stdout).unread]).toEqual([0, []]);
});

test.each([
	['a compressed rollout', (place) => place.write(`${rolloutPath('x')}.zst`, '')],
	[
		'a damaged gzip file',
		(place) => place.write(`${rolloutPath('x')}.gz`, gzipSync('{}').fill(255, 10)),
	],
])('%s of the previous period is named in a report, which then gives no change', (_, write) => {
	const self = withSession();
	self.claude('s0', answered(10));
	self.claude('earlier', answered(15));
	const report = () => self.run('report', '--since', '7d').stdout;
	expect(report()).toContain('no change');
	const then = new Date(Date.now() - 10 * 86_400_000);
	fs.utimesSync(write(self.place), then, then);
	expect(JSON.parse(self.run('stats', '--json', '--since', '7d').stdout).unread).toEqual([]);
	const text = report();
	expect(text).toMatch(/Not read:.*rollout-/);
	expect(text).not.toContain('no change');
});
