import fc from 'fast-check';
import {expect, test} from 'vitest';
import {listAlarms} from '../../source/crew/snapshot/needs-you.ts';
import {seeded} from '../support/arbitraries.ts';
import {load, snapshotAt} from '../support/crew.ts';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {begin, stories} from '../support/session-stories.ts';
import {transcript, writeTranscripts} from '../support/transcripts.js';

/** All that `status` and `jump` ask. An alarm's key is what a dismissal holds. */
function present(inputs, at) {
	const snapshot = snapshotAt(inputs, at);
	return {
		states: Object.fromEntries(snapshot.agents.map(({id, state}) => [id, state])),
		alarms: listAlarms(snapshot).map(({type, fact}) => `${type} ${fact.key}`),
		nudges: snapshot.nudges?.total,
	};
}

test('an outline gives the same states, alarms and nudges from the last line on', () =>
	fc.assert(
		fc.asyncProperty(stories, async (story) => {
			const {add, paths} = begin();
			add(story);
			const [whole, outline] = [await load(paths), await load(paths, {detail: 'outline'})];
			for (const later of [0, 0.5, 5, 20, 90, 1500]) {
				const at = minutes(story.at(-1).time + later);
				expect(present(outline, at)).toEqual(present(whole, at));
			}
		}),
		seeded(150),
	));

test('an outline of a long turn keeps its prompt, its first call and its last', async () => {
	const s = transcript();
	const steps = Array.from({length: 50}, (_, n) => [
		s.call(n, `t${n}`, 'Read'),
		s.result(n, `t${n}`),
	]);
	const folder = writeTranscripts(scratch(), [
		s.prompt(0),
		...steps.flat(),
		s.call(50, 'last', 'Edit'),
	]);
	const [{journal}] = (await load(folder, {detail: 'outline'})).files.sources;
	const actions = Array.from({length: journal.length}, (_, index) => journal.rowAt(index).action);
	expect(actions).toMatchObject([
		{type: 'prompt'},
		{type: 'call', tool: 'Read'},
		{type: 'result'},
		{type: 'call', tool: 'Edit'},
	]);
});
