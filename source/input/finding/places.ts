import path from 'node:path';
import type {Place} from '../../crew/passes/sessions.ts';
import {getOrCreate} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import type {SessionTimeline} from '../../timeline/session-timeline.ts';
import {disk} from './disk.ts';
import {projectOfFile} from './projects.ts';

/** Where sessions ran. Each folder is looked up on disk once. */
export class Places {
	readonly #known = new Map<string, Place>();

	of({folder, telemetry, file}: SessionTimeline): Place {
		// Such a project is only a name, and is not to be looked for on this machine's disk.
		if (telemetry) return this.#named(['telemetry', telemetry.project ?? []].flat().join('/'));
		if (!folder) return this.#named(projectOfFile(path.resolve(file.path)));
		return getOrCreate(this.#known, folder, () => {
			const [project, tree] = [disk.repositoryOf(folder), disk.worktreeOf(folder)];
			return {
				...this.#named(project),
				worktree: tree === project ? undefined : path.basename(tree),
			};
		});
	}

	#named(project: string): Place {
		const create = (): Place => ({project, checkout: lazy(() => disk.checkoutAt(project))});
		return getOrCreate(this.#known, `project ${project}`, create);
	}
}
