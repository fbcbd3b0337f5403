// Accounts for every alert and bell of the live screen: each belongs to exactly one moment.
import {poll} from '../waiting.js';
import {difference, isoTime, ownersOf} from './difference.js';

/** Bells are three seconds apart, so one may have to wait its turn. */
const longestBellDelay = 4000;

export class AlertLedger {
	#alerts = 0;
	#bells = 0;

	constructor(crewTop) {
		this.crewTop = crewTop;
	}

	/** Judges what has come since the last call. `seenAt` is when the agent's screen changed. */
	async settle(session, wanted = {}, seenAt = Date.now()) {
		const {alert: type = wanted.state === 'waiting' ? 'wait' : null, alertWithin = 1000} = wanted;
		if (type) {
			const hasRung = () =>
				this.crewTop.alerts().length > this.#alerts && this.crewTop.bells() > this.#bells;
			await poll(hasRung, seenAt + alertWithin + longestBellDelay - Date.now());
		}
		const alerts = this.crewTop.alerts().slice(this.#alerts);
		const bells = this.crewTop.bells() - this.#bells;
		this.#alerts += alerts.length;
		this.#bells += bells;

		const summaries = alerts.map(({input}) => `"${input.summary}"`);
		const problems = [
			...difference(`the number of alerts [${summaries}]`, alerts.length, type ? 1 : 0),
			...difference('the number of bells', bells, type ? 1 : 0),
		];
		if (!type || alerts.length === 0) return {problems};

		const [{at, input}] = alerts;
		const latency = at - seenAt;
		problems.push(
			...difference("the alert's type", input.type, type),
			...difference("the alert's agent", input.agent, ownersOf(session, wanted)),
			...difference("the alert's reason", input.reason, wanted.reason ?? null),
			...difference("the alert's resets_at", input.resets_at, isoTime(wanted.resetsAt)),
		);
		if (latency > alertWithin) problems.push(`the alert took ${latency} ms`);
		return {problems, latency: type === 'wait' ? latency : undefined};
	}
}
