// The history outlives the transcripts, so it holds less than any output may show.
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import {expect, onTestFinished, test} from 'vitest';
import schema from '../../schemas/history.schema.json';
import {run} from '../support/command.ts';
import {historyPath, keepForEver, keptPaths, unzip} from '../support/kept-files.ts';
import {plantEverySession, plantedSessions, remote} from '../support/planted-sessions.ts';
import {plant, trail} from '../support/private-text.ts';
import {calling, machine} from '../support/running.ts';
import {fixture, scratch} from '../support/scratch.ts';
import {marker, transcript, writeTranscripts} from '../support/transcripts.js';

const validate = new Ajv({allowUnionTypes: true}).compile(schema);
const titles = plantedSessions.flatMap((session) => session.titles);
/** A remote is kept in lower case. */
const privateText = new RegExp(`.{0,60}(${[marker, trail, ...titles].join('|')})`, 'gi');

/** Has the binary keep every session, checks what holds for any file, and returns the contents. */
function keep(place) {
	keepForEver(place);
	// Without a mask, a file has exactly the permissions that crew-top asks for.
	const mask = process.umask(0);
	onTestFinished(() => void process.umask(mask));
	expect(run(['stats', '--all', '--since', 'all'], {place}).status).toBe(0);
	const modeOf = (file) => (fs.statSync(file).mode & 0o777).toString(8);
	expect(modeOf(place.at(historyPath))).toBe('700');
	return keptPaths(place).map((file) => {
		const content = unzip(file);
		expect(JSON.stringify([path.basename(file), content]).match(privateText)).toBeNull();
		validate(content);
		expect([validate.errors, modeOf(file)]).toEqual([null, '600']);
		return content;
	});
}

test('no private text of any program reaches the history', () => {
	const files = keep(plantEverySession(scratch()));
	for (const {program, id} of plantedSessions) {
		const {session, timeline} = files.find((file) => file.timeline?.id === id) ?? {};
		expect(session).toMatchObject({program, id});
		// These were made from the marked lines.
		const {calls, work, usage, findings} = timeline.episodes;
		const tables = Object.entries({calls, work, usage, findings, edits: timeline.edits});
		const empty = tables.filter(([, table]) => !table?.start.length).map(([name]) => name);
		expect({id, empty}).toEqual({id, empty: []});
		expect(timeline.agents, id).toHaveLength(program === 'codex' ? 1 : 2);
	}
	expect(JSON.stringify(files)).toContain('Title of the session');
	expect(files.find(({session}) => session?.id === 'x1').timeline.remote).toBe(
		'example.com/ada/shop',
	);
});

test('a file at which agents collide is not named', () => {
	const place = scratch();
	const agents = [transcript('s1'), transcript('s1', {agentId: 'a1'}), transcript('s2')];
	const edits = (s, n) => [
		s.prompt(0),
		s.call(1, `c${n}`, 'Edit', {file_path: `/projects/shop/${trail}`}),
		s.result(1, `c${n}`),
	];
	writeTranscripts(place, agents.flatMap(edits));
	expect(keep(place).filter(({session}) => session)).toHaveLength(2);
	expect(run(['incidents', '--all', '--since', 'all'], {place}).stdout).toContain(trail);
});

/** Where the agent itself would have put each folder of fixtures. */
const homes = {
	'demo/claude-code': 'home/claude/projects/-synthetic-shop',
	'demo/codex': 'home/codex/sessions/2026/03/10',
	'copilot-cli': 'home/.copilot',
	pi: 'home/.pi/agent/sessions/--projects-shop--',
	'oh-my-pi': 'home/.omp/agent/sessions/-shop',
	'gemini-cli': 'home/.gemini/tmp/shop',
	'qwen-code': 'home/.qwen/projects/-projects-shop',
};

test('no private field of the fixtures reaches the history', () => {
	const place = scratch();
	for (const [folder, home] of Object.entries(homes)) {
		fs.cpSync(fixture(folder), place.at(home), {recursive: true});
		for (const name of fs.readdirSync(place.at(home), {recursive: true})) {
			if (!name.endsWith('.jsonl')) continue;
			const lines = fs.readFileSync(place.at(`${home}/${name}`), 'utf8').match(/.+/g);
			place.write(`${home}/${name}`, plant(lines.map((line) => JSON.parse(line))));
		}
	}
	const kept = keep(place).flatMap(({session, timeline}) =>
		timeline?.episodes.calls && timeline.episodes.usage ? `${session.program} ${session.id}` : [],
	);
	expect(kept.sort()).toEqual([
		...['a91c', 'c53d', 'd84f'].map((id) => `claude-code ${id}`),
		...['038e', 'e16a', 'f72b'].map((id) => `codex ${id}`),
		'copilot-cli synthetic-stocktake',
		'gemini-cli synthetic-gemini',
		'oh-my-pi synthetic-omp',
		'pi synthetic-pi',
		'qwen-code synthetic-qwen',
	]);
});

test('a process is kept without what it asks, and a repository without its credentials', () => {
	const m = machine();
	m.place.write('shop/.git/config', `[remote "origin"]\n\turl = ${remote}\n`);
	m.claude('s1', (s) => plant(calling(s)));
	const fields = plant({waitingFor: 'permission to run a command'});
	m.pidFile(m.start('claude'), 's1', 'waiting', fields);
	const files = keep(m.place);
	expect(files.flatMap(({stretches = []}) => stretches)).toMatchObject([
		{agent: 's1', report: {status: 'permission'}},
	]);
	expect(files.flatMap(({folders = []}) => folders)).toMatchObject([
		{folder: m.cwd, remote: 'example.com/ada/shop'},
	]);
});
