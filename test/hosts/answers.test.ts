// A host changes no answer.

import fs from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {joinTimelines} from '../../source/crew/passes/join.ts';
import {totalsBy} from '../../source/crew/totals/totals.ts';
import {Pricer} from '../../source/pricing/pricer.ts';
import {seeded} from '../support/arbitraries.ts';
import {jsonAt, load, snapshotAt} from '../support/crew.ts';
import {commission, minutesAgo} from '../support/crews.ts';
import {clockAhead, pair, setHosts, streamOf, Wire, withoutHost} from '../support/hosts.ts';
import {expectValidIncidents, expectValidStats} from '../support/output-schemas.ts';
import {outsideTmux} from '../support/panes.ts';
import {plantEverySession} from '../support/planted-sessions.ts';
import {minutes, stamp} from '../support/rows.js';
import {ago, calling, finished, machine} from '../support/running.ts';
import {fixture} from '../support/scratch.ts';
import {begin, stories} from '../support/session-stories.ts';

function answersAt(crew, at) {
	const {rows} = totalsBy(snapshotAt({crew}, at).query, 'agent');
	// An id that collides gains the project's name on a host, and the format's name here.
	const text = JSON.stringify(withoutHost({...jsonAt({crew}, at), rows}));
	return JSON.parse(text.replace(/\b(shop:)?(sessions|dinostack|shop)\//g, ''));
}

test('after any lines, patch by patch, the near side has the crew that the far side has', async () => {
	let patches = 0;
	const property = fc.asyncProperty(stories, async (story) => {
		const {add, paths} = begin();
		const inputs = await load(paths, {live: true});
		const wire = new Wire();
		for (let step = 0; step < story.length; step += 3) {
			add(story.slice(step, step + 3));
			inputs.searches.search();
			await inputs.refresh(undefined, false);
			wire.send(inputs);
		}
		inputs.files.close();
		patches += wire.messages.filter(({type}) => type === 'patch').length;
		const last = story.at(-1).time;
		for (const at of [last / 2, last, last + 20, last + 3000].map(minutes))
			expect(answersAt(wire.crew(), at)).toEqual(answersAt(inputs.crew, at));
	});
	await fc.assert(property, seeded(25));
	expect(patches).toBeGreaterThan(25);
});

test.each([
	'autocode/project',
	'autocode/parallel',
	'brainfile',
	'dinostack',
	'crew-events',
	'demo',
])('the fixture %s comes through whole', async (name) => {
	const inputs = await load(fixture(name));
	const {crew} = inputs;
	const far = new Wire().send(inputs).crew();
	const [start, end] = [crew.start, crew.end(Date.now())];
	expect(far.agents().length + far.sprints().length).toBeGreaterThan(0);
	for (const at of [0.3, 0.6, 1].map((share) => start + share * (end - start)))
		expect({...answersAt(far, at), synthetic: 0}).toEqual({...answersAt(crew, at), synthetic: 0});
});

test('a far clock moves every time alike', async () => {
	const inputs = await load(fixture('demo'));
	const [at, clockOffset] = [Date.parse('2026-03-10T14:05:00Z'), 600_000];
	const wire = new Wire().send(inputs);
	const moved = JSON.stringify(answersAt(wire.crew({clockOffset}), at + clockOffset)).replace(
		/\d{4}-\d\d-\d\dT[\d:.]+Z/g,
		(time) => new Date(Date.parse(time) - clockOffset).toISOString(),
	);
	expect(JSON.parse(moved)).toEqual(answersAt(inputs.crew, at));
});

test("every command gives a host's sessions, of every program, as the host itself does", () => {
	const {near, far} = pair();
	plantEverySession(far.place);
	const view = ['--since', 'all', '--at', stamp(60)];
	const run = (m, ...args) => m.run([...args, '--all', ...view]);
	return Promise.all(
		[
			['snapshot', '--json'],
			['stats', '--json', '--by', 'agent'],
			['incidents', '--json'],
		].map(async (args) => {
			const [here, there] = await Promise.all([near, far].map((m) => run(m, ...args)));
			expect(withoutHost(JSON.parse(here.stdout))).toEqual(withoutHost(JSON.parse(there.stdout)));
			expect(here.stdout).toMatch(/gpu/);
		}),
	);
});

test('agents say which host they are on, in every output', async () => {
	const {near, far} = pair();
	near.claude('here', finished);
	outsideTmux(far, 'there', {name: 'Train', age: 120_000});
	far.claude('there', (s) => [s.call(ago(0.2), 'c2', 'Read')]);
	const text = async (...args) => (await near.run(args)).stdout;

	const {agents, needs_you, hosts} = await near.json();
	expect(agents.map(({name, host, state}) => [name, host, state])).toEqual([
		['Train', 'gpu', 'waiting'],
		['main', null, 'your_turn'],
	]);
	expect(needs_you[0]).toMatchObject({agent: 'there', host: 'gpu'});
	expect(hosts).toMatchObject([{name: 'gpu', state: 'connected', clock_ahead_s: 0}]);
	// On a loaded machine the host may be too slow for status, so it asks until the answer is right.
	await expect
		.poll(() => text('status', '--who'))
		.toMatch(/^Train@gpu \S+ · 1 waiting · 1 your turn\n/);
	expect(await text('snapshot')).toMatch(/Train@gpu +claude/);
	expect(await text('replay')).toMatch(/Train@gpu +claude/);
	expect(await text('report')).toMatch(/Train@.?gpu/);

	const stats = JSON.parse(await text('stats', '--json', '--by', 'host'));
	expectValidStats(stats);
	expect(stats.rows.map(({key}) => key).sort()).toEqual(['(local)', 'gpu']);
	const incidents = JSON.parse(await text('incidents', '--json'));
	expectValidIncidents(incidents);
	expect(incidents.incidents).toMatchObject([{agent_name: 'Train', host: 'gpu'}]);

	const record = near.place.write('record.json', await text('export'));
	const again = await near.json([record]);
	expect([again.hosts, again.agents.map(({host}) => host)]).toEqual([[], ['gpu', null]]);

	for (const name of ['gpu', 'Train@gpu', 'Train'])
		expect(Object.keys(await near.states(['--agent', name]))).toEqual(['there']);
	expect(Object.keys(await near.states(['--no-hosts']))).toEqual(['here']);
});

test("this machine's limits, prices and --no-titles apply to a host", async () => {
	const {near, far} = pair();
	far.claude('s1', (s) => [
		{type: 'ai-title', sessionId: 's1', aiTitle: 'Secret plan'},
		s.prompt(ago(1)),
		s.text(ago(0.8), {model: 'house', usage: [1e6, 0, 0, 0]}),
		s.call(ago(0.7), 'c1', 'Read'),
		s.result(ago(0.7), 'c1'),
	]);
	fs.cpSync(fixture('autocode/project'), far.cwd, {recursive: true});
	const settings = {stall_after_by_agent: {gpu: '20s'}, prices: {house: {input: 2, output: 2}}};
	setHosts(near, {gpu: streamOf(far)}, settings);
	const {agents} = await near.json(['--agent', 's1']);
	expect(agents).toMatchObject([{state: 'stalled', cost: {usd: 2}}]);

	const titled = JSON.parse((await near.run(['export', '--since', 'all'])).stdout);
	const titles = [
		'Secret plan',
		...titled.sprints.flatMap(({id, title}) => (title === id ? [] : title)),
	];
	expect(titles.length).toBeGreaterThan(1);
	for (const args of [['export'], ['incidents', '--json'], ['report', '--agent', 'gpu']]) {
		const {stdout} = await near.run([...args, '--since', 'all', '--no-titles']);
		expect(stdout).toContain('gpu');
		for (const title of titles)
			expect(stdout).not.toMatch(new RegExp(title.slice(0, 20).replaceAll(' ', '.'), 'i'));
	}
});

test.each([10, -10])('a clock that is %i minutes ahead there changes no age', async (ahead) => {
	const [near, far] = [machine(), machine()];
	setHosts(near, {gpu: streamOf(far, clockAhead(far, ahead))});
	const askedAt = ago(3);
	far.claude('s1', (s) => [
		s.prompt(ago(4) + ahead),
		s.call(askedAt + ahead, 'c1', 'AskUserQuestion'),
	]);
	const {needs_you, hosts} = await near.json();
	expect(needs_you).toMatchObject([{reason: 'question', summary: expect.stringContaining(' 3m')}]);
	expect(Math.abs(Date.parse(needs_you[0].started_at) - minutes(askedAt))).toBeLessThan(2000);
	expect(Math.abs(hosts[0].clock_ahead_s - ahead * 60)).toBeLessThan(2);
});

test('one session by several routes counts once, and the route that sees its process wins', async () => {
	const {near, far} = pair();
	outsideTmux(far, 's1');
	fs.cpSync(far.place.at('home/claude/projects'), near.place.at('home/claude/projects'), {
		recursive: true,
	});
	fs.cpSync(fixture('dinostack'), far.cwd, {recursive: true});
	const view = ['--all', '--since', 'all'];
	const alone = await far.json(view);
	setHosts(near, {gpu: streamOf(far), again: streamOf(far)});
	const {agents, tokens, work} = await near.json(view);
	expect(withoutHost({tokens, work})).toEqual(
		withoutHost({tokens: alone.tokens, work: alone.work}),
	);
	const states = (list) => list.map(({id, state}) => [id, state]);
	expect(states(agents)).toEqual(states(alone.agents));
	expect(agents[0]).toMatchObject({id: 's1', state: 'waiting', host: 'gpu'});
});

test('two sessions that only have the same id are both there', async () => {
	const {near, far} = pair();
	near.claude('s1', finished);
	far.claude('s1', calling);
	const {agents} = await near.json();
	expect(agents.map(({id, host}) => [id, host]).sort()).toEqual([
		['gpu:shop/s1', 'gpu'],
		['shop/s1', null],
	]);
});

test('a report asks a host for the period before too', async () => {
	const {near, far} = pair();
	const turnAt = (id, age) => {
		const file = far.claude(id, (s) => [s.prompt(ago(age + 10)), s.answer(ago(age))]);
		fs.utimesSync(file, new Date(minutes(ago(age))), new Date(minutes(ago(age))));
	};
	turnAt('today', 60);
	turnAt('yesterday', 30 * 60);
	turnAt('before', 50 * 60);
	const [here, there] = await Promise.all([near.run(['report']), far.run(['report'])]);
	const table = ({stdout}) => stdout.match(/^\| Worked.*/m)[0];
	expect(table(here)).toBe(table(there));
	expect(table(here)).toMatch(/10m.*10m/);
});

test("of two copies of a harness's log, the one that goes on longer is taken", async () => {
	const far = machine();
	const log = 'shop/.crew/events.jsonl';
	const first = commission('W-1', 'builder', {at: minutesAgo(9)});
	const [longer, shorter] = [[first, commission('W-2', 'tester', {at: minutesAgo(2)})], [first]];
	const machineWith = async (rows, name) => {
		far.place.write(log, rows);
		const {machine} = (await load(far.place.at(log))).local;
		return {...machine, host: name && {name, clockOffset: 0}};
	};
	const machines = [await machineWith(shorter), await machineWith(longer, 'gpu')];
	const timelines = joinTimelines(machines, {}, new Pricer(undefined));
	expect(timelines.map(({host, agents}) => [host?.name, [...agents.keys()]])).toEqual([
		['gpu', ['builder', 'tester']],
	]);
});
