import path from 'node:path';
import type {Crew} from '../../crew/query/crew.ts';
import {describeWindow, projectName} from '../../crew/query/view.ts';
import {sprintName} from '../../crew/snapshot/sprints.ts';
import {lacksPrices} from '../../pricing/cost.ts';
import {
	badge,
	bold,
	clip,
	dim,
	type Line,
	line,
	span,
	type Text,
} from '../../terminal/styled-text.ts';
import {formatClock, formatDate, formatSeconds} from '../../text/clock.ts';
import {formatAge, minute} from '../../text/duration.ts';
import {formatCount, plural} from '../../text/words.ts';
import {costLabel} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import {fitSegments, type Segment} from './segments.ts';
import {limitSegment} from './usage-limits.ts';

export function topLines(model: ScreenModel): Line[] {
	const {crew, size, at} = model;
	const {nudges} = model.snapshot;
	const showsSeconds = !model.isLive && !(model.choices.isPlaying && model.choices.speed >= 60);
	const clock = bold(showsSeconds ? formatSeconds(at) : formatClock(at));
	const left: Segment[] = [
		{long: bold('crew-top'), priority: 2},
		modeOf(model),
		{
			long: [`${formatDate(at)} `, clock],
			short: bold(formatClock(at)),
		},
		{long: crew.isSynthetic && span('synthetic', 'ask')},
		{long: clip(line(dim(sourceName(crew))), 28), priority: 3},
	];
	const right: Segment[] = [
		...warnings(model),
		...filters(model),
		windowOf(model),
		newestRow(model),
		limitSegment(model.snapshot),
		costSegment(model),
		nudges
			? {long: [dim('nudges '), formatCount(nudges.total)]}
			: {long: dim('nudges not recorded'), short: dim('nudges n/a')},
	];
	return fitSegments(left, right, size.width);
}

function costSegment({snapshot: {cost}}: ScreenModel): Segment {
	if (!cost || (cost.usd === 0 && !lacksPrices(cost))) return {long: false};
	const sum = costLabel(cost);
	if (cost.usd === 0) return {long: [dim('tokens '), sum], priority: 2, isOptional: true};
	const [long, short] = [' at list price', ' list'].map((basis) => [sum, dim(basis)]);
	return {long, short, priority: 2, isOptional: true};
}

function modeOf({mode, choices, isLive}: ScreenModel): Segment {
	if (mode === 'still') return {long: badge('SNAPSHOT', 'plain')};
	if (isLive) return {long: badge('LIVE', 'good')};
	const replay = badge('REPLAY', 'accent');
	if (choices.isPlaying) return {long: [replay, ` ▶ ${choices.speed}×`]};
	if (mode === 'live') return {long: badge('PAUSED', 'warn')};
	return {long: [replay, ' paused'], short: [replay, ' ‖']};
}

/** The live screen's default window is left out before the line would take a second. */
function windowOf({mode, choices, at}: ScreenModel): Segment {
	const long = describeWindow(choices.window, at);
	return mode === 'live' && !choices.isWindowChosen ? {long, short: []} : {long};
}

function sourceName({sources}: Crew): string {
	const [first] = sources;
	if (!first) return '';
	if (sources.length > 1) return plural(sources.length, 'source');
	return first.path.startsWith('/dev/') ? first.path : path.basename(first.path);
}

function filters({choices, snapshot, query}: ScreenModel): Segment[] {
	const {filter, unmatchedFilter, text} = choices;
	const segment = (
		noun: string,
		names: string[] | undefined,
		unmatched: readonly string[] = [],
	): Segment => {
		if (!names) return {long: dim(`${noun}: all`), priority: 1};
		const all = [...names, ...unmatched.map((name) => `${name} (no match yet)`)].join(', ');
		return {long: [`${noun}: `, clip(line(bold(all, 'accent')), 28)]};
	};
	return [
		segment('agent', filter.agents?.map(snapshot.nameOf), unmatchedFilter.agents),
		segment(
			'sprint',
			filter.sprints?.map((id) => sprintName(query, id)),
			unmatchedFilter.sprints,
		),
		filter.projects
			? segment('project', [...new Set(filter.projects.map(projectName))], unmatchedFilter.projects)
			: {long: false},
		{long: text !== '' && clip(line(bold(`/${text}`, 'accent')), 20)},
	];
}

function newestRow({crew, clock, mode}: ScreenModel): Segment {
	if (mode !== 'live' || crew.sources.length === 0) return {long: false};
	if (crew.newestRow === undefined) return {long: dim('no rows yet')};
	const ahead = crew.newestRow - clock;
	if (ahead >= minute) {
		const warn = (text: string): Text => span(`rows ${formatAge(ahead)} ${text}`, 'warn');
		return {long: warn('ahead of the clock'), short: warn('ahead')};
	}
	const age = formatAge(-ahead);
	return {long: [dim('newest row '), age, dim(' ago')], short: [dim('updated '), age]};
}

/** All that makes the picture less than whole. `S` says more of each. */
function warnings({crew, mode, polling, trouble}: ScreenModel): Segment[] {
	const texts = [
		crew.skipped > 0 && `${formatCount(crew.skipped)} skipped`,
		mode === 'live' && crew.sources.some(({hasEnded}) => hasEnded) && 'pipe ended',
		polling && 'polling',
		trouble && 'alert command failed',
	];
	return [unreadSegment(crew), ...texts.map((text) => ({long: text && span(text, 'warn')}))];
}

function unreadSegment({unreadFiles: unread}: Crew): Segment {
	if (unread.length === 0) return {long: false};
	const count = span(`${plural(unread.length, 'file')} not read`, 'warn');
	const names = unread.map((source) => path.basename(source.path)).join(', ');
	return {long: [count, clip(line(span(`: ${names}`, 'warn')), 32)], short: count};
}
