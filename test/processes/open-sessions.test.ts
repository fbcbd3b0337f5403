import {expect, test} from 'vitest';
import {openSessions} from '../../source/processes/by-folder/open-sessions.ts';
import {scriptIn} from '../../source/processes/command-line.ts';
import {knownSessions} from '../../source/processes/known-sessions.ts';
import {processTraits as opencode} from '../../source/programs/opencode/process.ts';
import * as gemini from '../support/gemini-chats.js';
import * as pi from '../support/pi-sessions.js';
import {minutes} from '../support/rows.js';
import {readSessionFiles} from '../support/session-files.ts';

const folder = '/projects/shop';
const session = (id, first, last, fields) => ({
	id,
	folder,
	since: minutes(first),
	lastSign: minutes(last),
	...fields,
});
const process = (id, start, fields) => ({
	folder,
	startedAt: minutes(start),
	pane: {id, title: ''},
	...fields,
});

function panesBySession(sessions, processes, nameInTitle) {
	const open = [...openSessions(sessions, processes, nameInTitle)];
	return Object.fromEntries(
		open.map(([id, own]) => [
			id,
			own
				.map(({pane}) => pane.id)
				.sort()
				.join(),
		]),
	);
}

test.each([
	[
		'a session that ended before the process began is closed',
		[session('old', 0, 5)],
		[process('%1', 10)],
		{},
	],
	[
		'a process in another folder serves no session here',
		[session('a', 1, 5)],
		[process('%1', 0, {folder: '/projects/tax'})],
		{},
	],
	[
		'a process has only its latest session open',
		[session('a', 1, 5), session('b', 6, 9)],
		[process('%1', 0)],
		{b: '%1'},
	],
	[
		'a session in mid-turn stays open beside a later one',
		[session('a', 1, 5, {isAtWork: true}), session('b', 6, 9)],
		[process('%1', 0)],
		{a: '%1', b: '%1'},
	],
	[
		'a process that began in a session’s course has resumed it',
		[session('a', 1, 20)],
		[process('%1', 10)],
		{a: '%1'},
	],
	[
		'two processes are told apart by when each session began',
		[session('a', 1, 30), session('b', 11, 20)],
		[process('%1', 0), process('%2', 10)],
		{a: '%1', b: '%2'},
	],
	[
		'two that began before both sessions are both offered',
		[session('a', 2, 30), session('b', 3, 20)],
		[process('%1', 0), process('%2', 1)],
		{a: '%1,%2', b: '%1,%2'},
	],
	[
		'a process with no session yet keeps no old one open',
		[session('old', 1, 2), session('a', 3, 30)],
		[process('%1', 0), process('%2', 10)],
		{a: '%1'},
	],
])('%s', (_, sessions, processes, expected) => {
	expect(panesBySession(sessions, processes)).toEqual(expected);
});

test('a title names the open session, even one that has written nothing since it was resumed', () => {
	const sessions = [
		session('a', 1, 2, {name: 'Fix the cart'}),
		session('b', 11, 20, {name: 'Add tax'}),
	];
	const titled = process('%1', 10, {pane: {id: '%1', title: 'OC | Fix the cart'}});
	expect(panesBySession(sessions, [titled], opencode.nameInTitle)).toEqual({a: '%1'});
});

test('a session in mid-turn stays open while its process shows another', () => {
	const sessions = [
		session('shown', 1, 2, {name: 'Fix the cart'}),
		session('hidden', 3, 20, {name: 'Add tax', isAtWork: true}),
		session('finished', 4, 5, {name: 'Sweep up'}),
	];
	const titled = process('%1', 0, {pane: {id: '%1', title: 'OC | Fix the cart'}});
	expect(panesBySession(sessions, [titled], opencode.nameInTitle)).toEqual({
		shown: '%1',
		hidden: '%1',
	});
});

test.each([
	[['node', '/usr/local/bin/gemini', '-p', 'a prompt'], 'gemini'],
	[['node', '--max-old-space-size=8192', '-r', 'setup.js', '/lib/gemini.js'], 'gemini.js'],
	[['node'], ''],
])('the script in %j is %j', (args, script) => {
	expect(scriptIn(args)).toBe(script);
});

test.each([
	['pi', pi],
	['gemini-cli', gemini],
])('two of %s that were both open before either had a prompt are told apart', async (_, lines) => {
	const {inputs} = await readSessionFiles({
		'a.jsonl': [lines.header(0, 'a'), lines.prompt(6)],
		'b.jsonl': [lines.header(2, 'b'), lines.prompt(5)],
	});
	const sessions = knownSessions(inputs.sessions).map((each) => ({...each, folder}));
	expect(panesBySession(sessions, [process('%1', 0), process('%2', 2)])).toEqual({
		a: '%1',
		b: '%2',
	});
});
