// Alarms that the person has dismissed. Each is one empty file, named by a digest of the alarm and
// the time in view: making or removing it is atomic, several screens cannot overwrite each other,
// and no text from a log is stored.
import fs from 'node:fs';
import path from 'node:path';
import type {Fact} from '../crew/fact.ts';
import {digest} from '../store/digest.ts';
import {day} from '../text/duration.ts';

const keptFor = 7 * day;

const idOf = (alarm: Fact): string => digest(alarm.key).toString(36);

type Saved = {
	readonly file: string;
	readonly id: string;
	readonly from: number;
	readonly hasExpired: boolean;
};

export class Dismissals {
	readonly #folder: string | undefined;
	/** This screen's own changes that are not on disk. */
	readonly #unsaved = new Map<string, number>();
	/** The time from which each holds. */
	#saved = new Map<string, number>();

	/** With no folder they last as long as the process. */
	constructor(stateFolder: string | undefined) {
		this.#folder = stateFolder && path.join(stateFolder, 'dismissed');
		this.reload();
	}

	/** A view of an earlier time still shows the alarm. */
	readonly has = (alarm: Fact, at: number): boolean => {
		const id = idOf(alarm);
		return at >= (this.#unsaved.get(id) ?? this.#saved.get(id) ?? Infinity);
	};

	/** Takes up what other screens have dismissed. */
	reload(): void {
		const current = this.#list().filter(({hasExpired}) => !hasExpired);
		this.#saved = new Map(current.map(({id, from}) => [id, from]));
	}

	/** With no time it restores the alarm. Throws if it cannot be saved, and still holds here. */
	set(alarm: Fact, from: number | undefined): void {
		const id = idOf(alarm);
		this.#unsaved.set(id, from ?? Infinity);
		if (!this.#folder) return;
		for (const saved of this.#list()) {
			if (saved.hasExpired || saved.id === id) fs.rmSync(saved.file, {force: true});
		}
		if (from !== undefined) {
			fs.mkdirSync(this.#folder, {recursive: true, mode: 0o700});
			fs.writeFileSync(path.join(this.#folder, `${id}_${Math.floor(from)}`), '');
		}
		this.#unsaved.delete(id);
		this.reload();
	}

	#list(): Saved[] {
		const folder = this.#folder;
		if (!folder) return [];
		try {
			return fs.readdirSync(folder).flatMap((name) => {
				const [, id, from] = /^(\w+)_(-?\d+)$/.exec(name) ?? [];
				const file = path.join(folder, name);
				const made = fs.statSync(file, {throwIfNoEntry: false})?.mtimeMs ?? 0;
				return id ? {file, id, from: Number(from), hasExpired: Date.now() - made > keptFor} : [];
			});
		} catch {
			// A folder that cannot be read hides no alarm.
			return [];
		}
	}
}
