import path from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {ProcessMonitor} from '../../source/processes/monitor.ts';

const sessionIn = (root, id) => ({
	program: 'synthetic',
	id,
	file: `${root}/${id}.jsonl`,
	lastSign: 0,
});
const [a, b, c] = [sessionIn('/one', 'a'), sessionIn('/one', 'b'), sessionIn('/two', 'c')];

/** A monitor of a synthetic program whose sessions are all idle, after its first look. */
async function following(sessions) {
	const observers = [];
	const sightings = [];
	const createObserver = (root, _, wake) => {
		const look = vi.fn(async () => ({
			reportOn: () => ({status: 'idle'}),
			health: [{kind: 'locks', path: root, state: 'ok'}],
		}));
		observers.push({folder: root, look, close: vi.fn(), wake});
		return observers.at(-1);
	};
	const monitor = new ProcessMonitor({
		programs: [{name: 'synthetic', program: {rootOf: path.dirname}, createObserver}],
		rootsOf: () => [],
		onSighting: ({session}) => sightings.push(session.id),
	});
	vi.useFakeTimers();
	onTestFinished(() => {
		monitor.stop();
		vi.useRealTimers();
	});
	monitor.track(sessions);
	monitor.follow(() => {});
	await settle();
	return {monitor, observers, sightings};
}

const settle = () => vi.advanceTimersByTimeAsync(2000);

test('a session that is no longer tracked is forgotten', async () => {
	const {monitor, observers, sightings} = await following([a, b]);
	expect(monitor.openFiles).toEqual([a.file, b.file]);
	monitor.track([b]);
	monitor.sweep();
	await settle();
	expect(monitor.openFiles).toEqual([b.file]);
	expect(observers[0].look).toHaveBeenLastCalledWith([b], expect.any(Number));
	expect(sightings).toEqual(['a', 'b', 'b']);
});

test('a root with no session left is no longer watched', async () => {
	const {monitor, observers} = await following([a, c]);
	monitor.track([a]);
	expect(monitor.folders).toEqual(['/one']);
	expect(monitor.health).toMatchObject([{path: '/one'}]);
	expect(observers.map(({close}) => close.mock.calls.length)).toEqual([0, 1]);
	monitor.sweep();
	observers[1].wake();
	await settle();
	expect(observers.map(({look}) => look.mock.calls.length)).toEqual([2, 1]);
});

test('a root that is dropped during a look is closed after it, and reports nothing', async () => {
	const {monitor, observers, sightings} = await following([a]);
	const [{look, close}] = observers;
	let answer;
	look.mockReturnValueOnce(
		new Promise((resolve) => {
			answer = resolve;
		}),
	);
	monitor.sweep();
	await settle();
	monitor.track([]);
	close.mockClear();
	answer({reportOn: () => ({status: 'busy'}), health: []});
	await settle();
	expect(close).toHaveBeenCalledOnce();
	expect(sightings).toEqual(['a']);
});

test.each([
	['its root is still watched', b],
	['its root was dropped too', c],
])('a session that comes back unchanged is reported afresh where %s', async (_, other) => {
	const {monitor, sightings} = await following([a, other]);
	monitor.track([other]);
	monitor.track([a, other]);
	await settle();
	expect(sightings.filter((id) => id === 'a')).toHaveLength(2);
});
