// Where sessions ran. A worktree may be removed, or made again for another repository, so each folder's
// repository is remembered for the sessions that began there.

import path from 'node:path';
import type {Place} from '../../crew/passes/sessions.ts';
import type {KnownFolder} from '../../history/machine-record.ts';
import {mergeFolders} from '../../history/machine-record.ts';
import {isInProject} from '../../parsing/search.ts';
import {getOrCreate, groupBy} from '../../store/maps.ts';
import {lazy} from '../../store/memoized.ts';
import {exists} from '../../system/stat.ts';
import type {Repository, SessionTimeline} from '../../timeline/session-timeline.ts';
import {startOf} from '../../timeline/session-timeline.ts';
import {disk, rootOf} from './disk.ts';
import {worktreesOf} from './git.ts';
import {projectOfFile} from './projects.ts';

export class Places {
	readonly #known: Map<string, KnownFolder[]>;
	readonly #onDisk = new Map<string, Repository | null>();
	readonly #places = new Map<string, Place>();

	constructor(known: readonly KnownFolder[] = []) {
		this.#known = groupBy(known, ({folder}) => folder);
	}

	/** It is the same object each time for one place. */
	of(session: SessionTimeline): Place {
		const {folder, telemetry, file} = session;
		// Such a project is only a name, and is not to be looked for on this machine's disk.
		if (telemetry) return this.#named(['telemetry', telemetry.project ?? []].flat().join('/'));
		const repository = this.repositoryOf(session);
		if (repository) return this.#placeOf(repository);
		return this.#named(folder || projectOfFile(path.resolve(file.path)));
	}

	/** Missing where the session ran in no repository. */
	repositoryOf(session: SessionTimeline): Repository | undefined {
		const {folder, kept} = session;
		if (kept?.repository || !folder) return kept?.repository;
		const lastStart = startOf(session);
		const known = this.#known.get(folder) ?? [];
		const earlier =
			known.find((each) => lastStart <= each.lastStart) ??
			(known.length === 0 || exists(folder) ? undefined : known.at(-1));
		const repository = earlier ?? getOrCreate(this.#onDisk, folder, () => lookUp(folder) ?? null);
		if (!repository) return undefined;
		const {project, tree, remote} = repository;
		if (!earlier)
			this.#known.set(folder, mergeFolders([...known, {project, tree, remote, folder, lastStart}]));
		return {project, tree, remote};
	}

	/** The working trees of the root's repository, and those that it had once. */
	treesOf(root: string): string[] {
		const project = disk.repositoryOf(root);
		const former = [...this.#known.values()].flat().filter((each) => each.project === project);
		const removed = [...new Set(former.map(({tree}) => tree))].filter(
			(tree) => !exists(path.join(tree, '.git')),
		);
		return [...new Set([...worktreesOf(root), ...removed])];
	}

	/** The trees' own repositories, and any other that a folder inside them has belonged to. */
	projectsIn(trees: readonly string[]): string[] {
		const inside = [...this.#known].filter(([folder]) => isInProject({roots: trees}, folder));
		return [...trees, ...inside.flatMap(([, known]) => known.map(({project}) => project))];
	}

	/** Notes the linked worktrees that are not known yet, since one may go before its sessions are read. */
	newWorktreesOf(projects: readonly string[]): KnownFolder[] {
		const trees = [...new Set(projects)].flatMap((project) => worktreesOf(project).slice(1));
		return trees.flatMap((folder) => {
			const repository = this.#known.has(folder) ? undefined : lookUp(folder);
			if (!repository) return [];
			const known = {...repository, folder, lastStart: Date.now()};
			this.#known.set(folder, [known]);
			return known;
		});
	}

	/** The disk may have changed. */
	lookAgain(): void {
		this.#onDisk.clear();
	}

	#named(project: string): Place {
		return this.#placeOf({project, tree: project});
	}

	#placeOf({project, tree, remote}: Repository): Place {
		return getOrCreate(this.#places, `${project}\n${tree}`, () => ({
			project,
			worktree: tree === project ? undefined : path.basename(tree),
			checkout: lazy(() => {
				const checkout = disk.checkoutAt(project);
				return {...checkout, remote: checkout.remote ?? remote};
			}),
		}));
	}
}

function lookUp(folder: string): Repository | undefined {
	if (!rootOf(folder)) return undefined;
	const project = disk.repositoryOf(folder);
	return {project, tree: disk.worktreeOf(folder), remote: disk.checkoutAt(project).remote};
}
