import fc from 'fast-check';
import {expect, test} from 'vitest';
import {laneGlyphs} from '../../source/ui/panes/lane-cells.ts';
import {paneScale} from '../../source/ui/panes/timeline.tsx';
import {cellOf} from '../../source/ui/time-scale.ts';
import {turningPoints} from '../export/agreement.ts';
import {crewEventsLog, dinostackLog, seeded} from '../support/arbitraries.ts';
import {load} from '../support/crew.ts';
import {screenOf} from '../support/frames.ts';
import {scratch} from '../support/scratch.ts';
import {loadStory, stories} from '../support/session-stories.ts';

const fromLog = (log) => () =>
	load(
		scratch().write(
			'log.jsonl',
			log.map(([, row]) => row),
		),
	);
const crews = {
	sessions: stories.map((story) => () => loadStory(story)),
	DinoStack: dinostackLog.map(fromLog),
	'crew events': crewEventsLog.map(fromLog),
};

const busy = (states) => Object.fromEntries(states.filter(([, state]) => state !== 'idle'));
const statesOf = ({agents}) => busy(agents.map(({id, state}) => [id, state]));

const stateOfGlyph = new Map(Object.entries(laneGlyphs).map(([state, {text}]) => [text, state]));

/** The cells of each lane, by agent. */
function lanesOn(screen) {
	const model = screen.model();
	const {scale} = paneScale(model);
	const {rows} = model.table('timeline');
	const lines = screen.lines();
	const first = lines.findIndex((line) => line.includes('6 Timeline')) + 1;
	const cellsOf = (line) => line.slice(-scale.width - 3, -2);
	return {model, scale, lanes: rows.map(({key}, index) => [key, cellsOf(lines[first + index])])};
}

test.each(Object.keys(crews))('in %s, a lane meets the playhead in its agent’s state', (name) =>
	fc.assert(
		fc.asyncProperty(
			crews[name],
			fc.array(fc.nat(), {minLength: 4, maxLength: 4}),
			fc.constantFrom('live', 'replay'),
			fc.option(fc.nat(), {freq: 2}),
			async (open, choices, mode, sprintChoice) => {
				const inputs = await open();
				const times = turningPoints(inputs, inputs.crew.newestRow ?? 0);
				const all = inputs.crew.sprints().map(({id}) => id);
				const sprints =
					sprintChoice === null || !all.length ? undefined : [all[sprintChoice % all.length]];
				for (const playhead of [undefined, ...choices.map((n) => times[n % times.length])]) {
					const screen = screenOf(inputs, {mode, size: [100, 40], playhead, filter: {sprints}});
					const {model, scale, lanes} = lanesOn(screen.press('6', 'z'));
					const now = cellOf(scale, model.at);
					const drawn = lanes.map(([id, cells]) => [id, stateOfGlyph.get(cells[now]) ?? 'idle']);
					expect(busy(drawn)).toEqual(statesOf(model.snapshot));
					for (const [, cells] of lanes) expect(cells[now + 1]).toBe(model.isLive ? ' ' : '┃');
				}
			},
		),
		seeded(15),
	),
);
