// The files that the report was made from, and what they do not record.

import {describeUnread, lowerBoundNote, type Unread} from '../../crew/query/unread.ts';
import {groupBy} from '../../store/maps.ts';
import {sum} from '../../store/numbers.ts';
import {formatDuration} from '../../text/duration.ts';
import {formatCount, listSome, phrase, plural} from '../../text/words.ts';
import {isRecordedAt} from '../../timeline/timeline.ts';
import type {Capability, Provenance} from '../../timeline/vocabulary.ts';
import {
	type Block,
	compact,
	type Point,
	paragraph,
	pointList,
	type Section,
	section,
} from '../document.ts';
import type {ReportData} from '../report-data.ts';
import {amount, prose, table, text} from '../table.ts';
import {countOrBlank, joinList, truncate} from '../wording.ts';

const capabilityNames: Readonly<Record<Capability, string>> = {
	sprints: 'sprints',
	stalls: 'stalls',
	findings: 'findings',
	cyber: 'classifier holds',
	nudges: 'nudges',
	tokens: 'tokens',
};

const capabilities = Object.keys(capabilityNames) as Capability[];

export function sources(data: ReportData): Section {
	const {query, wording} = data;
	const byFormat = [...groupBy(query.crew.sources, ({format}) => format ?? 'unknown')];
	const points = compact([
		unrecorded(data),
		partlyRecorded(data),
		derived(data),
		synthetic(data),
		skipped(data),
	]);
	return section('Sources', [
		table(byFormat, [
			text('Format', ([format]) => format),
			prose('Files', ([, files]) =>
				files.length > 3
					? plural(files.length, 'file')
					: files.map(({path}) => truncate(wording.file(path), 80)).join(', '),
			),
			amount('Rows', ([, files]) => formatCount(sum(files.map(({rows}) => rows)))),
			amount('Skipped', ([, files]) => countOrBlank(sum(files.map((file) => file.skipped)))),
		]),
		pointList(points),
	]);
}

/** It goes above the figures, since it qualifies them all. */
export function unreadBlocks({query, options, wording}: ReportData): Block[] {
	const {baseline} = options;
	const list = (note: string, unread: readonly Unread[]): Block[] => {
		const short = unread.map(({path, cause}) => ({
			path: truncate(wording.file(path), 120),
			cause: truncate(cause, 200),
		}));
		const points = describeUnread(short).map((rest) => ({lead: 'Not read:', rest}));
		return points.length > 0 ? compact([paragraph(note), pointList(points)]) : [];
	};
	return [
		...list(lowerBoundNote, query.crew.unread),
		...list(
			'The sums of the other source are lower bounds, because not all of it was read.',
			baseline?.kind === 'source' ? baseline.unread : [],
		),
	];
}

function unrecorded({query, snapshot}: ReportData): Point | undefined {
	const missing = capabilities.filter(
		(one) => !(one === 'nudges' ? snapshot.nudges : query.records(one)),
	);
	if (missing.length === 0) return undefined;
	const names = joinList(missing.map((one) => capabilityNames[one]));
	return {lead: 'Not recorded:', rest: `${names}. That does not mean there were none.`};
}

function partlyRecorded({query, at}: ReportData): Point | undefined {
	const gaps = capabilities.flatMap((capability) => {
		const silent = query.crew.projects.filter(
			({timeline}) => !isRecordedAt(timeline, capability, at),
		);
		if (silent.length === 0 || !query.records(capability)) return [];
		const names = new Set(
			silent.map((project) =>
				phrase([project.timeline.scope.format, `in ${truncate(project.name, 40)}`]),
			),
		);
		return [{name: capabilityNames[capability], where: listSome([...names], 3)}];
	});
	const clauses = [...groupBy(gaps, ({where}) => where)].map(
		([where, same]) => `${joinList(same.map(({name}) => name))} by ${where}`,
	);
	if (clauses.length === 0) return undefined;
	return {
		lead: 'Not recorded by every source:',
		rest: `${clauses.join('; ')}. Those totals cover the others only.`,
	};
}

/** `2 stalls and 1 finding` */
function countIncidents(data: ReportData, provenance: Provenance): string {
	const nouns = {
		stalls: 'stall',
		findings: 'finding',
		cyber: 'classifier event',
		waits: 'wait',
		marks: 'model change',
	};
	const matching = data.incidents.filter((incident) => incident.provenance === provenance);
	return joinList(
		[...groupBy(matching, ({table}) => table)].map(([name, all]) =>
			plural(all.length, nouns[name]),
		),
	);
}

function derived(data: ReportData): Point | undefined {
	const counts = countIncidents(data, 'derived');
	if (!counts) return undefined;
	const limits = new Set(data.incidentsOf('stalls').flatMap(({note}) => note.limit ?? []));
	const lengths = [...limits].sort((a, b) => a - b).map(formatDuration);
	return {
		lead: 'Derived:',
		rest: phrase([
			`${counts}, worked out by rule and not reported by the agents.`,
			lengths.length > 0 &&
				`A stall is a silence of ${joinList(lengths, 'or')} with work in hand; a slow step looks the same.`,
		]),
	};
}

function synthetic(data: ReportData): Point | undefined {
	const lead = 'Synthetic:';
	if (data.query.crew.isAllSynthetic)
		return {lead, rest: 'all of it. The sources say that they are made up.'};
	const nudges = data.query.all('nudges').filter(({provenance}) => provenance === 'synthetic');
	const subjects = compact([
		data.query.crew.isSynthetic && 'a whole source',
		countIncidents(data, 'synthetic'),
		nudges.length > 0 && plural(nudges.length, 'nudge'),
	]);
	return subjects.length > 0
		? {lead, rest: `${subjects.join('; ')}. The totals include what is made up.`}
		: undefined;
}

function skipped({query}: ReportData): Point | undefined {
	const count = query.crew.skipped;
	if (count === 0) return undefined;
	return {
		lead: 'Skipped:',
		rest: `${plural(count, 'bad row')}, left out of every figure. crew-top check says where and why.`,
	};
}
