import {expect, test} from 'vitest';
import {load} from '../support/crew.ts';
import * as codex from '../support/rollouts.js';
import {stamp} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {viewsOf} from '../support/sessions.ts';
import {track} from '../support/tracking.ts';
import {transcript} from '../support/transcripts.js';

const first = '7acd37a8-0000-4000-8000-000000000001';
const s = transcript(first);
const other = transcript('s2');
const named = (type, fields) => ({type, sessionId: first, ...fields});
const titled = named('ai-title', {aiTitle: 'Tide tables'});

test('the person’s name wins over a title, and a title over the branch', () => {
	const {json} = track([
		[s.prompt(0), other.prompt(0), s.thinking(1), titled],
		[s.thinking(2), named('custom-title', {customTitle: 'tides'})],
		[s.thinking(3), named('ai-title', {aiTitle: 'A later title'})],
		[s.thinking(4), named('agent-name', {agentName: 'moon'})],
	]);
	const names = (minute) =>
		json(minute)
			.agents.map(({name}) => name)
			.sort();
	expect([0, 1, 2, 3, 4].map(names)).toEqual([
		['main:7acd', 'main:s2'],
		['Tide tables', 'main'],
		['main', 'tides'],
		['main', 'tides'],
		['main', 'moon'],
	]);
});

test.each([first, 'Tide tables', 'Tide tables:7acd', 'main'])(
	'the settings know a session as %s',
	(name) => {
		const rules = {stallAfterByAgent: new Map([[name, 60_000]])};
		expect(track([titled, s.prompt(0)], {rules}).state(1, first)).toBe('stalled');
	},
);

test('Codex’s index names its sessions, before or after they begin, and the last line wins', async () => {
	const place = scratch();
	const entry = (id, minute, name) => ({id, thread_name: name, updated_at: stamp(minute)});
	const entries = [
		entry('x1', 0, 'Early'),
		entry('x2', 9, 'Old'),
		entry('x2', 8, 'New'),
		entry('x3', 1, 'Absent'),
	];
	place.write('home/codex/session_index.jsonl', entries);
	for (const id of ['x1', 'x2'])
		place.write(codex.rolloutPath(id), [codex.header(1, id), ...codex.prompt(1)]);
	const {json} = viewsOf(await load(place.at('home/codex')));
	expect(json(10).agents).toMatchObject([
		{id: 'x1', name: 'Early', program: 'codex'},
		{id: 'x2', name: 'New'},
	]);
});
