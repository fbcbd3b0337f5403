import {describe, expect, test} from 'vitest';
import {load, snapshotAt} from '../support/crew.ts';
import * as codex from '../support/rollouts.js';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {readTranscripts, viewsOf} from '../support/sessions.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

const s = transcript();

function trailAt(inputs, minute) {
	return snapshotAt(inputs, minutes(minute))
		.query.all('calls')
		.map(({kind, start, end, outcome, note}) => [
			kind,
			end === undefined ? 'pending' : `${outcome} after ${(end - start) / 60_000}`,
			note.description ?? note.path,
		]);
}

describe('the tool trail', () => {
	const lines = [
		s.prompt(0),
		s.call(1, 'a', 'Bash', {command: 'npm test', description: 'Run the\ntests'}),
		s.failure(3, 'a'),
		s.call(4, 'b', 'Read', {file_path: '/projects/shop/cart.ts'}),
		s.result(4.5, 'b'),
		s.call(5, 'c', 'mcp__tracker__create', {description: 'The body of a ticket'}),
		s.interrupt(6),
	];

	test('each call has its tool, length, outcome, and description or path', async () => {
		expect(trailAt((await readTranscripts(lines)).inputs, 10)).toEqual([
			['Bash', 'failed after 2', 'Run the'],
			['Read', 'returned after 0.5', '/projects/shop/cart.ts'],
			['mcp__tracker__create', 'abandoned after 1', undefined],
		]);
	});

	test('a replay does not know how a call will end', async () => {
		expect(trailAt((await readTranscripts(lines)).inputs, 2)).toEqual([
			['Bash', 'pending', 'Run the'],
		]);
	});
});

describe('edit_collision', () => {
	const t = transcript('s2');
	const edit = (who, minute, file = '/projects/shop/cart.ts', end = who.result) => [
		who.call(minute, `e${minute}`, 'Edit', {file_path: file}),
		end(minute, `e${minute}`),
	];
	const both = [s.prompt(0), t.prompt(0), ...edit(s, 1)];
	const collisions = ({json}) => json(14).findings.by_kind.edit_collision ?? 0;

	test('two sessions that take turns at one file raise one finding, which names the file', async () => {
		const views = await readTranscripts([...both, ...edit(t, 3), ...edit(s, 4), ...edit(t, 5)]);
		const [finding, ...others] = snapshotAt(views.inputs, minutes(6)).findings.open;
		expect(others).toEqual([]);
		expect(finding).toMatchObject({kind: 'edit_collision', agent: 's2', peer: 's1'});
		expect(views.json(6).findings.open[0].evidence).toBe(
			'changed cart.ts 2m after another session at work did: main:s1',
		);
	});

	test.each([
		['another file', edit(t, 3, '/projects/shop/tax.ts')],
		['an edit over 10 minutes later', edit(t, 12)],
		['an edit that failed', edit(t, 3, undefined, t.failure)],
		['an edit after the first session has finished', [s.answer(2), ...edit(t, 3)]],
		['its own sub-agent', [s.spawn(2, 'c1'), ...edit(transcript('s1', {agentId: 'a1'}), 3)]],
	])('%s is no collision', async (_, lines) => {
		expect(collisions(await readTranscripts([...both, ...lines]))).toBe(0);
	});

	const crowd = (count) => Array.from({length: count}, (_, index) => transcript(`c${index}`));

	test('in a crowd, each session collides with the eight before it', async () => {
		const lines = crowd(30).flatMap((who, index) => [who.prompt(0), ...edit(who, 1 + index / 10)]);
		expect(collisions(await readTranscripts(lines))).toBe(28 + 22 * 8);
	});

	test('a crowd that has finished does not hide a session that is still at work', async () => {
		const lines = crowd(20).flatMap((who, index) => {
			const minute = 2 + index / 10;
			return [who.prompt(minute), ...edit(who, minute), who.answer(minute)];
		});
		expect(collisions(await readTranscripts([...both, ...lines]))).toBe(20);
	});

	test('a Codex patch with a relative path collides with Claude Code’s edit', async () => {
		const place = scratch();
		writeTranscripts(place, [s.prompt(0), ...edit(s, 1)]);
		const input = '*** Begin Patch\n*** Update File: cart.ts\n@@\n-a\n+b\n*** End Patch';
		place.write(codex.rolloutPath('x1'), [
			codex.header(0, 'x1'),
			...codex.prompt(0),
			codex.item(3, 'custom_tool_call', {call_id: 'p', name: 'apply_patch', input}),
			codex.item(3, 'custom_tool_call_output', {call_id: 'p', output: 'Success.'}),
		]);
		expect(collisions(viewsOf(await load(place.at('home'))))).toBe(1);
	});
});
