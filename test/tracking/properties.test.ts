import fc from 'fast-check';
import {expect, test} from 'vitest';
import {seeded} from '../support/arbitraries.ts';
import {eventsIn, jsonAt} from '../support/crew.ts';
import {minutes} from '../support/rows.js';
import {begin, loadStory, stories} from '../support/session-stories.ts';
import {stepThrough} from '../support/stepping.ts';

/** Less what names the scratch folder or counts the rows to come. */
function seen(inputs, minute) {
	const json = {...jsonAt(inputs, minutes(minute)), sources: undefined};
	return JSON.parse(JSON.stringify(json, (key, value) => (key === 'origin' ? undefined : value)));
}

test('logs cut at a time give the same tokens, work and nudges as the whole logs then', () =>
	fc.assert(
		fc.asyncProperty(stories, fc.nat(), async (given, choice) => {
			// A transcript may show in hindsight when a run that DinoStack logs was over.
			const story = given.map(({time, lines}) => ({
				time,
				lines: lines.filter(([file]) => file.startsWith('home')),
			}));
			const kept = 2 + (choice % (story.length - 2));
			const [whole, cut] = [await loadStory(story), await loadStory(story.slice(0, kept))];
			// With no row at all, a source has not yet said what it records.
			fc.pre(cut.crew.projects.length === whole.crew.projects.length);
			for (const time of [story[kept - 1].time, story[kept].time - 0.01]) {
				expect(eventsIn(seen(cut, time))).toEqual(eventsIn(seen(whole, time)));
			}
		}),
		seeded(60),
	));

test('logs that are followed as they grow end up as if read whole', () =>
	fc.assert(
		fc.asyncProperty(stories, async (story) => {
			const {add, paths} = begin();
			const {inputs, look} = await stepThrough(paths);
			for (const move of story) {
				add([move]);
				await look();
			}
			inputs.files.close();
			const whole = await loadStory(story);
			for (const later of [0, 20, 1439, 1441]) {
				const time = story.at(-1).time + later;
				expect(seen(inputs, time)).toEqual(seen(whole, time));
			}
		}),
		seeded(20),
	));
