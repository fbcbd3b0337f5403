// The crew for a report, and what it is compared with: the previous period, a sprint or a path.

import {knownSprints} from '../../crew/query/name-matching.ts';
import {CrewQuery} from '../../crew/query/query.ts';
import {windowEnd, windowStart} from '../../crew/query/view.ts';
import {takeSnapshot} from '../../crew/snapshot/snapshot.ts';
import {sprintName} from '../../crew/snapshot/sprints.ts';
import {awayAfter} from '../../crew/totals/away.ts';
import type {Inputs} from '../../input/inputs.ts';
import {type Baseline, baselineOf, previousPeriod} from '../../report/baseline.ts';
import {exists} from '../../system/stat.ts';
import {day} from '../../text/duration.ts';
import {UsageError, UserError} from '../../text/user-error.ts';
import {endOfTime} from '../../timeline/vocabulary.ts';
import type {Options} from '../flags/options.ts';
import {withActivityElsewhere} from './activity-elsewhere.ts';
import {type Opened, openCrew, strictFilter} from './open-crew.ts';

type Compared = Opened & {
	readonly baseline: Baseline | undefined;
	/** What was read only for the comparison. */
	readonly otherInputs: readonly Inputs[];
};

const open = (options: Options): Promise<Opened> => openCrew(options, {at: 'end', window: 'all'});

export async function openWithBaseline(options: Options): Promise<Compared> {
	const {compare, since = 'all'} = options.flags;
	if (compare === undefined) return withPreviousPeriod(options, await open(options));

	// The default window of one day would leave out most of either side.
	const whole = {...options, flags: {...options.flags, since}};
	const opened = await open(whole);
	const isSprint = knownSprints(opened.inputs.crew).some(({id, aliases, title}) =>
		[id, ...aliases, title].includes(compare),
	);
	return !isSprint && exists(compare)
		? withPath(whole, opened, compare)
		: withSprint(whole, opened, compare);
}

async function withPreviousPeriod(options: Options, opened: Opened): Promise<Compared> {
	const {inputs} = opened;
	const {view} = opened.snapshot.query;
	const period = previousPeriod(view);
	if (!period) return {...opened, baseline: undefined, otherInputs: []};

	// Only something from before the period shows that all of it is on record.
	for (const margin of [awayAfter, day, 7 * day, 30 * day]) {
		await inputs.reachBack(period.since - margin);
		if (recordBegins(inputs) <= period.since) break;
	}
	// A name such as a branch may match older sessions too.
	const filter = strictFilter(options, inputs.crew);
	const before = await withActivityElsewhere(
		options,
		new CrewQuery(inputs.crew, {...view, ...period, filter}),
	);
	const {elsewhere} = before.view;
	return {
		...opened,
		snapshot: takeSnapshot(inputs.crew, {...view, filter, elsewhere}),
		baseline: baselineOf(before, {kind: 'period', recordedFrom: recordBegins(inputs)}),
		otherInputs: [],
	};
}

const recordBegins = ({crew, undeletedFrom}: Inputs): number =>
	Math.max(crew.start ?? endOfTime, undeletedFrom);

async function withSprint(options: Options, opened: Opened, name: string): Promise<Compared> {
	const {query} = opened.snapshot;
	try {
		const filter = strictFilter(
			{...options, flags: {...options.flags, sprint: [name]}},
			query.crew,
		);
		const title = sprintName(query, filter.sprints?.[0]);
		const other = await withActivityElsewhere(options, query.with({filter}));
		const baseline = baselineOf(other, {kind: 'sprint', name: title});
		const snapshot = takeSnapshot(query.crew, {...query.view, elsewhere: other.view.elsewhere});
		return {...opened, snapshot, baseline, otherInputs: []};
	} catch (error) {
		if (!(error instanceof UsageError)) throw error;
		throw new UsageError(`--compare takes a sprint or a path that exists: ${error.message}`);
	}
}

async function withPath(options: Options, opened: Opened, path: string): Promise<Compared> {
	const {inputs, snapshot, window} = await open({
		...options,
		paths: [path],
		all: false,
		hosts: [],
	}).catch((error: unknown) => {
		if (error instanceof UserError) error.message = `--compare: ${error.message}`;
		throw error;
	});
	// Past its end, whatever was open would go on adding time.
	const at = windowEnd(window, Math.min(snapshot.at, inputs.crew.end(Date.now())), snapshot.at);
	const query = await withActivityElsewhere(
		options,
		snapshot.query.with({at, since: windowStart(window, at)}),
	);
	return {
		...opened,
		baseline: baselineOf(query, {kind: 'source', name: path}),
		otherInputs: [inputs],
	};
}
