import fc from 'fast-check';
import {expect, test} from 'vitest';
import {blockSize} from '../../source/store/column.ts';
import {EpisodeIndex} from '../../source/timeline/episode-index.ts';
import {PackedEpisodes} from '../../source/timeline/packed-episodes.ts';
import {seeded} from '../support/arbitraries.ts';

const origin = {file: {path: 'log'}, line: 1};
const steps = 5 * blockSize;

/** One change to a table at each tick, mostly to its newest rows. */
function write(table, held, at, [action, choice, length]) {
	const subject = {
		agent: `a${choice % 3}`,
		peer: choice % 5 ? undefined : 'a0',
		sprint: `s${Math.floor(at / 2500)}`,
	};
	if (action < 6 || held.length === 0) {
		const start = action === 0 ? at + length : at;
		const end = choice === 0 && at > 4000 ? undefined : start + length;
		held.push(table.add({subject, origin, start, end, tokens: [1, choice, 0, 0]}));
		return;
	}
	const [row] = held.splice(choice === 1 ? 0 : -1 - (choice % 8), 1);
	if (action === 6) held.push(table.revise(row, at, {subject}));
	else if (action === 7) held.push(table.setEnd(row, at, at + length, 'done'));
	else if (action === 8) table.setEnd(row, at, at, 'cut');
	else table.withdraw(row, at);
}

function expectAgreement(table, selection) {
	const {at, since, agents, sprints} = selection;
	const index = new EpisodeIndex(table.blocks());
	const started = Array.from({length: table.length}, (_, row) => table.read(row)).filter(
		({from, until, end, subject}) =>
			from <= at &&
			at < until &&
			end >= since &&
			(!agents || agents.has(subject.agent) || agents.has(subject.peer)) &&
			(!sprints || sprints.has(subject.sprint)),
	);
	const ended = started.filter(({end}) => end <= at);
	const ends = (episodes) => episodes.map(({end}) => end);
	const total = (items, of) => items.reduce((all, item) => all + of(item), 0);
	const tallies = index.tally(selection);

	expect([...index.started(selection)]).toEqual(started);
	expect(index.open(selection)).toEqual(started.filter(({end}) => end > at));
	expect(total(tallies, ({count}) => count)).toBe(ended.length);
	expect(total(tallies, ({tokens}) => tokens[1])).toBe(total(ended, ({tokens}) => tokens[1]));
	ended.sort((a, b) => b.end - a.end);
	expect(ends(index.lastEnded(selection, 5))).toEqual(ends(ended.slice(0, 5)));
}

test('the index agrees with a scan of every row, while the table grows over several blocks', () => {
	const maybeSet = (...names) =>
		fc.option(
			fc.subarray(names).map((some) => new Set(some)),
			{nil: undefined, freq: 2},
		);
	const selections = fc
		.record({
			at: fc.noBias(fc.nat(steps + 200)),
			window: fc.constantFrom(Infinity, 0, 50, 2000),
			agents: maybeSet('a0', 'a1'),
			sprints: maybeSet('s0', 's1', 's2'),
		})
		.map(({window, ...rest}) => ({...rest, since: rest.at - window}));
	const property = fc.property(
		fc.integer(),
		fc.array(selections, {minLength: 6}),
		(seed, views) => {
			const table = new PackedEpisodes();
			const held = [];
			const changes = fc.noBias(fc.tuple(fc.nat(9), fc.nat(500), fc.nat(60)));
			for (const [at, change] of fc.sample(changes, {seed, numRuns: steps}).entries()) {
				write(table, held, at, change);
				if (at % 1700 === 0) expectAgreement(table, {at, since: -Infinity});
			}
			expect(table.length).toBeGreaterThan(2 * blockSize);
			for (const view of views) expectAgreement(table, view);
		},
	);
	fc.assert(property, seeded(12));
});
