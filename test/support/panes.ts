// Claude Code sessions in a private tmux server, and a person attached to it.
import fs from 'node:fs';
import {expect} from 'vitest';
import {calling, finished} from './running.ts';
import {bin, root} from './scratch.ts';

/** A Claude Code session in a pane, named by its id. */
export function inPane(m, id, status, {folder, session, name = id, shows} = {}) {
	const pane = m.startInPane('claude', {folder, session});
	if (shows) print(m, pane, shows);
	m.claude(id, status === 'idle' ? finished : calling, {folder});
	m.pidFile(pane, id, status, {name, nameSource: 'user'});
	return pane;
}

export function outsideTmux(m, id, {name = id, age = 20_000, ...options} = {}) {
	m.claude(id, calling, options);
	const fields = {
		name,
		nameSource: 'user',
		root: options.root,
		statusUpdatedAt: Date.now() - age,
	};
	const child = m.start('claude');
	m.pidFile(child, id, 'waiting', fields);
	return child;
}

/** A client on the session `home`, with the manual's bindings. */
export async function attach(m) {
	const blockOf = (page) =>
		fs.readFileSync(`${root}/${page}`, 'utf8').split('```tmux\n')[1].split('```')[0];
	m.place.write('bin/crew-top', `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"\n`);
	fs.chmodSync(m.place.at('bin/crew-top'), 0o755);
	m.tmux('set-environment', '-g', 'PATH', `${m.place.at('bin')}:${process.env.PATH}`);
	m.tmux('source-file', m.place.write('tmux.conf', blockOf('docs/tmux.md') + blockOf('README.md')));
	const client = m.screen(['attach', '-t', 'home'], {program: 'tmux', size: [200, 40]});
	const pane = () => m.tmux('list-clients', '-F', '#{pane_id}');
	await expect.poll(pane).toBe(m.tmux.home);
	return Object.assign(client, {reaches: ({id}) => expect.poll(pane).toBe(id)});
}

/** Writes to the pane's terminal, as its program would. */
export function print(m, {id}, text) {
	fs.writeFileSync(m.tmux('display-message', '-p', '-t', id, '#{pane_tty}'), text);
}
