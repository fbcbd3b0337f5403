import {describe, expect, test} from 'vitest';
import {load} from '../../support/crew.ts';
import {databasePath, OpenCodeDatabase, usage} from '../../support/opencode.js';
import {layouts, version1, version2} from '../../support/opencode-tables.js';
import {minutes} from '../../support/rows.js';
import {scratch} from '../../support/scratch.ts';
import {sessionViewsOf} from '../../support/session-files.ts';
import {marker} from '../../support/transcripts.js';

/** `story` goes on with a session that has had its first prompt at minute 0. */
async function readIn(layout, story) {
	const database = new OpenCodeDatabase(scratch().at(databasePath), layout);
	story(database.session(0).prompt(0), database);
	return sessionViewsOf(await load(database.file), 's1');
}

describe.each(layouts)('in $name', (layout) => {
	const read = (story) => readIn(layout, story);

	test.each([
		['a prompt', () => {}, 'working'],
		['a reply that has begun', (s) => s.reply(1), 'working'],
		['a tool’s result', (s) => s.use(1, 'read', {}), 'working'],
		['a last reply', (s) => s.answer(1), 'your_turn'],
		['a reply that was cut short', (s) => s.answer(1, {finish: 'length'}), 'your_turn'],
		['an interrupt', (s) => s.answer(1, {error: 'aborted'}), 'your_turn'],
		['an error', (s) => s.answer(1, {error: 400}), 'waiting (failed)'],
		['a refusal at a limit', (s) => s.answer(1, {error: 429}), 'waiting (limit)'],
		['a prompt after an error', (s) => s.answer(1, {error: 400}).prompt(1.5), 'working'],
		['a question', (s) => s.reply(1).call(1, 'question'), 'waiting (question)'],
		['an answered question', (s) => s.reply(1).call(1, 'question').end(1.5), 'working'],
		['an edit that has not returned', (s) => s.reply(1).call(1, 'edit'), 'waiting (permission?)'],
		['a command that has started', (s) => s.reply(1).call(1, layout.shell).start(1), 'working'],
		['a tool that may be slow', (s) => s.reply(1).call(1, 'webfetch'), 'working'],
	])('after %s', async (_, story, state) => {
		expect((await read(story)).state(2)).toBe(state);
	});

	test('a reply that a killed process left open stalls, until the next prompt is answered', async () => {
		const {state} = await read((s) => {
			s.reply(1);
			s.prompt(60).answer(61);
		});
		expect([state(59), state(62)]).toEqual(['stalled', 'your_turn']);
	});

	test('a replay knows neither a result nor tokens before their time', async () => {
		const {state, at} = await read((s) => {
			const reply = s.reply(1);
			reply.call(2, 'question').end(5);
			reply.end(5, {usage: usage(100, 0)});
			s.answer(6);
		});
		expect([1, 3, 5, 6].map((minute) => state(minute))).toEqual([
			...['working', 'waiting (question)'],
			...['working', 'your_turn'],
		]);
		expect([4, 5, 6].map((minute) => at(minute).tokens[0])).toEqual([0, 100, 101]);
	});

	test('output includes reasoning, context the cache, and the recorded cost counts', async () => {
		const spent = usage(1, 2, {reasoning: 30, write: 400, read: 5000, cost: 0.25});
		const {json, agent} = await read((s) => s.answer(1, {usage: spent}));
		expect(json(2).tokens).toEqual({input: 1, output: 32, cache_creation: 400, cache_read: 5000});
		expect(json(2).cost).toMatchObject({usd: 0.25, unpriced_models: []});
		expect(agent(2)).toMatchObject({program: 'opencode', model: 'house-1', context_tokens: 5401});
	});

	test('an interrupted reply leaves the context as it was', async () => {
		const {agent} = await read((s) =>
			s.use(1, 'read', {}).answer(2, {error: 'aborted', usage: usage(0, 0)}),
		);
		expect(agent(3).context_tokens).toBe(1);
	});

	test('a cost of 0 is no price', async () => {
		expect((await read((s) => s.answer(1))).json(2).cost.unpriced_models).toEqual(['house-1']);
	});

	test('it is named after its folder until it has a title', async () => {
		expect((await read(() => {})).agent(1).name).toBe('shop');
		expect((await read((s) => s.rename('Mend the till'))).agent(1).name).toBe('Mend the till');
	});

	test('a prompt in a turn is an intervention', async () => {
		const {json} = await read((s) => s.use(1, 'read', {}).prompt(2).answer(3).prompt(4).answer(5));
		expect(json(6).nudges).toMatchObject({total: 2, interventions: 1});
	});

	test('a fork is a session of its own, without the messages that it copied', async () => {
		const {at, agent} = await read((s, database) => {
			s.answer(1);
			database.session(2, 's2').prompt(0).answer(1).prompt(3).answer(4);
		});
		expect(at(5)).toMatchObject({nudges: 0, tokens: [2, 20, 0, 0]});
		expect([agent(1, 's2'), agent(5, 's2').parent ?? null]).toEqual([undefined, null]);
	});

	test('a session longer than a page is read to its end', async () => {
		const {at} = await read((s) => {
			for (let count = 0; count < 120; count++) s.use(1, 'read', {});
			s.answer(2);
		});
		expect(at(3)).toMatchObject({states: {s1: 'your_turn'}, tokens: [121, 1210, 0, 0]});
	});

	test('a sub-agent is tied to its call from the start, and its tokens count once', async () => {
		const {at, agent} = await read((s, database) => {
			const reply = s.reply(1);
			const call = reply.call(1, layout.subagent, layout.briefInput(marker));
			const child = database.session(1, 'child', {parent_id: 's1'});
			child.prompt(1, layout.briefText(marker)).answer(3, {usage: usage(100, 0)});
			call.end(3, {metadata: layout.childMetadata('child')});
			reply.end(3);
			s.answer(4);
		});
		expect(at(2).states).toEqual({s1: 'working', child: 'working'});
		expect(agent(2, 'child')).toMatchObject({parent: 's1', name: 'scout'});
		expect(at(5)).toMatchObject({states: {s1: 'your_turn', child: 'idle'}, nudges: 0});
		expect([at(5).tokens[0], agent(5, 'child').tokens.input]).toEqual([102, 100]);
	});

	test('each todowrite restates the list', async () => {
		const todos = (status) => ({
			todos: [
				{content: 'Plan', status},
				{content: 'Build', status: 'pending'},
			],
		});
		const {json} = await read((s) =>
			s.use(1, 'todowrite', todos('in_progress')).use(2, 'todowrite', todos('completed')),
		);
		expect(json(1).work.open).toHaveLength(2);
		expect(json(2).work).toMatchObject({open: [{title: 'Build'}], completed: 1});
	});

	test('one command that fails three times running is a finding', async () => {
		const {json} = await read((s) => {
			for (const at of [1, 2, 3]) s.use(at, layout.shell, {command: marker}, {metadata: {exit: 1}});
		});
		expect([json(2).findings.total, json(3).findings.by_kind]).toEqual([0, {repeated_failure: 1}]);
	});

	test('two sessions that edit one file collide', async () => {
		const {json} = await read((s, database) => {
			s.use(1, 'edit', {filePath: '/projects/shop/a.ts'});
			database.session(0, 's2').prompt(0).use(2, 'write', {path: 'a.ts'});
		});
		expect(json(3).findings.by_kind).toEqual({edit_collision: 1});
	});

	test('bad messages are counted, and the rest are read', async () => {
		const {json, state} = await read((s, {sqlite}) => {
			const spoil = ({fields}, data) =>
				sqlite.prepare(`UPDATE ${layout.messages} SET data = ? WHERE id = ?`).run(data, fields.id);
			for (const data of ['{"time":', 'null', '{"time":{"created":"soon"}}']) {
				spoil(s.reply(1), data);
			}
			s.reply(1).end(1, {usage: usage(-1, 0)});
			s.answer(2);
		});
		expect([json(3).sources[0].skipped, state(3)]).toEqual([4, 'your_turn']);
	});

	test('sessions that name each other as parent do not hang', async () => {
		const {at} = await read((s, database) => {
			s.answer(1);
			database.session(0, 'a', {parent_id: 'b'}).prompt(0).answer(1);
			database.session(0, 'b', {parent_id: 'a'}).prompt(0).answer(1);
		});
		expect(at(2).states.s1).toBe('your_turn');
	});
});

describe('in 1.x alone', () => {
	const read = (story) => readIn(version1, story);

	test('a command that has not started awaits permission', async () => {
		const {state} = await read((s) => s.reply(1).call(1, 'bash'));
		expect([state(1.01), state(1.1)]).toEqual(['working', 'waiting (permission?)']);
	});

	test.each([
		[version1.refusal, 'your_turn'],
		[`${version1.refusal.slice(0, -1)} with the following feedback: ${marker}`, 'working'],
		['The user has specified a rule which prevents you from using this tool call.', 'working'],
	])('after "%s" it is %s', async (error, state) => {
		expect((await read((s) => s.use(1, 'bash', {}, {error}))).state(2)).toBe(state);
	});

	test('a prompt that was typed during the last reply keeps the turn going', async () => {
		const {state, json} = await read((s) => {
			const reply = s.reply(1);
			s.prompt(2);
			reply.end(3);
			s.reply(3.01).end(4);
		});
		expect([state(3), state(3.5), state(4)]).toEqual(['working', 'working', 'your_turn']);
		expect(json(5).nudges).toMatchObject({total: 1, interventions: 1});
	});

	test('a compaction is no nudge, and its tokens count but are not the context', async () => {
		const {at, agent} = await read((s, {sqlite}) => {
			s.answer(1).prompt(2, 'compact');
			sqlite.exec(`UPDATE part SET data = '{"type":"compaction"}' WHERE data LIKE '%compact%'`);
			s.reply(2, {isCompaction: true}).end(3, {usage: usage(100, 0)});
		});
		expect(at(4)).toMatchObject({states: {s1: 'your_turn'}, nudges: 0, tokens: [101, 10, 0, 0]});
		expect(agent(4).context_tokens).toBe(1);
	});

	test('`opencode run` leaves nobody a turn', async () => {
		const permission = '[{"permission":"question","pattern":"*","action":"deny"}]';
		const {state} = await read((_, it) => it.session(0, 's2', {permission}).prompt(0).answer(1));
		expect(state(2, 's2')).toBe('idle');
	});
});

describe('in 2.x alone', () => {
	const read = (story) => readIn(version2, story);

	test('a command awaits permission once it has outlasted its own timeout', async () => {
		const {state} = await read((s) => s.reply(1).call(1, 'shell', {timeout: 180_000}));
		expect([state(4), state(4.5)]).toEqual(['working', 'waiting (permission?)']);
	});

	test('a refusal ends the turn with no idle row', async () => {
		const {state} = await read((s) => {
			const reply = s.reply(1);
			reply.call(1, 'shell').end(2, {error: version2.refusal});
			reply.end(2, {error: 'aborted'});
		});
		expect(state(2)).toBe('your_turn');
	});

	test('calls imported from 1.x, which have no time of running, still count', async () => {
		const {state, json, all} = await read((s) => {
			const reply = s.reply(1, {isImported: true});
			reply.call(1, 'todowrite', {todos: [{content: 'Plan', status: 'pending'}]}).end(1);
			reply.call(1, 'bash').end(3, {metadata: {output: marker, exit: 0}});
			reply.end(3);
			const refused = s.reply(4, {isImported: true});
			refused.call(4, 'bash').end(4, {error: version1.refusal});
			refused.end(4);
		});
		expect([state(2), state(5)]).toEqual(['working', 'your_turn']);
		expect([json(2).work.open.length, all('waits', 3)]).toEqual([1, []]);
	});

	test('a retry is no wait', async () => {
		expect((await read((s) => s.reply(1).retry(1.5, 429))).state(2)).toBe('working');
	});
});

test('a session that 2.x has imported counts once, beside those of 1.x', async () => {
	const {at} = await readIn(version1, (s, older) => {
		s.answer(1);
		older.session(0, 'old').prompt(0).answer(1);
		const imported = new OpenCodeDatabase(older.file, version2).session(0);
		imported.prompt(0).answer(1).prompt(2).reply(2);
	});
	expect(at(3)).toMatchObject({states: {s1: 'working', old: 'your_turn'}, tokens: [2, 20, 0, 0]});
});

test('a plug-in’s notice is no prompt, and starts no turn', async () => {
	const {state, at} = await readIn(version1, (session) => {
		const [message, [table, part]] = version1.promptRows({
			...session.answer(1).next(),
			at: minutes(2),
			text: marker,
		});
		session.write([message, [table, {...part, data: {...part.data, ignored: true}}]]);
	});
	expect([state(30), at(30).nudges, at(30).stalls]).toEqual(['your_turn', 0, [0, 0]]);
});

test('a call of the tool `invalid` has failed', async () => {
	const {all} = await readIn(version1, (session) => session.use(1, 'invalid', {tool: 'bsh'}));
	expect(all('calls', 2).map(({outcome}) => outcome)).toEqual(['failed']);
});

test.each([
	['1.3.10', 600, 500],
	['1.3.10', 900, 800],
	['1.19.5', 900, 800],
	['1.1.40', undefined, 500],
	['1.19.5', undefined, 800],
])('under %s, with a total of %s, the reasoning counts once', async (version, total, output) => {
	const {json} = await readIn(version1, (session, database) => {
		database.session(0, 's1', {version});
		session.answer(1, {usage: {tokens: {input: 100, output: 500, reasoning: 300, total}}});
	});
	expect(json(2).tokens.output).toBe(output);
});
