// Sessions and sub-agents have ids that tell a person nothing, so each gets a label.

import {getOrCreate} from '../store/collections.ts';
import type {AgentHistory} from '../timeline/agent-history.ts';

const uuidVersion7 = /^[\da-f]{8}-[\da-f]{4}-7[\da-f-]{21}$/;
/** A word for the kind of thing, twelve hexadecimal digits of time, and a random rest. */
const prefixedTimeId = /^[a-z]+_[\da-f]{12}[\da-zA-Z]{14}$/;
const randomId = /^[\da-f]{8}(-[\da-f-]{27}|[\da-f]{8,})$/;

/** Eight characters of a long id. Of one that starts with a time, the end is taken. */
export function shortId(id: string): string {
	if (uuidVersion7.test(id) || prefixedTimeId.test(id)) return id.slice(-8);
	return randomId.test(id) ? id.slice(0, 8) : id;
}

/** The name as it is written where another agent has it too. */
export function withPieceOfId(name: string, id: string): string {
	const short = shortId(id);
	return `${name}:${short === id ? id : short.slice(0, 4)}`;
}

/** One kind of label for the agents of one project. No two of them get the same. */
export class Names {
	readonly #field: 'label' | 'untitledLabel';
	/** For each name, the agents that want it, by id. */
	readonly #holders = new Map<string, Map<string, AgentHistory>>();
	readonly #names = new Map<string, string>();

	constructor(field: 'label' | 'untitledLabel') {
		this.#field = field;
	}

	give(at: number, name: string, id: string, history: AgentHistory): void {
		const former = this.#names.get(id);
		if (former === name) return;
		this.#names.set(id, name);
		if (former !== undefined) {
			const left = this.#holders.get(former);
			left?.delete(id);
			if (left?.size === 1) for (const other of left.values()) this.#label(at, other, former);
		}
		const holders = getOrCreate(this.#holders, name, () => new Map()).set(id, history);
		// Those that shared the name before have their piece of the id already.
		for (const [each, own] of holders.size === 2 ? holders : [[id, history] as const]) {
			this.#label(at, own, holders.size === 1 ? name : withPieceOfId(name, each));
		}
	}

	#label(at: number, history: AgentHistory, label: string): void {
		history.describe(at, {[this.#field]: label});
	}
}
