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

/** Numbers each distinct label, so that an episode stores one integer for five fields. */
export class Labels {
	readonly #labels: Label[] = [];
	readonly #tree: Branch = new Map();

	idOf(label: Label): number {
		const byFile = branch(this.#tree, label.file);
		const leaves = branch(branch(branch(byFile, label.agent), label.peer), label.kind);
		let id = leaves.get(label.outcome) as number | undefined;
		if (id === undefined) {
			id = this.#labels.push(label) - 1;
			leaves.set(label.outcome, id);
		}
		return id;
	}

	get(id: number): Label {
		return this.#labels[id] as Label;
	}
}

function branch(parent: Branch, key: unknown): Branch {
	let child = parent.get(key) as Branch | undefined;
	if (!child) {
		child = new Map();
		parent.set(key, child);
	}
	return child;
}
