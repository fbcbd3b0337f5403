// A *need* is one reason to fetch a person. Several alarms may stand for it in turn: a rebuilt
// timeline can move an episode's start, and a session can take over its sub-agent's prompt.
import {type Alarm, raisedAt} from '../crew/alarms.ts';
import type {Fact} from '../crew/fact.ts';
import {listAlarms} from '../crew/needs-you.ts';
import type {CrewQuery} from '../crew/query.ts';
import type {Snapshot} from '../crew/snapshot.ts';
import {groupBy} from '../store/collections.ts';
import {day} from '../text/duration.ts';

/** It stays the same object for as long as it is the same need. */
export type Need = {
	/** False if it was already there when crew-top started. */
	readonly isNew: boolean;
};

export class Needs {
	/** The needs that stand, each with its present alarm, most urgent first. */
	open: ReadonlyMap<Need, Alarm> = new Map();
	readonly #launch: number;
	/** The files that were read whole before the launch. What a pipe holds comes after it. */
	readonly #knownFiles: ReadonlySet<string>;
	/** The sessions in those files. A prompt that a process reports is dated by its call, which may be older. */
	readonly #knownSessions: ReadonlySet<string | undefined>;
	/** By the key of each episode that has stood for a need. */
	readonly #seen = new Map<string, {readonly need: Need; readonly at: number}>();

	constructor(first: Snapshot, launch: number) {
		this.#launch = launch;
		const files = first.query.crew.sources.filter(({hasEnded}) => hasEnded === undefined);
		this.#knownFiles = new Set(files.map(({path}) => path));
		const sessions = first.agents.filter(({profile}) =>
			this.#knownFiles.has(profile.session?.file ?? ''),
		);
		this.#knownSessions = new Set(sessions.map(({id}) => id));
		this.#match(first, () => false);
	}

	update(snapshot: Snapshot): void {
		// A file that is opened later brings its old alarms with it.
		this.#match(
			snapshot,
			(alarm) =>
				raisedAt(alarm) >= this.#launch ||
				this.#knownFiles.has(alarm.fact.origin.file.path) ||
				this.#knownSessions.has(alarm.fact.agent),
		);
	}

	#match(snapshot: Snapshot, isNew: (alarm: Alarm) => boolean): void {
		const {at, query, waits} = snapshot;
		const alarms = listAlarms(snapshot);
		const keys = new Set(alarms.map(({fact}) => fact.key));
		const gone = [...this.open].filter(([, {fact}]) => !keys.has(fact.key));
		const goneByAgent = groupBy(gone, ([, {fact}]) => fact.agent);
		const sharedByAgent = groupBy(waits, ({note}) => note.sharedWith);
		const open = new Map<Need, Alarm>();

		/** The need whose alarm has just given way to this one. */
		const inherited = ({fact}: Alarm, shared: readonly Fact[]): Need | undefined =>
			[fact, ...shared].flatMap((successor) =>
				(goneByAgent.get(successor.agent) ?? [])
					.filter(
						([need, before]) => !open.has(need) && isSameEpisode(successor, before.fact, query),
					)
					.map(([need]) => need),
			)[0];

		for (const alarm of alarms) {
			const {type, fact} = alarm;
			const shared = (type === 'wait' && fact.agent && sharedByAgent.get(fact.agent)) || [];
			const need = this.#seen.get(fact.key)?.need ??
				inherited(alarm, shared) ?? {isNew: isNew(alarm)};
			if (!open.has(need)) open.set(need, alarm);
			// A shared wait becomes an alarm of its own if the session stops reporting the prompt.
			for (const {key} of [fact, ...shared]) this.#seen.set(key, {need, at});
		}
		this.open = open;
		for (const [key, seen] of this.#seen) if (at - seen.at > day) this.#seen.delete(key);
	}
}

/** Whether two episodes of one agent are the same one, told differently. */
function isSameEpisode(fact: Fact, before: Fact, query: CrewQuery): boolean {
	if (fact.key === before.key) return true;
	if (fact.table !== before.table || fact.kind !== before.kind) return false;
	// A guess that the session's process has confirmed is the same prompt, even if written anew.
	if (fact.table === 'waits' && before.table === 'waits') {
		if (fact.note.sharedWith && before.note.isInferred) return true;
	}
	if (fact.work !== before.work && fact.start !== before.start) return false;
	// An episode that has ended is still in the timeline, and one that was rebuilt is not.
	const agents = before.agent === undefined ? undefined : [before.agent];
	const since = query.with({since: before.start, filter: {agents}}).all(before.table);
	return !since.some(({key}) => key === before.key);
}
