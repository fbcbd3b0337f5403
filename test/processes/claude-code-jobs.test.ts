// Claude Code's sessions in the background.
import {describe, expect, test} from 'vitest';
import {ago, calling, finished, machine} from '../support/running.ts';
import {hasTmux} from '../support/stand-ins.js';

const [jobA, jobB] = ['aaaa1111', 'bbbb2222'];
const sessionOf = (job) => `${job}-0000-4000-8000-000000000000`;

function startJob(m, job, status, title) {
	if (title)
		m.claude(sessionOf(job), (s) => [
			{type: 'ai-title', sessionId: sessionOf(job), aiTitle: title},
			...calling(s),
		]);
	return m.pidFile(m.start('claude'), sessionOf(job), status, {kind: 'bg', jobId: job});
}

/** Returns the lines that the second half will copy. */
function handOver(m, terminal, status) {
	let lines;
	m.claude('old', (s) => {
		lines = finished(s);
		const moved = s.line(ago(0), 'continued-in', {continuedInSessionId: sessionOf(jobA)});
		return [...lines, {type: 'cost-state', sessionId: 'old'}, moved];
	});
	m.pidFile(terminal, 'old', status, {kind: 'interactive', parkedJobId: jobA});
	return lines.map((line) => ({...line, sessionId: sessionOf(jobA)}));
}

test('with no terminal to show it, a job is offered to attach to', async () => {
	const m = machine();
	startJob(m, jobA, 'waiting', 'Tidy');
	const {status, stderr} = await m.run(['jump']);
	expect(status).toBe(1);
	expect(stderr).toMatch(
		/runs in the background.*\nTo open it: cd .* && claude attach aaaa1111\n$/,
	);
});

test.each([
	['idle', 'idle'],
	['silent', undefined],
])('a turn that is handed over is not finished while its job starts %s', async (_, status) => {
	const m = machine();
	m.claude('old', (s) => [
		s.prompt(ago(1)),
		{type: 'cost-state', sessionId: 'old'},
		s.line(ago(0.1), 'continued-in', {continuedInSessionId: sessionOf(jobA)}),
	]);
	m.pidFile(m.start('claude'), 'old', 'busy', {kind: 'interactive', parkedJobId: jobA});
	const job = m.start('claude');
	const fields = {kind: 'bg', jobId: jobA, startedAt: Date.now() - 1000};
	m.pidFile(job, sessionOf(jobA), status, fields);
	expect(await m.states()).toEqual({old: 'working'});

	m.claude(sessionOf(jobA), (s) => [s.answer(ago(0))]);
	m.pidFile(job, sessionOf(jobA), 'idle', fields);
	await m.shows({old: 'your_turn'});
});

describe.runIf(hasTmux)('in tmux', () => {
	test('a session that is handed over stays one agent, in its terminal’s pane', async () => {
		const m = machine();
		const terminal = m.startInPane('claude');
		const copies = handOver(m, terminal, 'busy');
		await m.shows({old: `working ${terminal.id}`});
		startJob(m, jobA, 'idle');
		await m.shows({old: `your_turn ${terminal.id}`});
		m.claude(sessionOf(jobA), (s) => [...copies, s.prompt(ago(0)), s.call(ago(0), 'c', 'Bash')]);
		startJob(m, jobA, 'waiting');
		await m.shows({old: `waiting permission ${terminal.id}`});
		expect((await m.run(['jump', '--agent', sessionOf(jobA)])).status).toBe(0);
		expect(m.tmux.selected()).toBe(terminal.id);
	});

	test('a terminal shows the job that it attached to, until its title names another', async () => {
		const m = machine();
		startJob(m, jobA, 'waiting', 'Tidy');
		startJob(m, jobB, 'busy', 'Count');
		const {id} = m.startInPane('claude', {args: ['attach', jobA]});
		await m.shows({[sessionOf(jobA)]: `waiting permission ${id}`, [sessionOf(jobB)]: 'working'});
		m.tmux('select-pane', '-t', id, '-T', '✳ Count');
		await m.shows({[sessionOf(jobA)]: 'waiting permission', [sessionOf(jobB)]: `working ${id}`});
	});
});
