import fs from 'node:fs';
import {gzipSync} from 'node:zlib';
import {expect, test} from 'vitest';
import {LogLag} from '../../source/programs/qwen-code/process/log-lag.ts';
import {chatPath, subagentPath, transcript} from '../support/qwen-transcripts.js';
import {ago, machine} from '../support/running.ts';
import {hasTmux, startTicksOf} from '../support/stand-ins.js';

/** Above the highest pid that Linux or macOS gives out. */
const dead = {pid: 5_000_000};

const finished = (s) => [s.prompt(ago(5)), ...s.reply(ago(4))];
const calling = (s) => [s.prompt(ago(5)), ...s.call(ago(4), ['c', 'run_shell_command'])];

function session({place, cwd}, id, story, folder = cwd) {
	return place.write(chatPath(id, folder), story(transcript(id, {cwd: folder})));
}

function register({place}, {pid}, sessionId, fields = {}) {
	const ticks = pid === dead.pid ? undefined : startTicksOf(pid);
	const entry = {pid, sessionId, procStart: ticks && `boot:${ticks}`, qwenVersion: '0.24.4'};
	place.write(`home/.qwen/sessions/${pid}.json`, JSON.stringify({...entry, ...fields}));
}

test('a session is open only while the registry names its own living process', async () => {
	const m = machine();
	for (const id of ['open', 'killed', 'cleared', 'contained']) session(m, id, finished);
	register(m, m.start('qwen'), 'open');
	register(m, dead, 'killed');
	register(m, {pid: 1}, 'contained', {pidNs: 7});
	m.place.write('home/.qwen/sessions/2.json', '{"pid":');
	await m.shows({open: 'your_turn', killed: 'idle', cleared: 'idle', contained: 'your_turn'});
});

test.runIf(process.platform === 'linux')('a pid that was given out again is not its', async () => {
	const m = machine();
	session(m, 's1', finished);
	register(m, m.start('other'), 's1', {procStart: 'boot:1'});
	await m.shows({s1: 'idle'});
});

test.runIf(hasTmux).each([
	['a mark of work', '◐︎ Qwen - shop', {}, 'working'],
	['a mark of a prompt', '✳︎ Qwen - shop', {}, 'waiting permission'],
	['no mark', 'Qwen - shop', {}, 'your_turn'],
	["a title that is not the program's", 'laptop', {}, 'working'],
	['no mark in an older version', 'Qwen - shop', {qwenVersion: '0.9.1'}, 'working'],
	['no mark where marks are turned off', 'Qwen - shop', {hidesMarks: true}, 'working'],
])('in a call, with %s', async (_, title, {hidesMarks, ...fields}, state) => {
	const m = machine();
	if (hidesMarks) m.place.write('shop/.qwen/settings.json', '{"ui": {"showStatusInTitle": false}}');
	const pane = m.startInPane('qwen', {title});
	session(m, 's1', calling);
	register(m, pane, 's1', fields);
	await m.shows({s1: `${state} ${pane.id}`});
});

test.each([
	['until its line has been read', 9900, 10_600],
	['for a moment, if no line comes', 0, 11_600],
])('a title that leaves busy is held back %s', (_, lastSign, now) => {
	const lag = new LogLag();
	lag.statusOf({id: 's1', lastSign: 0}, 'busy', 10_000);
	expect(lag.statusOf({id: 's1', lastSign: 0}, 'idle', 10_300)).toBe('busy');
	expect(lag.statusOf({id: 's1', lastSign}, 'idle', now)).toBe('idle');
});

test('sessions are found by project, with --all, and by their file, folder or variable', async () => {
	const m = machine();
	session(m, 'here', finished);
	const log = session(m, 'there', finished, m.folderOf('shop-admin'));
	const folder = m.folderOf('shop-admin');
	const child = transcript('there', {cwd: folder, agentId: 'scout'});
	const childLog = m.place.write(subagentPath('scout', 'there', folder), finished(child));
	const ids = async (args, options) => Object.keys(await m.states(args, options)).sort();
	expect(await ids()).toEqual(['here']);
	expect(await ids([log])).toEqual(['scout', 'there']);
	expect(await ids([m.place.at('home/.qwen')])).toEqual(['here', 'scout', 'there']);
	for (const file of [log, childLog]) {
		fs.writeFileSync(`${file}.gz`, gzipSync(fs.readFileSync(file)));
		fs.rmSync(file);
	}
	expect(await ids(['--all'])).toEqual(['here', 'scout', 'there']);
	fs.renameSync(m.place.at('home/.qwen'), m.place.at('elsewhere'));
	for (const variable of ['QWEN_HOME', 'QWEN_RUNTIME_DIR']) {
		expect(await ids([], {env: {[variable]: m.place.at('elsewhere')}})).toEqual(['here']);
	}
});

test.runIf(hasTmux)(
	'/clear closes a session, although it makes the title busy for a moment',
	async () => {
		const m = machine();
		const pane = m.startInPane('qwen', {title: '◐︎ Qwen - shop'});
		session(m, 'old', (s) => [s.prompt(ago(0.2)), ...s.reply(ago(0.1))]);
		register(m, pane, 'old');
		await m.shows({old: `working ${pane.id}`});
		register(m, pane, 'new');
		expect((await m.states()).old).toBe('idle');
	},
);
