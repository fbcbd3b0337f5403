// Synthetic `ps` and `lsof` that answer as those of macOS do.
import fs from 'node:fs';
import {expect, onTestFinished, test, vi} from 'vitest';
import {FolderObserver} from '../../source/processes/by-folder/observer.ts';
import {ps} from '../../source/processes/ps.ts';
import {processTraits as gemini} from '../../source/programs/gemini-cli/process.ts';
import {processTraits as opencode} from '../../source/programs/opencode/process.ts';
import {processTraits as pi} from '../../source/programs/pi/process.ts';
import {scratch, useEnv} from '../support/scratch.ts';

/** What is reported of a session in /shop that has been silent for five minutes. */
async function look(traits, {name, args = name, lsof = "printf 'p812\\nn/shop\\n'"}) {
	const place = scratch();
	const write = (program, text) =>
		fs.chmodSync(place.write(`bin/${program}`, `#!/bin/sh\n${text}\n`), 0o755);
	write(
		'ps',
		`[ "$1" = -A ] && echo '812 790 S+ ttys004 Thu Mar 12 11:59:30 2020 ${name}' || echo '812 ${args}'`,
	);
	write('lsof', lsof);
	useEnv({PATH: `${place.at('bin')}:${process.env.PATH}`});
	const machine = {table: ps.readTable, panes: async () => ({panes: []}), isAlive: () => true};
	const lastSign = Date.now() - 300_000;
	const session = {id: 's1', folder: '/shop', since: lastSign, lastSign, isAtWork: true};
	const {reportOn, health} = await new FolderObserver(traits, machine).look([session], 0);
	return {status: reportOn(session)?.status, health};
}

test.each([
	['pi as a Node with a title', pi, {name: 'node', args: 'pi   '}, 'alive'],
	['pi by name', pi, {name: 'pi'}, 'alive'],
	['the standalone Gemini CLI', gemini, {name: 'gemini'}, 'alive'],
	[
		'Gemini CLI as a script',
		gemini,
		{name: 'node', args: 'node --no-warnings /opt/bin/gemini'},
		'alive',
	],
	['another Node', pi, {name: 'node', args: 'node server.js pi'}, 'gone'],
	[
		'OpenCode’s desktop app',
		opencode,
		{name: 'opencode-cli', lsof: "printf 'p812\\nn/\\n'"},
		'alive',
	],
	['a process whose folder lsof leaves out', pi, {name: 'pi', lsof: 'exit 1'}, undefined],
])('a session beside %s', async (_, traits, process, status) => {
	expect((await look(traits, process)).status).toBe(status);
});

test.each(['echo "lsof: no list" >&2; exit 1', 'exit 2', 'kill -9 $$'])(
	'an lsof that fails by `%s` has given no answer',
	async (lsof) => {
		expect((await look(pi, {name: 'pi', lsof})).health).toMatchObject([
			{state: 'failing', detail: 'lsof failed'},
		]);
	},
);

test('an lsof that takes seconds is waited for', async () => {
	expect((await look(pi, {name: 'pi', lsof: "sleep 2.2; printf 'p812\\nn/shop\\n'"})).status).toBe(
		'alive',
	);
});

test('an lsof that never answers closes no session, and is named', async () => {
	vi.useFakeTimers({toFake: ['setTimeout']});
	onTestFinished(() => void vi.useRealTimers());
	const started = scratch().at('started');
	const looking = look(pi, {name: 'pi', lsof: `touch ${started}; exec sleep 60`});
	while (!fs.existsSync(started)) await new Promise(setImmediate);
	vi.runAllTimers();
	expect(await looking).toEqual({
		status: undefined,
		health: [expect.objectContaining({state: 'failing', detail: 'lsof gave no answer in 6 s'})],
	});
});
