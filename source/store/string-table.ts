/** Numbers each distinct string, and keeps one copy of it. 0 stands for no string. */
export class StringTable {
	readonly #ids = new Map<string, number>();
	readonly #strings: (string | undefined)[] = [undefined];

	idOf(text: string | undefined): number {
		if (text === undefined) return 0;
		let id = this.#ids.get(text);
		if (id === undefined) {
			id = this.#strings.push(text) - 1;
			this.#ids.set(text, id);
		}
		return id;
	}

	get(id: number): string | undefined {
		return this.#strings[id];
	}
}
