import {startOfTime} from '../../timeline/vocabulary.ts';

/** When something stops running if no other event comes, and whether it is then given up as lost. */
export type RunsUntil = {readonly at: number; readonly isLost: boolean};

export const notRunning: RunsUntil = {at: startOfTime, isLost: false};

/** Something that keeps an agent at work: one of its sub-agents, or a workflow. */
export type Child = {readonly runsUntil: RunsUntil};

/** An agent's running children. Those that have ended are dropped, so that they cost nothing later. */
export class RunningChildren {
	readonly all = new Set<Child>();
	private lastEnded = notRunning;

	/** The end of the one that runs longest, which may lie in the past. */
	latestEnd(now: number): RunsUntil {
		let latest = this.lastEnded;
		for (const child of this.all) {
			const {runsUntil} = child;
			if (runsUntil.at > latest.at) latest = runsUntil;
			if (runsUntil.at > now) continue;
			this.all.delete(child);
			if (runsUntil.at > this.lastEnded.at) this.lastEnded = runsUntil;
		}
		return latest;
	}
}
