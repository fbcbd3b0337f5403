// What the report rests on, and what it cannot know.
import type {Capability, Provenance} from '../../crew/facts.ts';
import {groupBy, sum} from '../../store/collections.ts';
import {formatDuration} from '../../text/duration.ts';
import {formatCount, listSome, phrase, plural} from '../../text/words.ts';
import {
	amount,
	type Point,
	present,
	prose,
	type Section,
	section,
	table,
	text,
} from '../document.ts';
import type {Study} from '../study.ts';
import {clip, countOrBlank, inWords} from '../wording.ts';

const capabilityNames: Readonly<Record<Capability, string>> = {
	sprints: 'sprints',
	stalls: 'stalls',
	findings: 'findings',
	cyber: 'classifier holds',
	nudges: 'nudges',
	tokens: 'tokens',
};

const capabilities = Object.keys(capabilityNames) as Capability[];

export function sources(study: Study): Section {
	const {query, say} = study;
	const byFormat = [...groupBy(query.crew.sources, ({format}) => format ?? 'unknown')];
	const points = present([
		unrecorded(study),
		partlyRecorded(study),
		derived(study),
		synthetic(study),
		skipped(study),
	]);
	return section('Sources', [
		table(byFormat, [
			text('Format', ([format]) => format),
			prose('Files', ([, files]) =>
				files.length > 3
					? plural(files.length, 'file')
					: files.map(({path}) => clip(say.file(path), 80)).join(', '),
			),
			amount('Rows', ([, files]) => formatCount(sum(files.map(({rows}) => rows)))),
			amount('Skipped', ([, files]) => countOrBlank(sum(files.map((file) => file.skipped)))),
		]),
		points.length > 0 && {type: 'points', points},
	]);
}

function unrecorded({query, snapshot}: Study): Point | undefined {
	const missing = capabilities.filter(
		(one) => !(one === 'nudges' ? snapshot.nudges : query.records(one)),
	);
	if (missing.length === 0) return undefined;
	const names = inWords(missing.map((one) => capabilityNames[one]));
	return {lead: 'Not recorded:', rest: `${names}. That does not mean there were none.`};
}

function partlyRecorded({query, at}: Study): Point | undefined {
	const gaps = capabilities.flatMap((capability) => {
		const silent = query.crew.projects.filter(
			({timeline}) => timeline.recordedFrom(capability) > at,
		);
		if (silent.length === 0 || !query.records(capability)) return [];
		const names = new Set(
			silent.map((project) =>
				phrase([project.timeline.scope.format, `in ${clip(project.name, 40)}`]),
			),
		);
		return [{name: capabilityNames[capability], where: listSome([...names], 3)}];
	});
	const told = [...groupBy(gaps, ({where}) => where)].map(
		([where, same]) => `${inWords(same.map(({name}) => name))} by ${where}`,
	);
	if (told.length === 0) return undefined;
	return {
		lead: 'Not recorded by every source:',
		rest: `${told.join('; ')}. Those totals cover the others only.`,
	};
}

/** `2 stalls and 1 finding` */
function countIncidents(study: Study, provenance: Provenance): string {
	const nouns = {
		stalls: 'stall',
		findings: 'finding',
		cyber: 'classifier event',
		marks: 'model change',
	};
	const matching = study.incidents.filter((incident) => incident.provenance === provenance);
	return inWords(
		[...groupBy(matching, ({table}) => table)].map(([name, all]) =>
			plural(all.length, nouns[name]),
		),
	);
}

function derived(study: Study): Point | undefined {
	const counts = countIncidents(study, 'derived');
	if (!counts) return undefined;
	const limits = new Set(study.incidentsOf('stalls').flatMap(({note}) => note.limit ?? []));
	const lengths = [...limits].sort((a, b) => a - b).map(formatDuration);
	return {
		lead: 'Derived:',
		rest: phrase([
			`${counts}, worked out by rule and not reported by the agents.`,
			lengths.length > 0 &&
				`A stall is a silence of ${inWords(lengths, 'or')} with work in hand; a slow step looks the same.`,
		]),
	};
}

function synthetic(study: Study): Point | undefined {
	const lead = 'Synthetic:';
	if (study.query.crew.isAllSynthetic)
		return {lead, rest: 'all of it. The sources say that they are made up.'};
	const nudges = study.query.all('nudges').filter(({provenance}) => provenance === 'synthetic');
	const madeUp = present([
		study.query.crew.isSynthetic && 'a whole source',
		countIncidents(study, 'synthetic'),
		nudges.length > 0 && plural(nudges.length, 'nudge'),
	]);
	return madeUp.length > 0
		? {lead, rest: `${madeUp.join('; ')}. The totals include what is made up.`}
		: undefined;
}

function skipped({query}: Study): Point | undefined {
	const count = sum(query.crew.sources.map((source) => source.skipped));
	if (count === 0) return undefined;
	return {
		lead: 'Skipped:',
		rest: `${plural(count, 'bad row')}, left out of every figure. crew-top check says where and why.`,
	};
}
