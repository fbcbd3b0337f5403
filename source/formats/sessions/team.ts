// A session's sub-agents, and which call spawned which. A sub-agent's file does not name the call,
// and the call's result names the sub-agent only at the end, so the prompt ties them till then.
import {type Digest, noDigest} from '../../store/digest.ts';
import type {Row} from '../format.ts';
import type {Delegations} from '../shared/delegations.ts';
import {Child} from './child.ts';
import type {Session} from './session.ts';
import type {Ending, Result, Spawn, Subagent} from './steps.ts';
import type {Worker} from './worker.ts';

export type SpawnCall = {
	readonly id: Digest;
	readonly spawn: Spawn;
	readonly caller: Worker;
	child: Child | undefined;
};

export class Team {
	readonly #session: Session;
	readonly #delegations: Delegations;
	readonly #children = new Map<string, Child>();
	readonly #byName = new Map<string, Child>();
	/** The calls that have no result yet, oldest first. */
	readonly #calls = new Map<Digest, SpawnCall>();
	/** The sub-agents changed by a step that was not their own, since `flush`. */
	readonly #changed = new Set<Child>();
	/** Briefed, with no call found yet: a brief may be dated a moment before its call. */
	readonly #early = new Set<Child>();

	constructor(session: Session, delegations: Delegations) {
		this.#session = session;
		this.#delegations = delegations;
	}

	get hasPendingCall(): boolean {
		return [...this.#children.values()].some(({turn}) => turn.calls.length > 0);
	}

	child(facts: Subagent, parent: Worker): Child {
		let child = this.#children.get(facts.id);
		if (!child) {
			child = new Child(this.#session, parent, facts, this.#delegations);
			this.#children.set(facts.id, child);
		}
		return child;
	}

	/** The agent that others mean by a name or an id. */
	resolve(name: string): Worker | undefined {
		if (name === 'team-lead') return this.#session;
		return this.#byName.get(name) ?? this.#children.get(name);
	}

	open(row: Row, caller: Worker, id: Digest, spawn: Spawn): void {
		const call = {id, spawn, caller, child: undefined};
		this.#calls.set(id, call);
		const child = [...this.#early].find(({brief}) => brief === spawn.brief);
		if (child) this.#link(row, child, call);
	}

	/** Finds the child's call by its prompt; once it is at work, the oldest unmatched call will do. */
	match(row: Row, child: Child, isAtWork: boolean): void {
		if (child.spawnedBy || (isAtWork && !this.#early.delete(child))) return;
		const call = [...this.#calls.values()].find(
			(each) =>
				!each.child && each.caller !== child && (isAtWork || each.spawn.brief === child.brief),
		);
		if (call) this.#link(row, child, call);
		else if (!isAtWork) this.#early.add(child);
	}

	/** With no result, the call was abandoned. */
	close(row: Row, caller: Worker, id: Digest, result: Result | undefined): void {
		const call = this.#calls.get(id);
		this.#calls.delete(id);
		const child =
			result?.child && (call || this.#children.has(result.child))
				? this.child({id: result.child, standing: 'agent'}, caller)
				: call?.child;
		if (!child) return;
		if (call && !child.spawnedBy) this.#link(row, child, call);
		if (!child.history) child.start(row);
		if (result?.isLaunch) this.#update(row, child);
		else this.#stop(row, child, result?.failure === noDigest ? 'finished' : 'interrupted');
	}

	report(row: Row, id: string, ending: Ending): void {
		const child = this.#children.get(id);
		if (child) this.#stop(row, child, ending);
	}

	stop(row: Row, ending: Ending): void {
		for (const child of this.#children.values()) {
			this.#stop(row, child, child.turn.isBusy(row.at) ? ending : 'finished');
		}
	}

	/** The session's circumstances have changed, and so have those of its running sub-agents. */
	update(row: Row): void {
		for (const child of this.#children.values())
			if (child.turn.isOn(row.at)) this.#update(row, child);
	}

	/** A harness has logged something about this session's runs. */
	seekHosts(row: Row): void {
		for (const child of this.#children.values()) {
			const {post} = child;
			const wasOn = child.turn.isOn(row.at);
			child.seekHost(row);
			if (wasOn || child.post !== post) this.#update(row, child);
		}
	}

	flush(): void {
		for (const child of this.#changed) child.flush();
		this.#changed.clear();
	}

	#link(row: Row, child: Child, call: SpawnCall): void {
		this.#early.delete(child);
		call.child = child;
		child.link(row, call);
		this.#update(row, child);
		const {name} = call.spawn;
		if (name) {
			this.#byName.set(name, child);
			this.#session.checklist.assign(row, name, child.id);
			this.#session.refocus(row);
		}
	}

	#stop(row: Row, child: Child, ending: Ending): void {
		if (!child.turn.isOn(row.at) && child.turn.ending) return;
		child.stop(row, ending);
		this.#update(row, child);
	}

	#update(row: Row, child: Child): void {
		child.update(row);
		this.#changed.add(child);
	}
}
