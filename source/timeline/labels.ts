import {getOrCreate} from '../store/maps.ts';
import type {Episode} from './episode.ts';
import type {Kinds, Outcomes, SourceFile, TableName} from './vocabulary.ts';

/** The fields of an episode that many episodes share. Counts are kept by label. */
export type Label<Name extends TableName = TableName> = {
	readonly agent: string | undefined;
	readonly peer: string | undefined;
	readonly kind: Kinds[Name] | undefined;
	readonly outcome: Outcomes[Name] | undefined;
	readonly file: SourceFile;
};

/** Numbers each distinct label, from zero up. */
export class Labels<Name extends TableName> {
	readonly #labels: Label<Name>[] = [];
	/** One level for each field. */
	readonly #tree = new Branch();

	idOf({file, subject: {agent, peer}, kind, outcome}: Episode<Name>): number {
		const leaf = this.#tree.child(file).child(agent).child(peer).child(kind).child(outcome);
		leaf.id ??= this.#labels.push({agent, peer, kind, outcome, file}) - 1;
		return leaf.id;
	}

	get(id: number): Label<Name> {
		return this.#labels[id] as Label<Name>;
	}
}

/** Most branches have one child, and comparing its key is much quicker than a look-up in a map. */
class Branch {
	id: number | undefined;
	#firstKey: unknown;
	#first: Branch | undefined;
	#others: Map<unknown, Branch> | undefined;

	child(key: unknown): Branch {
		if (!this.#first) {
			this.#firstKey = key;
			this.#first = new Branch();
		}
		if (key === this.#firstKey) return this.#first;
		this.#others ??= new Map();
		return getOrCreate(this.#others, key, newBranch);
	}
}

const newBranch = (): Branch => new Branch();
