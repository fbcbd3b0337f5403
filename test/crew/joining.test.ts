// Sessions are tracked alone and joined afterwards.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {distinctSessions, joinTimelines} from '../../source/crew/passes/join.ts';
import {Crew} from '../../source/crew/query/crew.ts';
import {Places} from '../../source/input/finding/places.ts';
import {Pricer} from '../../source/pricing/pricer.ts';
import {seeded} from '../support/arbitraries.ts';
import {jsonAt, load} from '../support/crew.ts';
import {minutes} from '../support/rows.js';
import {fixture, scratch} from '../support/scratch.ts';
import {begin, stories} from '../support/session-stories.ts';
import {stepThrough} from '../support/stepping.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

function join(sessions) {
	const places = new Places();
	const machine = {
		sessions: distinctSessions(sessions, () => undefined),
		harnesses: [],
		placeOf: (session) => places.of(session),
		sleeps: [],
	};
	const timelines = joinTimelines([machine], {}, new Pricer(undefined));
	return {crew: new Crew(timelines, [])};
}

/** Snapshots at a dozen times over the sessions' lives, and long after. */
function viewsOf(inputs, sessions) {
	const signs = sessions.flatMap(({agents}) => agents.flatMap(([, {signs}]) => signs));
	const step = Math.ceil(signs.length / 12);
	const times = signs.sort((a, b) => a - b).filter((_, index) => index % step === 0);
	return [...times, Date.now()].map((at) => ({
		...jsonAt(inputs, Math.min(at + 30_000, minutes(1e5))),
		sources: undefined,
	}));
}

function expectToSurviveJson({sessions}) {
	const copies = JSON.parse(JSON.stringify(sessions));
	expect(viewsOf(join(copies), sessions)).toEqual(viewsOf(join(sessions), sessions));
}

describe('a timeline that has been through JSON gives the same snapshots', () => {
	test.each(['demo', 'copilot-cli', 'gemini-cli', 'pi', 'opentelemetry'])('%s', async (name) => {
		const inputs = await load(fixture(name));
		expect(inputs.sessions).not.toEqual([]);
		expectToSurviveJson(inputs);
	});

	test('any story', () =>
		fc.assert(
			fc.asyncProperty(stories, async (story) => {
				const {add, paths} = begin();
				add(story);
				expectToSurviveJson(await load(paths));
			}),
			seeded(15),
		));
});

test('the order in which files are read changes no answer', async () => {
	const files = fs
		.readdirSync(fixture('demo'), {recursive: true})
		.filter((name) => name.endsWith('.jsonl'))
		.map((name) => path.join(fixture('demo'), name));
	const inOrder = await load(files);
	const expected = viewsOf(inOrder, inOrder.sessions);
	await fc.assert(
		fc.asyncProperty(fc.shuffledSubarray(files, {minLength: files.length}), async (shuffled) => {
			expect(viewsOf(await load(shuffled), inOrder.sessions)).toEqual(expected);
		}),
		seeded(4),
	);
});

test('a late line has only its own session tracked again', async () => {
	const [late, other] = [transcript('late'), transcript('other')];
	const place = scratch();
	const lines = [late.prompt(0), late.answer(5), other.prompt(0), other.answer(5)];
	const folder = writeTranscripts(place, lines);
	const {inputs, look} = await stepThrough(folder);
	const timelineOf = (wanted) => inputs.sessions.find(({id}) => id === wanted);
	const before = timelineOf('other');
	writeTranscripts(place, [late.text(2)]);
	await look();
	expect(timelineOf('other')).toBe(before);
	expect(jsonAt(inputs, minutes(3)).tokens.output).toBe(10);
	expect(jsonAt(inputs, minutes(3))).toEqual(jsonAt(await load(folder), minutes(3)));
});
