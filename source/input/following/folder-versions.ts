// Notices a file that was made, renamed or deleted with no event to tell of it.
// Each of those changes the times of the file's folder.
import {versionAt} from '../../system/stat.ts';

export class FolderVersions {
	readonly #versions: Map<string, string | undefined>;

	constructor(folders: Iterable<string>) {
		this.#versions = new Map([...folders].map((folder) => [folder, versionAt(folder)]));
	}

	get haveChanged(): boolean {
		return [...this.#versions].some(([folder, version]) => versionAt(folder) !== version);
	}

	/** An event has told what changed in this folder. */
	accept(folder: string): void {
		if (this.#versions.has(folder)) this.#versions.set(folder, versionAt(folder));
	}
}
