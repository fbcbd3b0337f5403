// Keeps one problem from alerting twice. A *need* is one reason to fetch a person, and it outlives
// its alarm's key, which changes when a rebuilt timeline moves an episode's start, or when a
// session takes over its sub-agent's prompt.

import type {Fact} from '../crew/query/fact.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import {type Alarm, raisedAt} from '../crew/snapshot/alarms.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import {groupBy} from '../store/maps.ts';
import {day} from '../text/duration.ts';

/** Needs are compared by object identity. */
export type Need = {
	/** False if it was already there when crew-top started. */
	readonly isNew: boolean;
};

export class Needs {
	/** The open needs, each with its current alarm, most urgent first. */
	open: ReadonlyMap<Need, Alarm> = new Map();
	readonly #launch: number;
	/** The files read in full at launch, so not pipes. Any later alarm in them is new. */
	readonly #knownFiles: ReadonlySet<string>;
	/** Their sessions. A new prompt takes the time of its tool call, which may precede the launch. */
	readonly #knownSessions: Set<string | undefined>;
	/** The hosts that have sent their sessions, which are known from then on. */
	readonly #knownHosts = new Set<string | undefined>();
	/** The need of each episode key seen in the last day. */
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
		const {hosts} = snapshot.query.crew;
		const arrivals = hosts.filter(
			({name, state}) => state === 'connected' && !this.#knownHosts.has(name),
		);
		// A file that is opened later brings its old alarms with it, and so does a host. What a host has spent
		// may even show that a limit was passed here, long ago.
		const isInKnownSource = ({type, fact}: Alarm): boolean =>
			!(type === 'finding' && arrivals.length > 0) &&
			(this.#knownFiles.has(fact.origin.file.path) || this.#knownSessions.has(fact.agent));
		this.#match(snapshot, (alarm) => raisedAt(alarm) >= this.#launch || isInKnownSource(alarm));
		for (const {name} of arrivals) this.#knownHosts.add(name);
		for (const {id, host} of snapshot.agents)
			if (this.#knownHosts.has(host)) this.#knownSessions.add(id);
	}

	#match(snapshot: Snapshot, isNew: (alarm: Alarm) => boolean): void {
		const {at, query, waits, alarms} = snapshot;
		const keys = new Set(alarms.map(({fact}) => fact.key));
		const gone = [...this.open].filter(([, {fact}]) => !keys.has(fact.key));
		const goneByAgent = groupBy(gone, ([, {fact}]) => fact.agent);
		const sharedByAgent = groupBy(waits, ({note}) => note.sharedWith);
		const open = new Map<Need, Alarm>();

		/** The need whose alarm has just been replaced by this one, if any. */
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

/** Whether two episodes of one agent describe the same thing, even with different keys. */
function isSameEpisode(fact: Fact, before: Fact, query: CrewQuery): boolean {
	if (fact.key === before.key) return true;
	if (fact.table !== before.table || fact.kind !== before.kind) return false;
	// A prompt that was first guessed, and then reported by the session's process, is one prompt.
	if (fact.table === 'waits' && before.table === 'waits') {
		if (fact.note.sharedWith && before.note.isInferred) return true;
	}
	if (fact.work !== before.work && fact.start !== before.start) return false;
	// If the old episode is still in the timeline, it has ended. If not, this one replaced it.
	return !query.find(before);
}
