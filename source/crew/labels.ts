import type {SourceFile} from './facts.ts';

/** The parts of an episode that many episodes share. Counts are kept by label. */
export type Label = {
	readonly agent: string | undefined;
	readonly peer: string | undefined;
	readonly kind: string | undefined;
	readonly outcome: string | undefined;
	readonly file: SourceFile;
};

type Branch = Map<unknown, unknown>;

/** Stands for a missing field, because V8 is slow to look up `undefined`. */
const missing = {};

/** Numbers each distinct label, so that an episode stores one integer for five fields. */
export class Labels {
	readonly #labels: Label[] = [];
	/** For each label, those that differ from it in their outcome alone. */
	readonly #siblings: Branch[] = [];
	readonly #tree: Branch = new Map();
	/** An agent's label is most often the one that it had last, which saves four look-ups. */
	readonly #lastByAgent = new Map<unknown, number>();

	idOf(label: Label): number {
		const last = this.#lastByAgent.get(label.agent ?? missing);
		if (last !== undefined && isSibling(this.get(last), label)) {
			return this.get(last).outcome === label.outcome
				? last
				: this.withOutcome(last, label.outcome);
		}
		const id = this.#find(label);
		this.#lastByAgent.set(label.agent ?? missing, id);
		return id;
	}

	#find(label: Label): number {
		const byFile = branch(this.#tree, label.file);
		const siblings = branch(branch(branch(byFile, label.agent), label.peer), label.kind);
		let id = siblings.get(label.outcome ?? missing) as number | undefined;
		if (id === undefined) {
			id = this.#labels.push(label) - 1;
			this.#siblings.push(siblings);
			siblings.set(label.outcome ?? missing, id);
		}
		return id;
	}

	withOutcome(id: number, outcome: string | undefined): number {
		const sibling = this.#siblings[id]?.get(outcome ?? missing) as number | undefined;
		return sibling ?? this.#find({...this.get(id), outcome});
	}

	get(id: number): Label {
		return this.#labels[id] as Label;
	}
}

function isSibling(a: Label, b: Label): boolean {
	return a.file === b.file && a.peer === b.peer && a.kind === b.kind;
}

function branch(parent: Branch, key: unknown): Branch {
	let child = parent.get(key ?? missing) as Branch | undefined;
	if (!child) {
		child = new Map();
		parent.set(key ?? missing, child);
	}
	return child;
}
