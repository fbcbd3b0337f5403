// Which call spawned which sub-agent. A sub-agent's file does not name the call, and the call's
// result names the sub-agent only at the end, so the text of the brief ties them until then.
import type {Digest} from '../../store/digest.ts';
import type {SpawnCall, Subagent} from './subagent.ts';

/** `isLaunched`: the call has returned, but its teammate has not shown itself yet. */
export type OpenSpawn = SpawnCall & {child: Subagent | undefined; isLaunched: boolean};

export class Spawns {
	/** Oldest first. */
	readonly open = new Map<Digest, OpenSpawn>();
	/** Those that were briefed before their call was read, since a brief may be dated first. */
	private readonly early = new Map<Subagent, Digest>();

	/** Returns the sub-agent that was waiting for this call, if there is one. */
	add(call: OpenSpawn): Subagent | undefined {
		this.open.set(call.id, call);
		const [child] = [...this.early].find(([, brief]) => brief === call.spawn.brief) ?? [];
		if (child) this.early.delete(child);
		return child;
	}

	/** Finds the call by its id, by the brief's text, or by the teammate's name. */
	matchBrief(child: Subagent, brief: Digest, id: Digest | undefined): OpenSpawn | undefined {
		const call =
			this.unmatched(child, (each) => each.id === id) ??
			this.unmatched(child, ({spawn}) => spawn.name !== undefined && spawn.name === child.name) ??
			this.unmatched(child, ({spawn}) => spawn.brief === brief);
		if (call) this.early.delete(child);
		else this.early.set(child, brief);
		return call;
	}

	/** A brief may be reworded on its way. Once the sub-agent works, the oldest call will do. */
	matchOldest(child: Subagent): OpenSpawn | undefined {
		if (!this.early.delete(child)) return undefined;
		return this.unmatched(child, ({isLaunched}) => !isLaunched);
	}

	private unmatched(child: Subagent, fits: (call: OpenSpawn) => boolean): OpenSpawn | undefined {
		return [...this.open.values()].find(
			(call) => !call.child && call.caller !== child && fits(call),
		);
	}
}
