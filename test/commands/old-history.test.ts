// A window never starts after it ends, and says so when every row is older.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {run} from '../support/command.ts';
import {night} from '../support/crews.ts';
import {machine} from '../support/running.ts';

/** As after copying: the file is new, and its lines are old. */
function withOldLines() {
	const self = machine();
	const file = self.claude('s1', (s) => [s.prompt(0), s.answer(1)]);
	return {...self, file, run: (...args) => run(args, self)};
}

test.each([['stats', '--all'], ['incidents'], ['report'], ['snapshot'], ['replay'], ['status']])(
	'%s names the newest date',
	(...args) => {
		expect(withOldLines().run(...args).stdout).toMatch(/(from|since) 2 Mar 2026 12:01/);
	},
);

test.each([
	['stats', '--all'],
	['incidents', '--since', '1h'],
	['stats', night, '--since', '2030-01-01'],
])('the JSON of %s %s has a window that runs forwards', (...args) => {
	const {stdout, stderr} = withOldLines().run(...args, '--json');
	const {since, at} = JSON.parse(stdout);
	expect(Date.parse(since)).toBeLessThanOrEqual(Date.parse(at));
	expect(stderr).toContain('Nothing is that recent');
});

test('--at with a clock time reads the day of the rows', () => {
	const {stdout} = withOldLines().run('stats', '--json', '--at', '12:01');
	expect(JSON.parse(stdout)).toMatchObject({
		at: '2026-03-02T12:01:00.000Z',
		total: {working_s: 60},
	});
});

test('--since after --at is wrong usage', () => {
	const args = ['stats', night, '--at', '2026-03-01T00:00Z', '--since', '2026-03-02T00:00Z'];
	expect(run(args).status).toBe(2);
});

test('where the files are old too, the error and the screen name the newest', async () => {
	const self = withOldLines();
	const then = new Date('2026-03-02T12:01Z');
	fs.utimesSync(self.file, then, then);
	expect(self.run('stats').stderr).toContain('the newest changed on 2 Mar 2026 12:01');
	await self.screen().shows(/the newest changed on 2 Mar 2026 12:01/);
});
