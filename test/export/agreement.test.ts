import fs from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {crewEventsLog, dinostackLog, seeded} from '../support/arbitraries.ts';
import {figures, jsonAt, load, snapshotAt} from '../support/crew.ts';
import {everyFixture, exportText, library} from '../support/records.ts';
import {fixture, scratch} from '../support/scratch.ts';
import {loadStory, stories} from '../support/session-stories.ts';
import {everythingAt, turningPoints} from './agreement.ts';

const farFuture = Date.parse('2100-01-01T00:00:00Z');
/** Stalls and losses go on for a day after a log's last row. */
const settledAt = ({crew}) => crew.end(farFuture) + (crew.isRecord ? 0 : 2 * 86_400_000);
const rowsOf = (log) => log.map(([, row]) => row);

/** Positions among a crew's turning points and agents. */
const choices = fc.record({
	present: fc.option(fc.nat()),
	earlier: fc.array(fc.nat(), {minLength: 4, maxLength: 4}),
	since: fc.nat(),
	agent: fc.nat(),
	sprint: fc.nat(),
});

const pick = (items, position) => items[position % items.length];

async function exported(place, snapshot) {
	const copy = await load(place.write('out/record.json', exportText(snapshot)));
	expect(copy.reports).toMatchObject([{format: 'crew-record', skipped: 0}]);
	return copy;
}

async function expectAgreement(place, source, choice) {
	const points = turningPoints(source, settledAt(source));
	const present = choice.present === null ? points.at(-1) : pick(points, choice.present);
	const past = points.filter((time) => time <= present);
	const whole = snapshotAt(source, present);
	const agent = pick(whole.agents, choice.agent);
	const sprint = pick(whole.sprints() ?? [], choice.sprint);
	const views = [
		{},
		{since: pick(past, choice.since)},
		{agents: agent && [agent.id]},
		{sprints: sprint && [sprint.id]},
	];

	const copy = await exported(place, whole);
	expect(everythingAt(copy, present)).toEqual(everythingAt(source, present));
	for (const [index, view] of views.entries()) {
		const inWindow = past.filter((time) => time >= (view.since ?? time));
		const at = pick(inWindow, choice.earlier[index]);
		expect(everythingAt(copy, at, view)).toEqual(everythingAt(source, at, view));
	}

	// A narrowed export, read with no flags, gives the figures of the narrowed view.
	for (const view of views.slice(1)) {
		const narrowed = await exported(place, snapshotAt(source, present, view));
		const {states, ...expected} = figures(jsonAt(source, present, view));
		expect(figures(jsonAt(narrowed, present))).toMatchObject(expected);
		if (view.agents) expect(figures(jsonAt(narrowed, present)).states).toEqual(states);
	}
}

test.each([
	['crew events', crewEventsLog],
	['DinoStack', dinostackLog],
])('an export of random %s agrees with them at random times', async (_, log) => {
	const place = scratch();
	const property = fc.asyncProperty(log, choices, async (rows, choice) =>
		expectAgreement(place, await load(place.write('in/log.jsonl', rowsOf(rows))), choice),
	);
	await fc.assert(property, seeded(20));
});

test('an export of random transcripts, rollouts and their DinoStack log agrees with them', async () => {
	const place = scratch();
	const property = fc.asyncProperty(stories, choices, async (story, choice) =>
		expectAgreement(place, await loadStory(story), choice),
	);
	await fc.assert(property, seeded(20));
});

test('an export of a mix of sources with colliding ids agrees with them', async () => {
	const place = scratch();
	const record = place.write('c/record.json', fs.readFileSync(library));
	const property = fc.asyncProperty(crewEventsLog, dinostackLog, choices, async (a, b, choice) => {
		const files = [
			place.write('a/log.jsonl', rowsOf(a)),
			place.write('b/log.jsonl', rowsOf(b)),
			record,
		];
		await expectAgreement(place, await load(files), choice);
	});
	await fc.assert(property, seeded(10));
});

test('an export of an export agrees with it', async () => {
	const place = scratch();
	const property = fc.asyncProperty(crewEventsLog, choices, async (rows, choice) => {
		const log = await load(place.write('in/log.jsonl', rowsOf(rows)));
		const first = exportText(snapshotAt(log, settledAt(log)));
		await expectAgreement(place, await load(place.write('first/record.json', first)), choice);
	});
	await fc.assert(property, seeded(10));
});

test('two exports of one log, kept in one folder, give its figures', async () => {
	const place = scratch();
	const logs = fc.oneof(crewEventsLog, dinostackLog);
	const property = fc.asyncProperty(logs, fc.nat(), async (rows, position) => {
		const log = await load(place.write('in/log.jsonl', rowsOf(rows)));
		const points = turningPoints(log, settledAt(log));
		const [earlier, end] = [pick(points, position), points.at(-1)];
		const files = [earlier, end].map((at, index) =>
			place.write(`kept/${index}.json`, exportText(snapshotAt(log, at))),
		);
		expect(figures(jsonAt(await load(files), end))).toEqual(figures(jsonAt(log, end)));
	});
	await fc.assert(property, seeded(20));
});

test.each(everyFixture())('an export of %s agrees with it at random times', async (name) => {
	const place = scratch();
	const source = await load(fixture(name));
	expect(source.crew.projects).not.toEqual([]);
	const property = fc.asyncProperty(choices, (choice) => expectAgreement(place, source, choice));
	await fc.assert(property, {...seeded(5), endOnFailure: true});
});

test('an export of the demo, which has an edit collision, agrees with it', async () => {
	const place = scratch();
	const demo = await load(fixture('demo'));
	const property = fc.asyncProperty(choices, async (choice) =>
		expectAgreement(place, demo, choice),
	);
	await fc.assert(property, seeded(10));
});
