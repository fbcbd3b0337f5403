import type {Kinds, Outcomes, SourceFile, TableName} from './facts.ts';

/** The fields of an episode that many episodes share. Counts are kept by label. */
export type Label<Name extends TableName = TableName> = {
	readonly agent: string | undefined;
	readonly peer: string | undefined;
	readonly kind: Kinds[Name] | undefined;
	readonly outcome: Outcomes[Name] | undefined;
	readonly file: SourceFile;
};

type Branch = Map<unknown, unknown>;

/** The key for a missing field, because V8 is slow to look up `undefined`. */
const missing = {};

/** Numbers each distinct label, so that an episode stores one integer for five fields. */
export class Labels<Name extends TableName> {
	readonly #labels: Label<Name>[] = [];
	/** Nested maps, one level for each field, with the ids as leaves. */
	readonly #tree: Branch = new Map();

	idOf(label: Label<Name>): number {
		const byAgent = branch(this.#tree, label.file);
		const byOutcome = branch(branch(branch(byAgent, label.agent), label.peer), label.kind);
		let id = byOutcome.get(label.outcome ?? missing) as number | undefined;
		if (id === undefined) {
			id = this.#labels.push(label) - 1;
			byOutcome.set(label.outcome ?? missing, id);
		}
		return id;
	}

	withOutcome(id: number, outcome: Outcomes[Name] | undefined): number {
		const {agent, peer, kind, file} = this.get(id);
		return this.idOf({agent, peer, kind, outcome, file});
	}

	get(id: number): Label<Name> {
		return this.#labels[id] as Label<Name>;
	}
}

function branch(parent: Branch, key: unknown): Branch {
	let child = parent.get(key ?? missing) as Branch | undefined;
	if (!child) {
		child = new Map();
		parent.set(key ?? missing, child);
	}
	return child;
}
