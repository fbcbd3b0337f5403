// Rows change in place, so following a database must give what reading it afresh gives.
import {describe, expect, test} from 'vitest';
import {jsonAt, load} from '../../support/crew.ts';
import {databasePath, OpenCodeDatabase, usage} from '../../support/opencode.js';
import {layouts, version1, version2} from '../../support/opencode-tables.js';
import {minutes} from '../../support/rows.js';
import {ago} from '../../support/running.ts';
import {scratch} from '../../support/scratch.ts';
import {sessionViewsOf} from '../../support/session-files.ts';
import {stepThrough} from '../../support/stepping.ts';
import {minutesBy} from '../../support/totals.ts';
import {marker} from '../../support/transcripts.js';

async function follow(layout, start = Math.floor(ago(30))) {
	const database = new OpenCodeDatabase(scratch().at(databasePath), layout);
	const session = database.session(start).prompt(start);
	const {look} = await stepThrough(database.file);
	const views = async () => sessionViewsOf(await look(), 's1');
	const summary = (inputs, minute) => {
		const {agents, tokens, nudges, work, sources} = jsonAt(inputs, minutes(minute));
		const states = agents.map(({id, state, reason}) => [id, state, reason]);
		return {states, tokens, nudges, work, sources};
	};
	return {
		database,
		session,
		views,
		t: (count) => start + count,
		async expectState(minute, state) {
			const now = await views();
			expect(now.state(minute)).toBe(state);
			expect(summary(now.inputs, minute)).toEqual(summary(await load(database.file), minute));
		},
	};
}

describe.each(layouts)('in $name', (layout) => {
	test('one reply goes through a question and a command to its end', async () => {
		const {session, t, expectState} = await follow(layout);
		const reply = session.reply(t(1));
		await expectState(t(1), 'working');
		const question = reply.call(t(2), 'question');
		await expectState(t(2), 'waiting (question)');
		question.end(t(3));
		await expectState(t(3), 'working');
		const command = reply.call(t(4), layout.shell);
		command.start(t(4));
		await expectState(t(5), 'working');
		command.end(t(6));
		reply.end(t(6), {usage: usage(100, 5)});
		await expectState(t(6), 'working');
		const last = session.reply(t(6));
		await expectState(t(6), 'working');
		last.endTurn(t(7));
		await expectState(t(7), 'your_turn');
	});

	test('a sub-agent appears, asks and finishes', async () => {
		const {database, session, t, views, expectState} = await follow(layout);
		const reply = session.reply(t(1));
		const spawn = reply.call(t(1), layout.subagent, layout.briefInput(marker));
		await expectState(t(1), 'working');
		const child = database.session(t(1), 'child', {parent_id: 's1'});
		const asking = child.prompt(t(1), layout.briefText(marker)).reply(t(2));
		const question = asking.call(t(2), 'question');
		expect((await views()).json(t(2)).needs_you).toMatchObject([{reason: 'question'}]);
		question.end(t(3));
		asking.end(t(3));
		child.answer(t(4));
		spawn.end(t(4), {metadata: layout.childMetadata('child')});
		reply.end(t(4));
		session.answer(t(5));
		await expectState(t(5), 'your_turn');
	});

	test('a new title is seen, though no message has changed', async () => {
		const {session, t, views} = await follow(layout);
		session.answer(t(1));
		await views();
		session.rename('Mend the till');
		expect((await views()).agent(ago(-1)).name).toBe('Mend the till');
	});

	test('a question that has stood for days is seen to be answered', async () => {
		const {session, t, views} = await follow(layout, Math.floor(ago(3 * 24 * 60)));
		const question = session.reply(t(1)).call(t(1), 'question');
		await views();
		question.end(t(2));
		expect((await views()).state(t(2))).toBe('working');
	});

	test('a prompt is seen after an undo has deleted the last rows', async () => {
		const {database, session, t, views} = await follow(layout);
		session.answer(t(1)).prompt(t(2)).answer(t(3));
		await views();
		database.sqlite.exec(`DELETE FROM ${layout.messages} WHERE time_created >= ${minutes(t(2))}`);
		session.prompt(t(4));
		expect((await views()).state(t(4))).toBe('working');
	});
});

test('in 1.x a command awaits permission until its row shows that it has started', async () => {
	const {session, t, expectState} = await follow(version1);
	const command = session.reply(t(1)).call(t(1), 'bash');
	await expectState(t(2), 'waiting (permission?)');
	command.start(t(3));
	await expectState(t(3), 'working');
});

test('in 1.x the table of changes tells a later reader for how long a command awaited it', async () => {
	const {database, session, t} = await follow(version1);
	const command = session.reply(t(1)).call(t(1), 'bash');
	command.start(t(3));
	command.end(t(5));
	const waited = async () => minutesBy('agent', await load(database.file), t(5)).s1.waiting;
	expect(await waited()).toBeUndefined();

	database.sqlite.exec('CREATE TABLE event (aggregate_id, type, data)');
	const change = (minute, state) =>
		JSON.stringify({part: {callID: 'call0', tool: 'bash', state}, time: minutes(minute)});
	const changes = [
		change(t(1), {status: 'running'}),
		change(t(3), {status: 'running', metadata: {output: ''}}),
		change(t(4), {status: 'running', metadata: {output: marker}}),
		'{"running" is cut short',
	];
	const insert = database.sqlite.prepare(
		"INSERT INTO event VALUES ('s1', 'message.part.updated.1', ?)",
	);
	for (const data of changes) insert.run([data]);
	expect(await waited()).toBe(2);
});

test.each([
	['at its prompt', {interrupted: true}, 4],
	['while it runs', {interrupted: true, output: marker}, undefined],
])(
	'in 1.x a command that is cut off %s keeps its wait, if it had one',
	async (_, metadata, waiting) => {
		const {database, session, t} = await follow(version1);
		const reply = session.reply(t(1));
		reply.call(t(1), 'bash').end(t(5), {error: 'Tool execution aborted', metadata});
		reply.end(t(5), {error: 'aborted'});
		expect(minutesBy('agent', await load(database.file), t(6)).s1.waiting).toBe(waiting);
	},
);

test('in 1.x a prompt that is typed during a reply counts once', async () => {
	const {session, t, expectState} = await follow(version1);
	const reply = session.reply(t(1));
	session.prompt(t(2));
	await expectState(t(2), 'working');
	reply.end(t(3));
	await expectState(t(3), 'working');
	session.reply(t(3.01)).end(t(4));
	await expectState(t(4), 'your_turn');
});

test('in 1.x a prompt counts when its text follows its row', async () => {
	const {session, t, expectState} = await follow(version1);
	const [message, text] = version1.promptRows({id: 'msg_9', at: minutes(t(2)), text: marker});
	session.answer(t(1)).write([message]);
	await expectState(t(2), 'your_turn');
	session.write([text]);
	await expectState(t(2), 'working');
});

test('in 2.x a retry that succeeds is never a wait', async () => {
	const {session, t, expectState} = await follow(version2);
	const reply = session.reply(t(1)).retry(t(2), 500);
	await expectState(t(2.5), 'working');
	reply.endTurn(t(3));
	await expectState(t(3), 'your_turn');
});

test('an upgrade from 1.x to 2.x counts nothing twice', async () => {
	const {database, session, t, views, expectState} = await follow(version1);
	session.answer(t(1));
	await views();
	const newer = new OpenCodeDatabase(database.file, version2);
	await views();
	newer.session(t(0)).prompt(t(0)).answer(t(1)).prompt(t(2));
	await expectState(t(2), 'working');
});
