// Kilo CLI has OpenCode's reader, so these tests are of what tells the two apart.
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {snapshot} from '../support/command.ts';
import {jsonAt, load} from '../support/crew.ts';
import {databasePath, OpenCodeDatabase, usage} from '../support/opencode.js';
import {version1} from '../support/opencode-tables.js';
import {minutes} from '../support/rows.js';
import {ago, machine} from '../support/running.ts';
import {scratch} from '../support/scratch.ts';
import {hasTmux} from '../support/stand-ins.js';
import {minutesBy} from '../support/totals.ts';
import {marker} from '../support/transcripts.js';

const kiloPath = 'home/.local/share/kilo/kilo.db';
const kilo = {...version1, schema: `${version1.schema} CREATE TABLE kilo_board (objective);`};

const programsOf = ({agents}) => Object.fromEntries(agents.map(({id, program}) => [id, program]));

/** A session whose turn ended a second ago. */
function finished(file, layout, id, fields) {
	const database = new OpenCodeDatabase(file, layout);
	database.session(ago(0.02), id, fields).prompt(ago(0.02)).answer(ago(0.01));
}

test('each program’s databases are found, by their names and by its own variable', () => {
	const {place, cwd} = machine();
	const here = {directory: cwd};
	finished(place.at(databasePath), version1, 'parent', here);
	finished(place.at(kiloPath), kilo, 'fork', here);
	finished(place.at('home/.local/share/kilo/kilo-dev.db'), kilo, 'channel', here);
	finished(place.at('home/.local/share/kilo/work.db'), kilo, 'chosen', here);
	const usual = {parent: 'opencode', fork: 'kilo-cli', channel: 'kilo-cli'};
	expect(programsOf(snapshot([], {place, cwd}))).toEqual(usual);
	const chosen = snapshot([], {place, cwd, env: {KILO_DB: 'work.db'}});
	expect(programsOf(chosen)).toEqual({...usual, chosen: 'kilo-cli'});
});

test.each([
	['copy.db', 'with', 'kilo-cli'],
	['opencode.db', 'with', 'kilo-cli'],
	['kilo.db', 'without', 'kilo-cli'],
	['copy.db', 'without', 'opencode'],
])('a named %s %s Kilo’s own table is read as %s', async (name, has, program) => {
	const file = scratch().at(name);
	finished(file, has === 'with' ? kilo : version1, 's1');
	const json = jsonAt(await load(file));
	expect([json.sources[0].format, json.agents[0].program]).toEqual([program, program]);
});

describe('its own tools', () => {
	async function read(story) {
		const database = new OpenCodeDatabase(scratch().at(kiloPath), kilo);
		story(database.session(0).prompt(0), database);
		const crew = await load(database.file);
		const json = (minute) => jsonAt(crew, minutes(minute));
		const state = (minute) => {
			const [{state, reason}] = json(minute).agents;
			return reason ?? state;
		};
		return {crew, json, state};
	}

	test('an open suggestion is a finished turn, and never a stall', async () => {
		const {state} = await read((s) => s.reply(1).call(2, 'suggest'));
		expect([1.5, 3, 30].map(state)).toEqual(['working', 'your_turn', 'your_turn']);
	});

	test('a prompt that dismisses a suggestion is no intervention, and the tokens count', async () => {
		const {state, json} = await read((s) => {
			const reply = s.reply(1);
			reply.call(1, 'suggest').end(5.01);
			s.prompt(5);
			reply.end(5.02, {usage: usage(100, 20)});
			s.reply(5.03).end(7);
		});
		expect([3, 6, 8].map(state)).toEqual(['your_turn', 'working', 'your_turn']);
		expect(json(8)).toMatchObject({nudges: {total: 1, interventions: 0}, tokens: {input: 101}});
	});

	test('a suggestion ends no turn while another call runs, or if it is withdrawn at once', async () => {
		const {state} = await read((s) => {
			const first = s.reply(1);
			first.call(1, 'suggest').end(1.001);
			first.end(1.001);
			const second = s.reply(2);
			second.call(2, 'suggest');
			second.call(2, 'webfetch').end(4);
		});
		expect([1.5, 3, 5].map(state)).toEqual(['working', 'working', 'your_turn']);
	});

	test('a plan waits from the end of its reply to the next one, and not during its call', async () => {
		const {state} = await read((s) => {
			const reply = s.use(1, 'plan_exit', {}, {error: marker}).reply(1.2);
			reply.call(1.2, 'plan_exit').end(1.8);
			reply.end(2);
			s.reply(30).end(32);
		});
		expect([1.5, 3, 29, 31, 33].map(state).join()).toBe('working,plan,plan,working,your_turn');
	});

	const approval = {source: 'manual'};
	const start = {action: 'start', command: marker};

	test.each([
		['bash', {approval}, 'permission', {}],
		['bash', {approval, output: ''}, 'working', {}],
		['background_process', undefined, 'permission', start],
		['background_process', {approval}, 'working', start],
		['background_process', undefined, 'working', {action: 'stop'}],
	])('%s with the metadata %j shows as %s', async (tool, metadata, expected, input) => {
		const {state} = await read((s) =>
			s.reply(1, {calls: [{id: 'call0', at: minutes(1), tool, input, metadata}]}),
		);
		expect(state(2)).toBe(expected);
	});

	test.each([
		['bash', 3],
		['background_process', 1],
	])('the table of changes tells how long %s waited', async (tool, waiting) => {
		const {crew} = await read((s, {sqlite}) => {
			const reply = s.reply(1);
			reply.call(1, tool, start).end(5, {metadata: {approval, output: marker}});
			reply.end(5);
			sqlite.exec('CREATE TABLE event (aggregate_id, type, data)');
			const insert = sqlite.prepare("INSERT INTO event VALUES ('s1', 'message.part.updated.1', ?)");
			const change = (minute, metadata) => {
				const part = {callID: 'call0', tool, state: {status: 'running', metadata}};
				insert.run([JSON.stringify({part, time: minutes(minute)})]);
			};
			change(2, {approval});
			change(4, {approval, output: ''});
		});
		expect(minutesBy('agent', crew, 6).s1.waiting).toBe(waiting);
	});
});

describe.runIf(hasTmux)('in tmux', () => {
	test('beside OpenCode and an editor in one folder, each session has its own pane', async () => {
		const m = machine();
		m.startInPane('kilo', {args: ['notes.txt']});
		const panes = {
			parent: m.startInPane('opencode', {title: 'OC | Till'}),
			fork: m.startInPane('.kilo', {title: 'Kilo CLI | Till'}),
			native: m.startInPane('kilo', {title: '✓ Kilo CLI | Shelf'}),
		};
		const titled = (title) => ({directory: m.cwd, title});
		finished(m.place.at(databasePath), version1, 'parent', titled('Till'));
		finished(m.place.at(kiloPath), kilo, 'fork', titled('Till'));
		const channel = path.join(path.dirname(m.place.at(kiloPath)), 'kilo-dev.db');
		finished(channel, kilo, 'native', titled('Shelf'));
		await m.shows(
			Object.fromEntries(Object.entries(panes).map(([id, pane]) => [id, `your_turn ${pane.id}`])),
		);
	});

	test('with no session, Kilo is listed, but neither its server nor the editor', async () => {
		const m = machine();
		const pane = m.startInPane('.kilo');
		m.startInPane('.kilo', {args: ['serve']});
		m.startInPane('kilo', {args: ['notes.txt']});
		expect((await m.json()).agents).toMatchObject([
			{program: 'kilo-cli', state: 'unknown', pane: pane.id},
		]);
	});
});
