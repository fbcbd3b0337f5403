import type {Draft, Episodes, RowId} from '../../crew/episodes.ts';

/**
 * An episode that will happen if no other step comes. Nearly every one is called off by the next
 * step, so it is written only once it has begun, or at `flush`.
 */
export class Expected<Note> {
	#table: Episodes<Note> | undefined;
	#draft: Draft<Note> | undefined;
	#row: RowId | undefined;

	/** Replaces the episode, unless it has begun and `draft` is the same one. */
	set(at: number, table: Episodes<Note>, draft: Draft<Note> | undefined, outcome?: string): void {
		const current = this.#draft;
		if (current && at > current.start) {
			if (draft?.start === current.start && draft.kind === current.kind) return;
			this.flush();
		}
		if (this.#row !== undefined) this.#table?.cutShort(this.#row, at, outcome);
		this.#table = table;
		this.#draft = draft && draft.start < at ? {...draft, from: at} : draft;
		this.#row = undefined;
	}

	/** From `at` on it is as if the episode had never been. */
	retract(at: number): void {
		if (this.#draft && at > this.#draft.start) this.flush();
		if (this.#row !== undefined) this.#table?.withdraw(this.#row, at);
		this.#draft = undefined;
		this.#row = undefined;
	}

	flush(): void {
		if (this.#draft) this.#row ??= this.#table?.add(this.#draft);
	}
}
