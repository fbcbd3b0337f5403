// Which projects are checkouts of one repository, and so share its branches as their sprints.
//
// Subfolders and linked worktrees that are on disk are one project already. This finds the rest:
// clones, and folders that were deleted or lie on another machine.
import {programs} from '../../programs/registry.ts';
import {getOrCreate} from '../../store/maps.ts';
import {compareText} from '../../store/order.ts';
import type {Timeline} from '../../timeline/timeline.ts';

/** Where agents and people usually put worktrees: inside the repository's main folder. */
const worktreeFolders = ['.worktrees', ...programs.flatMap(({program}) => program.worktrees ?? [])];

/** Many people keep their dotfiles in git, which makes no checkout of every folder below. */
const homeFolder = /^(\w:)?[\\/]((home|Users)[\\/][^\\/]+|root)$/;

/** Each timeline's repository, as its timelines. The one with the shortest path comes first. */
export function findRepositories(timelines: readonly Timeline[]): Map<Timeline, Timeline[]> {
	const checkouts = timelines.filter(({checkout}) => checkout).sort(shortestPathFirst);
	// The same path on two machines may hold two repositories.
	const placeOf = ({host}: Timeline, folder: string): string => `${host?.name} ${folder}`;
	const folders = new Set(checkouts.map((each) => placeOf(each, folderOf(each))));
	const rootOf = (timeline: Timeline): string => {
		const folder = folderOf(timeline);
		const isCheckout = (above: string): boolean => folders.has(placeOf(timeline, above));
		return placeOf(timeline, timeline.checkout?.isOnDisk ? folder : outermost(folder, isCheckout));
	};
	const remotes = new Map<string, string>();
	for (const timeline of checkouts) {
		const remote = timeline.checkout?.remote;
		if (remote) getOrCreate(remotes, rootOf(timeline), () => remote);
	}

	const members = new Map<string, Timeline[]>();
	const repositories = new Map(timelines.map((timeline) => [timeline, [timeline]]));
	for (const timeline of checkouts) {
		const root = rootOf(timeline);
		const key = timeline.checkout?.remote ?? remotes.get(root) ?? root;
		const repository = getOrCreate(members, key, () => []);
		repository.push(timeline);
		repositories.set(timeline, repository);
	}
	return repositories;
}

function shortestPathFirst({scope: a}: Timeline, {scope: b}: Timeline): number {
	return a.project.length - b.project.length || compareText(a.project, b.project);
}

function folderOf({scope, checkout}: Timeline): string {
	if (checkout?.isOnDisk) return scope.project;
	const slashed = scope.project.replaceAll('\\', '/');
	const starts = worktreeFolders.map((folder) => slashed.indexOf(`/${folder}/`));
	return scope.project.slice(0, Math.min(...starts.filter((start) => start >= 0)));
}

/** The outermost checkout that holds this folder. */
function outermost(folder: string, isCheckout: (folder: string) => boolean): string {
	const above = [...folder.matchAll(/[\\/]/g)].map(({index}) => folder.slice(0, index));
	return above.find((each) => isCheckout(each) && !homeFolder.test(each)) ?? folder;
}
