import fs from 'node:fs';
import {expect, test} from 'vitest';
import {files} from '../../scripts/demo/story.js';
import {output} from '../support/command.ts';
import {fixture, scratch} from '../support/scratch.ts';
import {openTerminal} from '../support/terminal.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

const demo = fixture('demo');
const json = (...args) => JSON.parse(output([...args, '--json']));

test('the transcripts are what the story writes, and have no bad row', () => {
	const names = fs.readdirSync(demo, {recursive: true}).filter((name) => name.endsWith('.jsonl'));
	const stored = names.map((name) => [name, fs.readFileSync(`${demo}/${name}`, 'utf8')]);
	expect(Object.fromEntries(stored)).toEqual(files);
	expect(json('check', demo).ok).toBe(true);
});

test.each([
	[120, 40],
	[80, 24],
	[60, 25],
])('its busiest moment at %i×%i', async (width, height) => {
	const terminal = openTerminal(['replay', demo, '--at', '14:05'], {size: [width, height]});
	await terminal.shows(/NEEDS YOU[\s\S]*q quit$/);
	await expect(`${terminal.screen()}\n`).toMatchFileSnapshot(`screens/demo-${width}x${height}.txt`);
});

test('it plays by itself, and says how to go on', async () => {
	const terminal = openTerminal(['demo']);
	await terminal.shows(/▶ 60×.*synthetic[\s\S]*Stalls 1/);
	terminal.type('q');
	expect((await terminal.exited()).exitCode).toBe(0);
	expect(terminal.screen()).toMatch(/npm install --global/);
});

test('with no terminal it prints its busiest moment', () => {
	expect(output(['demo'])).toBe(output(['snapshot', demo, '--at', '14:05']));
});

test('every kind of incident happens, and every model has a price', () => {
	const {incidents} = json('incidents', demo);
	expect(
		incidents.map(({type, kind, reason}) => `${type} ${reason ?? kind}`),
	).toMatchInlineSnapshot(`
		[
		  "hold null",
		  "stall null",
		  "wait permission",
		  "wait question",
		  "finding edit_collision",
		  "finding usage_limit",
		]
	`);
	expect(incidents.find(({type}) => type === 'stall').outcome).toBe('resumed');
	expect(json('demo').cost).toMatchObject({unpriced_models: []});
});

test('an age counts back from its last line', () => {
	const end = Date.parse(json('incidents', demo).at);
	expect(Date.parse(json('demo', '--at', '20m ago').at)).toBe(end - 20 * 60_000);
});

test('the example in its help keeps one session and its sub-agent', () => {
	const {agents} = json('demo', '--agent', 'api');
	expect(agents.map(({name}) => name)).toContain('API paging');
});

test('each program’s transcripts are labelled synthetic, and an ordinary one is not', () => {
	expect(json('snapshot', `${demo}/claude-code`).synthetic).toBe(true);
	expect(json('snapshot', `${demo}/codex`).synthetic).toBe(true);
	const ordinary = writeTranscripts(scratch(), [transcript().prompt(0)]);
	expect(json('snapshot', ordinary).synthetic).toBe(false);
});
