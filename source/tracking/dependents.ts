import {always} from '../crew/facts.ts';

/** When something stops running if no other event comes, and whether it is then given up as lost. */
export type RunsUntil = {readonly at: number; readonly isLost: boolean};

export const notRunning: RunsUntil = {at: always, isLost: false};

/** Something that keeps an agent at work: one of its sub-agents, or a workflow. */
export type Dependent = {readonly runsUntil: RunsUntil};

/** An agent's dependents. Those that have ended are dropped, so that they cost nothing later. */
export class Dependents extends Set<Dependent> {
	#lastEnded = notRunning;

	/** The end of the one that runs longest, which may lie in the past. */
	latestEnd(now: number): RunsUntil {
		let latest = this.#lastEnded;
		for (const dependent of this) {
			const {runsUntil} = dependent;
			if (runsUntil.at > latest.at) latest = runsUntil;
			if (runsUntil.at > now) continue;
			this.delete(dependent);
			if (runsUntil.at > this.#lastEnded.at) this.#lastEnded = runsUntil;
		}
		return latest;
	}
}
