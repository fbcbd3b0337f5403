// Times each wait as it happens, and later looks for it in a replay and in `stats`.
import {sleepUntil} from '../waiting.js';
import {difference, isoTime, ownersOf} from './difference.js';

const toleranceInSeconds = 2;

/** Longer than the tolerance, so that a wait that was lost cannot pass. */
const shortestWait = 3000;

export class WaitLedger {
	#waits = [];

	/**
	 * Notes a moment that the live screen showed at `shownAt`. A wait that brings no alert is the one
	 * before, going on. A new one is left unanswered until it is long enough to measure.
	 */
	async note(label, session, wanted, {seenAt, shownAt}) {
		if (wanted.alert === null && wanted.state === 'waiting') return;
		this.end(session);
		if (wanted.state !== 'waiting') return;
		const from = wanted.fromCall ? session.world.model.calledAt : seenAt;
		const owners = ownersOf(session, wanted);
		this.#waits.push({label, session, owners, reason: wanted.reason, from, shownAt});
		await sleepUntil(from + shortestWait);
	}

	/** The session has moved on, so the last thing that the person did to it ended its wait. */
	end(session) {
		const wait = this.#waits.findLast((each) => each.session === session);
		if (wait) wait.to ??= session.actedAt;
	}

	/** Returns a result for each wait. One that was never answered is measured up to the quit. */
	async results(crewTop) {
		if (this.#waits.length === 0) return [await noWaitResult(crewTop)];
		const results = [];
		const countedBefore = new Map();
		for (const [index, wait] of this.#waits.entries()) {
			const {label, session, from, to = crewTop.quitAt} = wait;
			// `stats` gives only sums, so a wait is what its session gains until halfway to its next one.
			const next = this.#waits.slice(index + 1).find((each) => each.session === session);
			const until = next ? Math.round((to + next.from) / 2) : crewTop.quitAt;
			const [counted, problems] = await Promise.all([
				secondsWaited(crewTop, until, wait.owners),
				replayProblems(crewTop, wait),
			]);
			const seconds = counted - (countedBefore.get(session) ?? 0);
			countedBefore.set(session, counted);
			results.push(resultOf(label, seconds, (to - from) / 1000, problems));
		}
		return results;
	}
}

async function noWaitResult(crewTop) {
	const {total} = await crewTop.json('stats', '--at', isoTime(crewTop.quitAt));
	return resultOf('nobody waited', total.waiting_s, 0, []);
}

function resultOf(label, seconds, realSeconds, problems) {
	const error = seconds - realSeconds;
	if (Math.abs(error) > toleranceInSeconds) {
		problems.push(`stats has ${seconds.toFixed(1)} s of waiting, not ${realSeconds.toFixed(1)}`);
	}
	return {kind: 'wait', label, problems, error};
}

async function secondsWaited(crewTop, time, owners) {
	const {rows} = await crewTop.json('stats', '--by', 'agent', '--at', isoTime(time));
	return rows.filter(({key}) => owners.includes(key)).reduce((sum, row) => sum + row.waiting_s, 0);
}

async function replayProblems(crewTop, {owners, reason, shownAt}) {
	const {agents} = await crewTop.json('snapshot', '--at', isoTime(shownAt));
	const own = agents.filter(({id}) => owners.includes(id));
	const agent = own.find(({state}) => state === 'waiting') ?? own[0];
	const subject = `a replay of ${isoTime(shownAt)}`;
	const problems = difference(`${subject}: state`, agent?.state, 'waiting');
	return problems.length > 0 ? problems : difference(`${subject}: reason`, agent.reason, reason);
}
