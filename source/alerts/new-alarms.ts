// Tells the alarms that have just begun from those that were already there.
import {type Alarm, raisedAt} from '../crew/alarms.ts';
import type {Crew} from '../crew/crew.ts';
import {day, minute} from '../text/duration.ts';

/** A turn shorter than this ended while the person was still looking. */
const shortestTurn = minute;

/** A rewritten file may move an episode's start. While it stays open it is still the same one. */
export function identityOf({type, fact}: Alarm): string {
	return JSON.stringify([type, fact.agent, fact.work, fact.kind]);
}

export class NewAlarms {
	readonly #launch: number;
	/** The files that were read whole before the launch. What a pipe holds comes after it. */
	readonly #knownFiles: ReadonlySet<string>;
	/** When each episode was last seen open. */
	readonly #seen = new Map<string, number>();
	#open = new Set<string>();

	constructor(crew: Crew, alarms: readonly Alarm[], clock: number) {
		this.#launch = clock;
		const files = crew.sources.filter(({hasEnded}) => hasEnded === undefined);
		this.#knownFiles = new Set(files.map(({path}) => path));
		this.take(alarms, clock);
	}

	/** Of the alarms that are open now, those that call for an alert. */
	take(alarms: readonly Alarm[], clock: number): Alarm[] {
		const begun = alarms.filter(
			(alarm) =>
				!this.#open.has(identityOf(alarm)) &&
				!this.#seen.has(alarm.fact.key) &&
				this.#isNews(alarm),
		);
		this.#open = new Set(alarms.map(identityOf));
		for (const {fact} of alarms) this.#seen.set(fact.key, clock);
		for (const [key, time] of this.#seen) if (clock - time > day) this.#seen.delete(key);
		return begun;
	}

	#isNews({type, fact}: Alarm): boolean {
		const isOld = raisedAt({type, fact}) < this.#launch;
		if (isOld && !this.#knownFiles.has(fact.origin.file.path)) return false;
		return (
			type !== 'turn' || (fact.table === 'waits' && (fact.note.turnLength ?? 0) > shortestTurn)
		);
	}
}
