// How the crew's states and facts look. Each has a glyph or a word, so colour never stands alone.

import {reasonWord} from '../crew/incidents/describe.ts';
import {type Incident, incidentName} from '../crew/incidents/incidents.ts';
import type {Crew} from '../crew/query/crew.ts';
import {splitName} from '../crew/snapshot/agent-names.ts';
import type {AgentState} from '../crew/snapshot/agent-states.ts';
import type {AlarmType} from '../crew/snapshot/alarms.ts';
import type {TimeUse} from '../crew/totals/time-spent.ts';
import type {Totals} from '../crew/totals/totals.ts';
import {type Cost, formatCost} from '../pricing/cost.ts';
import {sum} from '../store/numbers.ts';
import {
	bold,
	clip,
	dim,
	type Line,
	line,
	type Span,
	span,
	type Text,
	type Tone,
	textOf,
} from '../terminal/styled-text.ts';
import {formatHours} from '../text/duration.ts';
import {formatCompact, formatCount, markBound} from '../text/words.ts';
import {isSwapped, type ModelUse} from '../timeline/agent-history.ts';
import type {Column, TableRow} from './table.ts';

export const stateStyles: Readonly<Record<AgentState, {glyph: string; word: string; tone: Tone}>> =
	{
		held: {glyph: '■', word: 'held', tone: 'bad'},
		stalled: {glyph: '▲', word: 'stalled', tone: 'warn'},
		waiting: {glyph: '?', word: 'waiting', tone: 'ask'},
		working: {glyph: '●', word: 'working', tone: 'good'},
		your_turn: {glyph: '▶', word: 'your turn', tone: 'accent'},
		unknown: {glyph: '·', word: 'unknown', tone: 'plain'},
		idle: {glyph: '○', word: 'idle', tone: 'dim'},
	};

export function stateLabel(state: AgentState, word = stateStyles[state].word): Span {
	return span(`${stateStyles[state].glyph} ${word}`, stateStyles[state].tone);
}

/** An agent's name. Where its line is too long, the name is cut and what follows it stays. */
export function nameLabel(name: string, tone?: Tone, weight?: Span['weight']): Line {
	const [stem, id, host] = splitName(name);
	return line(
		{...span(stem, tone, weight), givesWay: true},
		id && span(id, tone, weight),
		host && {...span(host, tone, weight), isSecondary: true},
	);
}

/** For a sentence, in which a long name must not push what happened off a screen this wide. */
export function shortName(name: string, screenWidth: number): string {
	return textOf(clip(nameLabel(name), screenWidth < 80 ? 16 : 28));
}

export const alarmTones: Readonly<Record<AlarmType, Tone>> = {
	hold: 'bad',
	wait: 'ask',
	finding: 'bad',
	stall: 'warn',
	turn: 'accent',
};

export function incidentLabel(incident: Incident): Span {
	switch (incident.table) {
		case 'cyber':
			return incident.kind === 'hold' ? bold('HOLD', 'bad') : span('WARN', 'warn');
		case 'findings':
			if (incident.note.severity === 'critical') return bold('CRIT', 'bad');
			return incident.note.severity ? span('WARN', 'warn') : span('NOTE');
		case 'stalls':
			return span('STALL', 'warn');
		case 'waits':
			return span('WAIT', 'ask');
		case 'marks':
			return span('MODEL', 'accent');
	}
}

/** What follows the label, which has already said whether it is a hold or a wait. */
export function incidentWord(incident: Incident): string {
	if (incident.table === 'waits') return reasonWord(incident.note) ?? incidentName(incident);
	return incident.table === 'cyber' ? 'classifier' : incidentName(incident);
}

export const shortModel = (name = ''): string => name.replace(/^claude-|-\d{8}$/g, '');

/** `opus-5`, or `opus-5≠sonnet-5` when another was served. */
export function modelLabel(model: ModelUse): Span {
	const {requested, served, requestedEffort, servedEffort} = model;
	if (!isSwapped(model)) return span(shortModel(served ?? requested));
	const isSameModel = !requested || !served || requested === served;
	const swap = isSameModel
		? `${shortModel(served ?? requested)} ${requestedEffort}≠${servedEffort}`
		: `${shortModel(requested)}≠${shortModel(served)}`;
	return span(swap, 'warn');
}

/** A sum that leaves something out stands out, so that an unpriced model never looks free. */
export function costLabel(cost: Cost | undefined): Span | undefined {
	return cost && span(formatCost(cost), cost.isLowerBound ? 'warn' : 'plain');
}

/** Where nothing has a price, a column of costs is the first to give its room away. */
export function costPriority(total: Cost | undefined, usual: number): number {
	return total?.usd ? usual : 0;
}

/** Without the full block, which would run into the row above. */
const levels = '▁▂▃▄▅▆▇';

export function sparkline(values: readonly (number | null)[]): string {
	const glyphOf = (value: number | null): string =>
		value ? (levels[Math.min(levels.length, Math.ceil(value * levels.length)) - 1] ?? ' ') : ' ';
	return values.some(Boolean) ? values.map(glyphOf).join('') : '';
}

/** The heading of a pane that lists open incidents, and then ended ones. */
export function openAndEnded(
	open: number,
	total: number,
	tone: Tone | undefined,
): {count: Span; remark: string | false; tone: Tone | undefined} {
	return {
		count: open > 0 ? bold(formatCount(open), tone) : span('0'),
		remark: total > open && `${formatCount(total - open)} ended`,
		tone: open > 0 ? tone : undefined,
	};
}

export function tokensLabel(totals: Totals): string | undefined {
	return totals.tokens && markBound(formatCompact(sum(totals.tokens)), totals);
}

/** The time between turns has the name of its state, since "awaiting" is too like "waiting". */
export const timeHeading = (use: TimeUse): string =>
	use === 'awaiting' ? 'YOUR TURN' : use.toUpperCase();

/** It is empty, and so left out, if the person was never away. */
export const awayColumn = (total: Totals, priority: number): Column<TableRow & Totals> => ({
	name: 'OF IT AWAY',
	align: 'right',
	priority,
	cell: (row) => Boolean(total.waitingAway) && timeLabel(row, row.waitingAway),
	rank: ({waitingAway}) => waitingAway,
});

export function timeLabel(totals: Totals, time: number | undefined): Text {
	return time ? markBound(formatHours(time), totals) : dim(markBound('0', totals));
}

/** Where everything is synthetic, the title or the top line says so once. */
export function provenanceMark({provenance}: TableRow, crew: Crew): string | undefined {
	if (provenance === 'derived') return '~';
	return provenance === 'synthetic' && !crew.isAllSynthetic ? '*' : undefined;
}
