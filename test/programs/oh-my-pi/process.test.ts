import {expect, test} from 'vitest';
import {ApprovalObserver} from '../../../source/programs/oh-my-pi/observer.ts';
import {processTraits} from '../../../source/programs/oh-my-pi/process.ts';

const folder = '/projects/shop';

test.each([
	['π > shop', 'idle', ''],
	['π ⠦ Tidy the shop', 'busy', 'Tidy the shop'],
	['π : Shelves', 'busy', 'Shelves'],
	['π ! Shelves', 'permission', 'Shelves'],
	['π: Shelves', 'alive', 'Shelves'],
	['a shell’s title', 'alive', undefined],
])('the title %s', (title, status, name) => {
	expect(processTraits.statusInTitle(title)).toBe(status);
	expect(processTraits.nameInTitle({folder, pane: {title}})).toBe(name);
});

const ago = (seconds) => Date.now() - seconds * 1000;

/** Returns a look at a session whose title asks for attention, given when each child process began. */
function atPrompt() {
	const omp = {pid: 10, parent: 1, name: 'omp', terminal: '/dev/pts/1', startedAt: ago(100)};
	let children = [];
	const observer = new ApprovalObserver({
		table: async () => ({
			all: () => [omp, ...children],
			commandLines: async () => new Map(),
			folders: async () => new Map([[omp.pid, folder]]),
		}),
		panes: async () => ({panes: [{id: '%1', terminal: omp.terminal, title: 'π ! shop'}]}),
		isAlive: () => true,
		changedAt: -Infinity,
	});
	return async (starts, lastSign, others = []) => {
		children = starts.map((startedAt) => ({pid: 11, parent: omp.pid, name: 'sh', startedAt}));
		const session = {id: 's1', folder, since: ago(90), lastSign, isAtWork: true};
		return (await observer.look([session, ...others], performance.now())).reportOn(session).status;
	};
}

test('a command that has begun shows that its prompt was answered, until the next call', async () => {
	const look = atPrompt();
	const call = ago(30);
	expect(await look([], call)).toBe('permission');
	expect(await look([ago(10)], call)).toBe('busy');
	expect(await look([], call)).toBe('busy');
	expect(await look([], ago(1))).toBe('permission');
});

test('an older child, a brief one or a sub-agent’s hides no prompt', async () => {
	expect(await atPrompt()([ago(60), ago(0)], ago(30))).toBe('permission');
	const subagent = {id: 'child', folder, hasParent: true, isAtWork: true};
	expect(await atPrompt()([ago(10)], ago(30), [subagent])).toBe('permission');
});
