// Sessions and sub-agents have ids that tell a person nothing, so each gets a label.
import type {AgentHistory} from '../../crew/agent-history.ts';

/** Eight characters of a long id. A version 7 UUID starts with a time, so its end is taken. */
export function shortId(id: string): string {
	if (/^[\da-f]{8}-[\da-f]{4}-7[\da-f-]{21}$/.test(id)) return id.slice(-8);
	return /^[\da-f]{8}(-[\da-f-]{27}|[\da-f]{8,})$/.test(id) ? id.slice(0, 8) : id;
}

type Holder = {readonly id: string; readonly history: AgentHistory};

/** The labels of one project. Agents that would share one get a piece of their id after it. */
export class Names {
	/** Who has each name; `shared` once two have asked for it. */
	readonly #holders = new Map<string, Holder | 'shared'>();
	readonly #names = new Map<string, string>();

	give(at: number, name: string, holder: Holder): void {
		const former = this.#names.get(holder.id);
		if (former === name) return;
		if (former !== undefined && this.#holders.get(former) !== 'shared') {
			this.#holders.delete(former);
		}
		this.#names.set(holder.id, name);
		const other = this.#holders.get(name);
		this.#holders.set(name, other ? 'shared' : holder);
		if (!other) {
			holder.history.describe(at, {label: name});
			return;
		}
		for (const {id, history} of other === 'shared' ? [holder] : [other, holder]) {
			const short = shortId(id);
			history.describe(at, {label: `${name}:${short === id ? id : short.slice(0, 4)}`});
		}
	}
}
