// A scratch machine with sessions that seem to be running now.
import fs from 'node:fs';
import {expect, onTestFinished} from 'vitest';
import {runAsync} from './command.ts';
import {MockDaemon} from './mock-daemon.js';
import {expectValidSnapshot} from './output-schemas.ts';
import * as codex from './rollouts.js';
import {minutes} from './rows.js';
import {scratch} from './scratch.ts';
import {standIn, startDetached, startTicksOf, startTmux} from './stand-ins.js';
import {openTerminal} from './terminal.ts';
import {marker, transcript, transcriptPath} from './transcripts.js';

/** The builders' minute for that many minutes ago. */
export const ago = (count) => (Date.now() - minutes(count)) / 60_000;

export const finished = (s) => [s.prompt(ago(5)), s.answer(ago(4))];
export const calling = (s) => [s.prompt(ago(1)), s.call(ago(0.5), `call-${Math.random()}`, 'Bash')];
export const codexFinished = (id) => [...codex.prompt(ago(5), id), ...codex.answer(ago(4))];
export const codexCalling = (id) => [
	...codex.prompt(ago(3), id),
	codex.call(ago(2), id, 'exec_command'),
];

export function machine() {
	const place = scratch();
	const folderOf = (name) => {
		fs.mkdirSync(place.at(`${name}/.git`), {recursive: true});
		return place.at(name);
	};
	const cwd = folderOf('shop');
	const commandOf = (name, {holds = [], args}) => [
		...[holds]
			.flat()
			.flatMap((id) => [
				'flock',
				'--no-fork',
				place.at(`home/codex/thread-writer-locks/${id}.lock`),
			]),
		...standIn(place.folder, name, args),
	];
	let server;
	const self = {
		place,
		cwd,
		folderOf,
		get tmux() {
			if (!server) {
				server = startTmux(place.env);
				onTestFinished(() => void server.stop());
			}
			return server;
		},
		/** `holds` is the id of a Codex session whose lock it takes. */
		start(name, folder = cwd, options = {}) {
			const child = startDetached(commandOf(name, options), folder);
			onTestFinished(() => void child.kill('SIGKILL'));
			return child;
		},
		startInPane(name, {folder = cwd, session, title, ...options} = {}) {
			const pane = self.tmux.open(commandOf(name, options), folder, session);
			if (title) self.tmux('select-pane', '-t', pane.id, '-T', title);
			return pane;
		},
		claude(id, story, {folder = cwd, agentId, root = 'home/claude', ...fields} = {}) {
			const file = transcriptPath(id, agentId, folder).replace('home/claude', root);
			return place.append(file, story(transcript(id, {cwd: folder, agentId, ...fields})));
		},
		pidFile({pid}, sessionId, status, {root = 'home/claude', ...fields} = {}) {
			const content = {pid, sessionId, status, statusUpdatedAt: Date.now(), ...fields};
			if (!('procStart' in content)) content.procStart = startTicksOf(pid);
			return place.write(`${root}/sessions/${pid}.json`, JSON.stringify(content));
		},
		codex(id, story, {folder = cwd, name, lock = true, parent, ...fields} = {}) {
			const header = parent
				? codex.childHeader(ago(6), id, parent, {cwd: folder})
				: codex.header(ago(6), id, {cwd: folder, ...fields});
			if (lock) place.write(`home/codex/thread-writer-locks/${id}.lock`, '');
			if (name) {
				const updated_at = new Date(minutes(ago(4))).toISOString();
				place.append('home/codex/session_index.jsonl', [{id, thread_name: name, updated_at}]);
			}
			return place.write(codex.rolloutPath(id), [header, ...story(id)]);
		},
		async daemon(threads = {}) {
			const daemon = await new MockDaemon().start(place.at('home/codex'), place.at('daemon.sock'));
			daemon.threads = new Map(Object.entries(threads));
			onTestFinished(() => daemon.stop());
			return daemon;
		},
		run: (args, options) => runAsync(args, {place, cwd, ...options}),
		async json(args = [], options = {}) {
			const {stdout, stderr} = await self.run(['snapshot', '--json', ...args], options);
			expect(stderr).toBe('');
			expect(stdout).not.toContain(marker);
			const json = JSON.parse(stdout);
			expectValidSnapshot(json);
			return json;
		},
		/** Each agent's state, with its reason and its pane where it has them. */
		async states(args, options) {
			const {agents} = await self.json(args, options);
			const describe = ({state, reason, pane}) => [state, reason, pane].filter(Boolean).join(' ');
			return Object.fromEntries(agents.map((agent) => [agent.id, describe(agent)]));
		},
		/** A loaded machine may miss a source's time limit, so it asks until the answer is right. */
		shows: (states, args) => expect.poll(() => self.states(args)).toEqual(states),
		screen: (args = [], options = {}) => openTerminal(args, {place, cwd, ...options}),
	};
	return self;
}
