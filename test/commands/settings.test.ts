import {expect, test} from 'vitest';
import {output, run, snapshot} from '../support/command.ts';
import {commission, minutesAgo, night} from '../support/crews.ts';
import {scratch} from '../support/scratch.ts';

const settingsFile = 'home/.config/crew-top/config.json';

function stalledUnder(settings, ...flags) {
	const place = scratch();
	place.write(settingsFile, settings);
	const at = minutesAgo(10);
	const log = place.write('log.jsonl', [
		commission('W-1', 'quick', {at}),
		commission('W-2', 'slow', {at}),
	]);
	return snapshot([log, ...flags], {place}).stalls.open.map(({agent}) => agent);
}

test('stall limits are set overall and by agent, and the flag wins over both', () => {
	const settings = JSON.stringify({stall_after: '5m', stall_after_by_agent: {slow: '1h'}});
	expect(stalledUnder('{}')).toEqual([]);
	expect(stalledUnder(settings)).toEqual(['quick']);
	expect(stalledUnder(`\uFEFF${settings}\r\n`)).toEqual(['quick']);
	expect(stalledUnder(settings, '--stall-after', '2m')).toEqual(['quick', 'slow']);
});

test('comments and trailing commas are accepted, and are text inside a string', () => {
	const settings = `// Mine.\r\n{
		"stall_after": "5m", /* "stall_after": "5h" */
		"stall_after_by_agent": {"// slow": "1m", "slow": "1h",},
		// "poll": true
	}`;
	expect(stalledUnder(settings)).toEqual(['quick']);
	expect(stalledUnder('// Nothing yet.')).toEqual([]);
});

test('--config and XDG_CONFIG_HOME name other files', () => {
	const place = scratch();
	const file = place.write('elsewhere/crew-top/config.json', '{"ascii": true}');
	const args = ['status', night];
	expect(output(args, {place})).toContain('·');
	expect(output([...args, '--config', file], {place})).toContain('|');
	expect(output(args, {place, env: {XDG_CONFIG_HOME: place.at('elsewhere')}})).toContain('|');
});

test.each([
	['{"stall_afterr": "5m"}', /stall_afterr/],
	['{"stall_after": "soon"}', /"stall_after" must be a length of time/],
	['{"stall_after_by_agent": {"api": 5}}', /stall_after_by_agent\.api/],
	['{"rules": {"review_loop": {"threshold": "3"}}}', /rules\.review_loop\.threshold/],
	['{"rules": {"scope_breech": false}}', /scope_breech/],
	['{"alerts": {"types": ["stalls"]}}', /alerts\.types/],
	['{\n/* one\ntwo */ "poll": true\n"utc": true}', /at line 4; check its commas/],
	['{"poll": True}', /stray 'T'/],
	['{"poll": true', /cut short/],
	[Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
])('a mistake in the settings is named: %s', (settings, cause) => {
	const place = scratch();
	place.write(settingsFile, settings);
	const {status, stdout, stderr} = run(['status', night], {place});
	expect([status, stdout]).toEqual([2, '']);
	expect(stderr).toMatch(/^crew-top: .*config\.json: .*\n$/);
	expect(stderr).toMatch(cause);
});
