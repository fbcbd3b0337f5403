// Alarms that the person has dismissed. Each is one empty file, named by a digest of the alarm:
// making or removing it is atomic, several screens cannot overwrite each other, and no text from
// a log is stored.
import fs from 'node:fs';
import path from 'node:path';
import type {Fact} from '../crew/fact.ts';
import {digest} from '../store/digest.ts';
import {day} from '../text/duration.ts';

const keptFor = 7 * day;

const nameOf = (alarm: Fact): string => digest(alarm.key).toString(36);

export class Dismissals {
	readonly #folder: string | undefined;
	/** This screen's own changes that are not on disk. */
	readonly #unsaved = new Map<string, boolean>();
	#saved = new Set<string>();

	/** With no folder they last as long as the process. */
	constructor(stateFolder: string | undefined) {
		this.#folder = stateFolder && path.join(stateFolder, 'dismissed');
		this.reload();
	}

	readonly has = (alarm: Fact): boolean => {
		if (this.#saved.size === 0 && this.#unsaved.size === 0) return false;
		const name = nameOf(alarm);
		return this.#unsaved.get(name) ?? this.#saved.has(name);
	};

	/** Takes up what other screens have dismissed. */
	reload(): void {
		this.#saved = new Set(this.#files().flatMap(({name, hasExpired}) => (hasExpired ? [] : name)));
	}

	/** Throws if it cannot be saved, and still holds for this screen. */
	set(alarm: Fact, isDismissed: boolean): void {
		const name = nameOf(alarm);
		this.#unsaved.set(name, isDismissed);
		const folder = this.#folder;
		if (!folder) return;
		const expired = this.#files().flatMap((file) => (file.hasExpired ? file.name : []));
		for (const each of [...expired, name]) fs.rmSync(path.join(folder, each), {force: true});
		if (isDismissed) {
			fs.mkdirSync(folder, {recursive: true, mode: 0o700});
			fs.writeFileSync(path.join(folder, name), '');
		}
		this.#unsaved.delete(name);
		this.reload();
	}

	#files(): {name: string; hasExpired: boolean}[] {
		const folder = this.#folder;
		if (!folder) return [];
		try {
			return fs.readdirSync(folder).map((name) => {
				const made = fs.statSync(path.join(folder, name), {throwIfNoEntry: false})?.mtimeMs ?? 0;
				return {name, hasExpired: Date.now() - made > keptFor};
			});
		} catch {
			// A folder that cannot be read hides no alarm.
			return [];
		}
	}
}
