import {Crew} from '../../crew/query/crew.ts';
import type {TimeWindow} from '../../crew/query/view.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {shownPath} from '../../harnesses/shown-path.ts';
import type {Options} from '../flags/options.ts';
import {lastDay, type Opened, openCrew} from './open-crew.ts';

type Shared = Opened & {
	/** A file's path as the output may name it. */
	showPath(path: string): string;
};

/** The crew for a post-mortem: at its end by default, and without titles if so asked. */
export function openForSharing(
	options: Options,
	transcriptWindow: TimeWindow = lastDay,
): Promise<Shared> {
	return openShared(options, (given) =>
		openCrew(given, {at: 'end', window: 'all', transcriptWindow}),
	);
}

/** Calls `open`, and sees to `--no-titles`. */
export async function openShared<Result extends Opened>(
	options: Options,
	open: (options: Options) => Promise<Result>,
): Promise<Result & Shared> {
	const {titles = true, agent, sprint, compare} = options.flags;
	if (titles) return {...(await open(options)), showPath: (path: string) => path};

	const rules = {...options.rules, withoutTitles: true};
	// A name that was typed may be a title, which only a first reading with titles can look up.
	const needsTitles = Boolean(agent?.length || sprint?.length || compare);
	const opened = await open(needsTitles ? options : {...options, rules});
	const {crew: before, view} = opened.snapshot.query;
	if (needsTitles) await opened.inputs.applyRules(rules);
	const after = opened.inputs.crew;
	const filter = {
		...view.filter,
		agents: view.filter.agents?.map(renaming(before.agents(), after.agents())),
		sprints: view.filter.sprints?.map(renaming(before.sprints(), after.sprints())),
	};
	const showPath = (path: string): string => shownPath(path, rules);
	const unread = after.unreadFiles.map(({path, cause}) => ({path: showPath(path), cause}));
	const crew = new Crew(after.timelines, after.sources, {unread, hosts: after.hosts});
	return {...opened, showPath, snapshot: takeSnapshot(crew, {...view, filter})};
}

/** Both readings meet the same things in the same order, so the ids that changed pair up. */
function renaming(
	before: readonly {id: string}[],
	after: readonly {id: string}[],
): (id: string) => string {
	const only = (some: readonly {id: string}[], others: readonly {id: string}[]): string[] => {
		const excluded = new Set(others.map(({id}) => id));
		return [...new Set(some.map(({id}) => id))].filter((id) => !excluded.has(id));
	};
	const [gone, come] = [only(before, after), only(after, before)];
	return (id) => come[gone.indexOf(id)] ?? id;
}
