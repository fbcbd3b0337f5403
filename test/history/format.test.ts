// fixtures/history/v1 was written by the first release with a history. Every later one must open it.
// The figures are those that its transcripts gave, which are gone.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {digest} from '../../source/store/digest.ts';
import {output} from '../support/command.ts';
import {fixture, scratch} from '../support/scratch.ts';

function withFirstFormat() {
	const place = scratch();
	fs.cpSync(fixture('history/v1'), place.at('state/crew-top/history'), {recursive: true});
	const config = place.write('config.json', JSON.stringify({history: {keep: 100_000}}));
	const env = {
		HOME: '/synthetic/home',
		CLAUDE_CONFIG_DIR: '',
		CODEX_HOME: '',
		XDG_STATE_HOME: place.at('state'),
		XDG_CACHE_HOME: place.at('cache'),
	};
	const view = ['--all', '--since', 'all', '--at', '2026-03-11T13:20:00Z', '--json'];
	return (...args) => JSON.parse(output([...args, ...view, '--config', config], {place, env}));
}

test('a history in the first format gives the same totals', () => {
	const {rows, unread} = withFirstFormat()('stats', '--by', 'agent');
	const figures = rows.map((row) => [
		row.label,
		[row.working_s, row.waiting_s, row.stalled_s, row.output_tokens],
	]);
	expect(unread).toEqual([]);
	expect(Object.fromEntries(figures)).toEqual({
		'API paging': [2896, 0, 0, 66_700],
		'Add dark mode': [2118, 414, 0, 49_700],
		'Upgrade React': [1937, 82_675, 1788, 44_500],
		'Fix login bug': [1001, 722, 0, 37_800],
		'Speed up CI': [965, 0, 0, 18_900],
		'test-writer': [596, 0, 0, 15_300],
		'Audit uploads': [425, 0, 0, 12_600],
		'shop/scout': [420, 0, 0, 20],
		'synthetic stocktake': [240, 240, 0, 130],
		gemini: [245.4, 0, 0, 30],
		'chats/scout': [354.6, 0, 0, 10],
		counter: [240, 0, 0, 0],
		shop: [180, 60, 0, 20],
		// Only its process showed the wait, and the machine then slept for an hour of its turn.
		cart: [360, 300, 0, 20],
	});
});

test('and the same incidents, and the repository of a worktree that is gone', () => {
	const run = withFirstFormat();
	const kinds = run('incidents').incidents.map(({kind, type}) => kind ?? type);
	expect(kinds.sort().join(' ')).toBe(
		'edit_collision failed hold limit permission permission permission question stall usage_limit',
	);
	const {rows} = run('stats', '--by', 'project', '--agent', 'cart');
	expect(rows.map(({key}) => key)).toEqual(['shop']);
});

test('the hash that names its files, calls and paths is the same', () => {
	expect(digest('/synthetic/home/.claude\nwatched').toString(36)).toBe('1cyz0ftemgp');
});
