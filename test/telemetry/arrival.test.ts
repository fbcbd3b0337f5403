// Batches come late, twice and out of order.

import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {seeded} from '../support/arbitraries.ts';
import {eventsIn, figures, jsonAt, load} from '../support/crew.ts';
import {minutes} from '../support/rows.js';
import {scratch} from '../support/scratch.ts';
import {claudeTelemetry, codexTelemetry, requestsOf} from '../support/telemetry.js';

const gap = fc.constantFrom(3, 20, 1000);
const turn = fc.record({
	pause: gap,
	calls: fc.array(fc.record({asks: fc.boolean(), takes: gap}), {maxLength: 2}),
	ending: fc.constantFrom('finished', 'failed', 'interrupted'),
});

/** A session's records in time order. It may stop at any of them. */
function sessionOf(isCodex, id, turns, cut) {
	const s = (isCodex ? codexTelemetry : claudeTelemetry)(id, {trace: id});
	const records = [];
	let now = 0;
	const after = (seconds) => (now += seconds);
	for (const {pause, calls, ending} of turns) {
		records.push(s.prompt(after(pause)));
		for (const {asks, takes} of calls) {
			const call = `call-${now}`;
			const source = isCodex
				? asks
					? 'User'
					: 'Config'
				: {source: asks ? 'user_temporary' : 'config'};
			records.push(s.response(after(1)), isCodex ? s.sampled(now) : s.stop(now, 'tool_use'));
			records.push(s.decision(after(asks ? 40 : 0.01), call, source), s.result(after(takes), call));
		}
		after(1);
		if (ending === 'failed') records.push(isCodex ? s.request(now, 500) : s.error(now));
		else if (ending === 'finished') records.push(s.response(now));
		else if (!isCodex) records.push(s.response(now, {request_status: 'cancelled'}));
		records.push((isCodex && ending === 'interrupted' ? s.interrupt : s.end)(after(0.01)));
	}
	return records.slice(0, Math.max(1, records.length - cut));
}

const session = (id) =>
	fc
		.tuple(fc.boolean(), fc.array(turn, {minLength: 1, maxLength: 3}), fc.nat(5))
		.map(([isCodex, turns, cut]) => sessionOf(isCodex, id, turns, cut));
const fleets = fc.tuple(session('s1'), session('s2')).map((sessions) => sessions.flat());
const later = fc.constantFrom(0.1, 1, 20, 40, 100, 200);

const snapshotOf = async (files, minute) => ({
	...jsonAt(await load(files), minutes(minute)),
	sources: undefined,
});

test('any order, any repeats and any split into files give the same crew', async () => {
	const place = scratch();
	const arrivals = fleets.chain((records) => {
		const requests = requestsOf(records);
		const shuffled = (minLength) => fc.shuffledSubarray(requests, {minLength});
		return fc.tuple(fc.constant(requests), shuffled(requests.length), shuffled(0), fc.nat());
	});
	const property = fc.asyncProperty(
		arrivals,
		later,
		async ([requests, all, again, cut], minute) => {
			const sent = [...all, ...again];
			const parts = [sent.slice(0, cut % sent.length), sent.slice(cut % sent.length)];
			const files = parts.map((part, index) => place.write(`part-${index}`, part));
			const [shuffled, clean] = [
				await snapshotOf(files, minute),
				await snapshotOf(place.write('clean', requests), minute),
			];
			const byId = ({agents}) => agents.toSorted((a, b) => a.id.localeCompare(b.id));
			expect([figures(shuffled), byId(shuffled), shuffled.cost]).toEqual([
				figures(clean),
				byId(clean),
				clean.cost,
			]);
		},
	);
	await fc.assert(property, seeded(100));
});

test('later records change no token, work or nudge of an earlier time', async () => {
	const place = scratch();
	const property = fc.asyncProperty(fleets, fc.nat(), later, async (records, index, wait) => {
		const minute = records[index % records.length].second / 60 + wait;
		records.sort((a, b) => a.second - b.second);
		const past = records.filter(({second}) => second <= minute * 60);
		const viewOf = (part) => snapshotOf(place.write('log', requestsOf(part)), minute);
		expect(eventsIn(await viewOf(records))).toEqual(eventsIn(await viewOf(past)));
	});
	await fc.assert(property, seeded(100));
});

test('live, logs and spans that overtake each other give the right state untidied', async () => {
	// With this clock standing still, no session's turn to be tidied ever comes.
	vi.useFakeTimers({toFake: ['performance']});
	onTestFinished(() => vi.useRealTimers());
	const place = scratch();
	const picks = fc.infiniteStream(fc.boolean());
	const property = fc.asyncProperty(session('s1'), picks, async (records, takesSpan) => {
		// Another session's end, so that the file is known and spans are expected from the start.
		const opening = requestsOf([
			claudeTelemetry('other').end(-1),
			codexTelemetry('other-x').end(-1),
		]);
		const inputs = await load(place.write('live', opening), {live: true});
		const queues = [false, true].map((kind) => records.filter(({isSpan}) => isSpan === kind));
		while (queues.flat().length > 0) {
			const index = Number(takesSpan.next().value);
			place.append('live', requestsOf([queues[index].shift() ?? queues[1 - index].shift()]));
			await inputs.refresh(undefined, false);
		}
		inputs.files.close();
		const at = minutes(records.at(-1).second / 60 + 1);
		const present = (each) =>
			jsonAt(each, at).agents.map(({state, reason, tokens}) => [state, reason, tokens]);
		expect(present(inputs)).toEqual(
			present(await load(place.write('clean', [...opening, ...requestsOf(records)]))),
		);
	});
	await fc.assert(property, seeded(150));
});

test.each([
	['interrupted', 'failed', [2, 5, 0, 1, 3, 4], 'waiting'],
	['failed', 'interrupted', [0, 1, 2, 5, 3, 4], 'your_turn'],
])(
	'a turn that is %s does not pass that on to the next (%s), whose end came early',
	async (first, second, order, state) => {
		const turns = [first, second].map((ending) => ({pause: 3, calls: [], ending}));
		const records = sessionOf(false, 's1', turns, 0);
		const place = scratch();
		const opening = requestsOf([claudeTelemetry('other').end(-1)]);
		const inputs = await load(place.write('live', opening), {live: true});
		for (const index of order) {
			place.append('live', requestsOf([records[index]]));
			await inputs.refresh(undefined, false);
		}
		inputs.files.close();
		expect(figures(jsonAt(inputs, minutes(1))).states).toEqual({s1: state});
	},
);
