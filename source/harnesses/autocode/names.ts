// What runs and roles are called.
import path from 'node:path';
import type {JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import type {SourceFile} from '../../timeline/vocabulary.ts';

const unnamedRun = 'run';

const isPipe = (file: string): boolean => file === '-' || /^\/(dev|proc)\//.test(file);

/** state.json and activity.jsonl name no run: their folder does. */
export function runOfFolder({path: file}: SourceFile): string {
	return (!isPipe(file) && path.basename(path.dirname(path.resolve(file)))) || unnamedRun;
}

/** Saved events go by their file's name, which rotation may have added to. */
export function runOfEvents(file: SourceFile): string {
	const whole = path.resolve(file.path);
	if (/\.autocode[/\\](.+[/\\])?runs[/\\][^/\\]+[/\\][^/\\]+$/.test(whole))
		return runOfFolder(file);
	const [stem] = path.basename(whole).split('.');
	return isPipe(file.path) || !stem || stem === 'events' ? unnamedRun : stem;
}

/** Where a run's file lies: in which `.autocode` folder and, for a parallel Builder, which batch. */
export type Place = {readonly home: string; readonly batch: string | undefined};

export function placeOf(file: SourceFile): Place {
	const home = path.resolve(file.path, '../../..').replaceAll(path.sep, '/');
	const builder = /^(.*\/\.autocode)\/builders\/([^/]+)\/[^/]+\/\.autocode$/.exec(home);
	return {home: builder?.[1] ?? home, batch: builder?.[2]};
}

/** The slug in `20261117-085900-speed-up-search-2f0ee3cf`. */
export function slugOf(run: string): string | undefined {
	return /^\d{8}-\d{6}-(.+)-[\da-f]{4,}$/.exec(run)?.[1];
}

const oldRoleNames: ReadonlyMap<string, string> = new Map([
	['terra', 'builder'],
	['sol', 'tester'],
	['validator', 'tester'],
	['glm', 'planner'],
	['astra', 'task_planner'],
]);

export function oldNamesOf(role: string | undefined): string[] {
	return [...oldRoleNames].flatMap(([old, name]) => (name === role ? old : []));
}

export const reviewingRoles: ReadonlySet<string> = new Set([
	'tester',
	'plan_reviewer',
	'completion',
]);

const roles = new Set([
	...oldRoleNames.values(),
	...reviewingRoles,
	'requirements',
	'resolver',
	'investigator',
]);

export function roleNamed(name: string | undefined): string | undefined {
	const role = name?.normalize('NFKC').trim().toLowerCase() || undefined;
	return role && (oldRoleNames.get(role) ?? role);
}

/** An old stage that is called `terra` or `sol` goes by its role's present name. */
export function stageNamed(name: string | undefined): string | undefined {
	return name && (oldRoleNames.get(name) ?? name);
}

/** Many stages bear their role's name. Repairing a report is the same role's work. */
export function roleOfStage(stage: string | undefined): string | undefined {
	const role = roleNamed(stage?.replaceAll('-', '_').replace(/_report_repair$/, ''));
	return role && roles.has(role) ? role : undefined;
}

/** A stage may be routed to another role than the one that it is named for. */
export function roleOf({route_role: routed, role, stage}: JsonObject): string | undefined {
	return roleNamed(textOf(routed)) ?? roleNamed(textOf(role)) ?? roleOfStage(textOf(stage));
}

/** The role in `001/builder-02`. */
export function roleOfAttempt(attempt: string | undefined): string | undefined {
	return roleOfStage(attempt?.replace(/^\d+\//, '').replace(/-\d+$/, ''));
}
