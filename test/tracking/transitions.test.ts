import {expect, test} from 'vitest';
import {Turn} from '../../source/tracking/machine/turn.ts';

/** `+` starts a new turn, `~` is progress in the same one, `.` ends it, and `-` changes nothing. */
const table = `
	            new         running        maybeOver      presumedOver  over        closed
	begin       +running    +running       +running       +running      +running    +running
	prompt      +running    -              +running       +running      +running    +running
	wake        +maybeOver  -              ~maybeOver     +maybeOver    +maybeOver  -
	output      +running    ~running       ~running       +running      +running    +running
	text        +maybeOver  ~maybeOver     ~maybeOver     +maybeOver    +maybeOver  +maybeOver
	moreOutput  +running    ~running       ~running       ~running      +running    +running
	moreText    -           ~maybeOver     ~maybeOver     ~maybeOver    -           -
	result      -           ~running       ~running       ~running      -           -
	progress    -           ~running       -              -             -           -
	retry       -           -              ~running       -             -           -
	finish      -           .over          .over          .over         -           -
	abort       .over       .over          .over          .over         .over       -
	silence     -           .presumedOver  .presumedOver  -             -           -
	close       .closed     .closed        .closed        .closed       .closed     -
`;

const [phases, ...rows] = table
	.trim()
	.split('\n')
	.map((row) => row.trim().split(/\s+/));

const waysTo = {
	new: [],
	running: ['prompt'],
	maybeOver: ['prompt', 'text'],
	presumedOver: ['prompt', 'text', 'silence'],
	over: ['prompt', 'finish'],
	closed: ['prompt', 'close'],
};

const signs = {start: '+', advance: '~', end: '.'};

test.each(rows)('%s', (trigger, ...expected) => {
	const row = {at: 0, file: {path: 'log'}, line: 1};
	const results = phases.map((phase) => {
		const turn = new Turn();
		for (const step of waysTo[phase]) turn.apply(row, step);
		expect(turn.phase).toBe(phase);
		const effect = turn.apply(row, trigger);
		return effect ? signs[effect] + turn.phase : turn.phase.replace(phase, '-');
	});
	expect(results).toEqual(expected);
});
