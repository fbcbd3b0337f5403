import path from 'node:path';
import {type FSWatcher, watch} from 'chokidar';
import {ancestorsOf, identityOf, statOf} from '../../system/stat.ts';

export type WatchHandlers = {
	/** Something happened to this path. It is only a hint to look. */
	readonly onEvent: (path: string) => void;
	readonly onError: (error: unknown) => void;
};

/**
 * Watches folders, and not the files in them: a folder reports its files' changes by name, and
 * one with five thousand old transcripts then costs one watch.
 */
export class FolderWatcher {
	readonly #handlers: WatchHandlers;
	readonly #watchers = new Map<string, {readonly identity: string; readonly watcher: FSWatcher}>();

	constructor(handlers: WatchHandlers) {
		this.#handlers = handlers;
	}

	/** Watches these folders from now on; for one that is missing, the nearest above it. */
	sync(folders: Iterable<string>): void {
		const wanted = new Map<string, string>();
		for (const folder of folders) {
			for (const candidate of ancestorsOf(folder)) {
				const stats = statOf(candidate);
				if (!stats?.isDirectory()) continue;
				// A folder that was deleted and made again often has its old inode back.
				wanted.set(candidate, `${identityOf(stats)}:${stats.birthtimeMs}`);
				break;
			}
		}
		for (const [folder, {identity, watcher}] of this.#watchers) {
			if (wanted.get(folder) === identity) continue;
			this.#watchers.delete(folder);
			void watcher.close();
		}
		for (const [folder, identity] of wanted) {
			if (!this.#watchers.has(folder))
				this.#watchers.set(folder, {identity, watcher: this.#watch(folder)});
		}
	}

	close(): void {
		this.sync([]);
	}

	#watch(folder: string): FSWatcher {
		const {onEvent, onError} = this.#handlers;
		return (
			watch(folder, {
				depth: 0,
				ignoreInitial: true,
				ignored: (each) => path.resolve(each) !== folder,
			})
				// Raw events, because chokidar's own are throttled and never name an ignored file.
				.on('raw', (_event, name) => {
					if (name) onEvent(path.resolve(folder, name));
					// The folder's own deletion is reported as that of a file of its name.
					if (!name || name === path.basename(folder)) onEvent(folder);
				})
				// Whatever changed while the watch was being set up.
				.on('ready', () => onEvent(folder))
				.on('error', onError)
		);
	}
}
