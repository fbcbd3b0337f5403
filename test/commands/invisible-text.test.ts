import {expect, test} from 'vitest';
import {run} from '../support/command.ts';
import {hostile, minutesAgo} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';

test.each([
	'snapshot',
	'snapshot --json',
	'stats --by agent',
	'stats --by agent --json',
	'stats --by agent --csv',
	'incidents',
	'incidents --json',
	'incidents --csv',
	'check',
	'check --json',
	'export',
	'report',
	'report --html',
])('%s holds no control character from a log or its name', (command) => {
	const place = scratch();
	const log = place.write('owned\u202E.jsonl', [
		...hostile(minutesAgo(50)),
		{at: '\u202E', type: 'agent'},
	]);
	const {stdout, stderr} = run([...command.split(' '), log], {place});
	expect(stdout).toContain('owned');
	expect(stdout + stderr).not.toMatch(/(?![\n\t])[\p{Cc}\u202E\u200B\u{E0041}]/u);
	if (/json|export/.test(command)) expect(JSON.stringify(JSON.parse(stdout))).toContain('\u202E');
});
