// The bytes that `crew-top stream` sends.

import {spawn} from 'node:child_process';
import fs from 'node:fs';
import Ajv from 'ajv/dist/2020.js';
import {describe, expect, onTestFinished, test} from 'vitest';
import schema from '../../schemas/stream.schema.json';
import {PartSender} from '../../source/hosts/sender.ts';
import {shellWord} from '../../source/text/shell.ts';
import {pair} from '../support/hosts.ts';
import {inPane} from '../support/panes.ts';
import {plantEverySession, plantedSessions} from '../support/planted-sessions.ts';
import {trail} from '../support/private-text.ts';
import {ago, calling, machine} from '../support/running.ts';
import {bin} from '../support/scratch.ts';
import {hasTmux} from '../support/stand-ins.js';
import {marker} from '../support/transcripts.js';

const validate = new Ajv({allowUnionTypes: true, strictTypes: false}).compile(schema);

function messagesIn(text) {
	const messages = text.split('\n').slice(0, -1).map(JSON.parse);
	for (const message of messages) expect(validate(message) || validate.errors).toBe(true);
	return messages;
}

/** A pair whose connection writes all that it receives to a file. */
function tapped() {
	const tap = [process.execPath, `${import.meta.dirname}/../support/tap.js`]
		.map(shellWord)
		.join(' ');
	const {near, far} = pair((command, {place}) => `${command} | ${tap} ${place.at('bytes')}`);
	return {near, far, crossed: () => fs.readFileSync(far.place.at('bytes'), 'utf8')};
}

function startStream({place}, ...requests) {
	const child = spawn(process.execPath, [bin, 'stream'], {cwd: place.folder, env: place.env});
	onTestFinished(() => void child.kill('SIGKILL'));
	let text = '';
	child.stdout.on('data', (chunk) => {
		text += chunk;
	});
	const ask = (request) => child.stdin.write(`${JSON.stringify(request)}\n`);
	for (const request of requests) ask(request);
	const messages = () => messagesIn(text);
	const answerTo = (id) => messages().find((message) => message.id === id);
	return {child, ask, messages, answerTo};
}

test('no private text of any program crosses, and every message fits the schema', async () => {
	const {near, far, crossed} = tapped();
	plantEverySession(far.place);
	await near.run(['stats', '--since', 'all']);
	expect(crossed().match(new RegExp(`.{0,60}(${marker}|${trail})`, 'gi'))).toBeNull();
	const sessions = messagesIn(crossed()).filter(({kind}) => kind === 'session');
	expect(sessions.map(({key}) => key).sort()).toEqual(plantedSessions.map(({id}) => id).sort());
	for (const {value} of sessions) expect(value.timeline.episodes.calls.start).not.toEqual([]);
});

test('the path of an edit crosses only where a finding may name it', async () => {
	const {near, far, crossed} = tapped();
	const edit = (s, name) => [
		s.call(ago(2), name, 'Edit', {file_path: `${far.cwd}/${name}`}),
		s.result(ago(2), name),
	];
	for (const id of ['s1', 's2'])
		far.claude(id, (s) => [
			s.prompt(ago(3)),
			...edit(s, 'both.ts'),
			...edit(s, `only-${id}.ts`),
			s.call(ago(0.1), 'c', 'Bash'),
		]);
	const {findings} = await near.json();
	expect(findings.open).toMatchObject([{evidence: expect.stringContaining('changed both.ts')}]);
	expect(crossed()).not.toContain('only-');
	fs.rmSync(far.place.at('bytes'));
	const settings = near.place.at('home/.config/crew-top/config.json');
	fs.writeFileSync(
		settings,
		JSON.stringify({...JSON.parse(fs.readFileSync(settings)), rules: {edit_collision: false}}),
	);
	await near.json();
	expect(crossed()).not.toContain('both.ts');
});

test('run by hand it follows the last day, ignores its own hosts, and ends with its input', async () => {
	const {near} = pair(() => 'touch asked');
	near.claude('s1', (s) => [
		...Array.from({length: 40}, (_, n) => s.text(ago(9 - n / 10))),
		...calling(s),
	]);
	const {child, messages} = startStream(near);
	await expect
		.poll(() => messages().map(({type}) => type))
		.toEqual(['hello', 'whole', 'whole', 'beat']);
	expect(messages()[0]).toMatchObject({protocol: 1});
	near.claude('s1', (s) => [s.answer(ago(0))]);
	await expect.poll(() => messages()[4]).toMatchObject({type: 'patch', key: 's1'});
	child.stdin.end();
	await expect.poll(() => child.exitCode).toBe(0);
	expect(fs.existsSync(near.place.at('asked'))).toBe(false);
});

test('it passes over what is no request', async () => {
	const {child, ask, answerTo} = startStream(machine(), {type: 'watch', id: 1, follow: false});
	child.stdin.write('\u0000{"type":\nnull\n');
	ask({type: 'peek', id: 2, pane: '%1 ; kill-server'});
	ask({type: 'ping', id: 3});
	await expect
		.poll(() => [1, 2, 3].map((id) => Boolean(answerTo(id))))
		.toEqual([true, false, true]);
});

test('a peek that comes during the first reading is answered after it', async () => {
	const requests = [
		{type: 'watch', id: 1, follow: false},
		{type: 'peek', id: 2, pane: '%1'},
	];
	const {answerTo} = startStream(machine(), ...requests);
	await expect.poll(() => answerTo(2)?.answer).toEqual({cause: 'it is no longer in that pane'});
});

describe.runIf(hasTmux)('in tmux', () => {
	test("a pane's text crosses only for a peek", async () => {
		const {near, far, crossed} = tapped();
		const {id} = inPane(far, 'asks', 'waiting', {shows: 'Run the migration?\n'});
		await near.run(['status']);
		expect(await near.states()).toEqual({asks: `waiting permission ${id}`});
		expect(crossed()).not.toContain('migration');
		expect(await near.run(['peek'])).toEqual({
			status: 0,
			stdout: `asks@gpu (claude), in pane gpu:${id}:\nRun the migration?\n`,
			stderr: '',
		});
		const withText = messagesIn(crossed()).filter((each) => /migration/.test(JSON.stringify(each)));
		expect(withText).toMatchObject([{answer: {lines: ['Run the migration?']}}]);
	});

	test("it shows no pane that is not an agent's", async () => {
		const far = machine();
		inPane(far, 'asks', 'waiting');
		const {ask, answerTo} = startStream(far, {type: 'watch', id: 1, follow: false});
		await expect.poll(() => answerTo(1)).toBeDefined();
		ask({type: 'peek', id: 2, pane: far.tmux.home});
		await expect.poll(() => answerTo(2)?.answer).toEqual({cause: 'it is no longer in that pane'});
	});

	test('an agent with no log is listed with its host', async () => {
		const {near, far} = pair();
		const {id, pid} = far.startInPane('aider');
		await near.shows({[`gpu:aider-${pid}`]: `unknown ${id}`});
	});
});

test('a request that comes late is served all the same', async () => {
	const {near, far} = pair((command) => `(sleep 2.5; cat) | ${command}`);
	far.claude('s1', calling);
	expect(await near.json(['--no-history'])).toMatchObject({agents: [{id: 's1'}], unread: []});
	expect(fs.existsSync(far.place.at('home/.local/state/crew-top/history'))).toBe(false);
});

test('a session that grows too large to send is unread, and its old copy goes', () => {
	const messages = [];
	const sender = new PartSender((line) => messages.push(JSON.parse(line)));
	for (const id of ['small', 'x'.repeat(17 * 2 ** 20)])
		sender.update(new Map([['s1', {kind: 'session', value: {id}}]]), {unread: []});
	expect(JSON.stringify(messages.slice(-3))).toMatch(/"s1".*more than 16 MB.*"gone","key":"s1"/);
});
