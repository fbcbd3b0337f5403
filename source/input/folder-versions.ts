// Finds the folders in which a file was made, renamed or deleted with no event to tell of it.
// Each of those changes the folder's own times.
import {versionAt} from '../system/stat.ts';

export class FolderVersions {
	#versions = new Map<string, string | undefined>();

	/** Keeps to these folders from now on. Returns whether any is new. */
	track(folders: ReadonlySet<string>): boolean {
		const before = this.#versions;
		this.#versions = new Map();
		for (const folder of folders)
			this.#versions.set(folder, before.has(folder) ? before.get(folder) : versionAt(folder));
		return [...folders].some((folder) => !before.has(folder));
	}

	/** An event has told what changed in this folder. */
	accept(folder: string): void {
		if (this.#versions.has(folder)) this.#versions.set(folder, versionAt(folder));
	}

	/** Each change is returned once. */
	takeChanged(): string[] {
		const changed = [...this.#versions].flatMap(([folder, version]) =>
			versionAt(folder) === version ? [] : folder,
		);
		for (const folder of changed) this.accept(folder);
		return changed;
	}
}
