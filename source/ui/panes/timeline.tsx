import type {ReactElement} from 'react';
import type {BusyState} from '../../crew/agent-states.ts';
import type {Crew} from '../../crew/crew.ts';
import {type Lane, lanesOf, type Mark} from '../../crew/lanes.ts';
import {clamp, greatest} from '../../store/collections.ts';
import {Lines} from '../../terminal/lines.tsx';
import {
	bold,
	dim,
	fit,
	type Line,
	line,
	type Span,
	spaces,
	span,
} from '../../terminal/styled-text.ts';
import {formatClock, formatNear} from '../../text/clock.ts';
import {day, formatDuration} from '../../text/duration.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {Table} from '../components/table.tsx';
import {nameLabel} from '../labels.ts';
import {shapeOf} from '../layout.ts';
import type {Scene} from '../scene.ts';
import type {TableData} from '../table.ts';
import {axisOf, cellOf, lengthInView, type Scale, scaleOf} from '../time-scale.ts';
import {gutter, roomForRows} from '../viewport.ts';

/** Most urgent first: a cell shows the first that falls in it. */
export const laneGlyphs: Readonly<Record<Mark['kind'] | BusyState, Span>> = {
	finding: bold('!', 'bad'),
	nudge: bold('n', 'accent'),
	model: bold('m', 'warn'),
	held: span('■', 'bad'),
	stalled: span('░', 'warn'),
	waiting: span('?', 'ask'),
	completion: span('◆', 'good'),
	working: span('━', 'good'),
	your_turn: dim('·'),
};

const byUrgency = Object.values(laneGlyphs);
const blank = span(' ');

export function TimelinePane(props: PaneProps): ReactElement {
	const {scene, viewport} = props;
	const {margin, scale} = paneScale(scene);
	return (
		<Pane {...props} title="Timeline" remark={`${formatDuration(lengthInView(scene))} · < > zoom`}>
			<Table {...props} empty="nothing in this stretch of time" />
			<Lines lines={[line(spaces(gutter + margin), dim(axisOf(scale)))]} width={viewport.width} />
		</Pane>
	);
}

export function timelineTable(scene: Scene): TableData {
	const {margin, scale} = paneScale(scene);
	const nameOf = (agent: string): Line => fit(nameLabel(scene.snapshot.nameOf(agent)), margin - 1);
	const rows = [...pictureOf(scene, scale)].map(([agent, cells]) => ({
		key: agent,
		target: {agent},
		text: () => [nameOf(agent), ' ', withPlayhead(cells, scale, scene)],
	}));
	return {columns: [], rows, footerHeight: 1};
}

/** The whole crew in one line, for when the pane has no room. */
export function TimelineStrip({scene}: {readonly scene: Scene}): ReactElement {
	const {scale} = stripScale(scene);
	const [first, last] = endsOf(scene, scale);
	const lanes = [...pictureOf(scene, scale).values()];
	const cells = Array.from(
		{length: scale.width},
		(_, index) =>
			byUrgency.find((glyph) => lanes.some((lane) => lane[index] === glyph)) ?? dim('─'),
	);
	return (
		<Lines
			lines={[line(dim(first), withPlayhead(cells, scale, scene), dim(last))]}
			width={scene.world.size.width}
		/>
	);
}

/** `margin` is the room to the left of the first cell. */
type PlacedScale = {readonly margin: number; readonly scale: Scale};

export function paneScale(scene: Scene): PlacedScale {
	const {size} = scene.world;
	const room = roomForRows(size.width, shapeOf(size) === 'boxes');
	const {agents, nameOf} = scene.snapshot;
	const longest = greatest(agents.map(({id}) => span(nameOf(id)).width));
	const margin = clamp(longest, 6, Math.min(18, Math.floor(room / 4))) + 1;
	return {margin, scale: scaleOf(scene, Math.max(1, room - margin))};
}

export function stripScale(scene: Scene): PlacedScale {
	const {width} = scene.world.size;
	const scale = scaleOf(
		scene,
		Math.max(1, width - endsOf(scene, scaleOf(scene, width)).join('').length),
	);
	return {margin: endsOf(scene, scale)[0].length, scale};
}

/** The time in the middle of the cell at `x`, if there is a cell. */
export function timeAt({margin, scale}: PlacedScale, x: number): number | undefined {
	const isInside = x >= margin && x < margin + scale.width;
	return isInside ? Math.round(scale.start + (x - margin + 0.5) * scale.cell) : undefined;
}

function endsOf(scene: Scene, {start, cell, width}: Scale): [string, string] {
	const end = Math.min(scene.end, start + cell * width);
	const isLong = end - start >= day / 2;
	return [` ${isLong ? formatNear(start, end) : formatClock(start)} `, ` ${formatClock(end)} `];
}

type Picture = ReadonlyMap<string, readonly Span[]>;

/** The picture is the same wherever the playhead is, so a seek need not draw it again. */
const pictures = new WeakMap<Crew, Map<string, Picture>>();
const picturesKept = 8;

function pictureOf({query, end}: Scene, scale: Scale): Picture {
	const since = Math.max(query.view.since, scale.start);
	const at = Math.min(end, scale.start + scale.cell * scale.width);
	const key = JSON.stringify([scale, since, at, query.view.filter]);
	const kept = pictures.get(query.crew) ?? new Map<string, Picture>();
	pictures.set(query.crew, kept);
	let picture = kept.get(key);
	if (!picture) {
		const lanes = lanesOf(query.with({since, at}), scale.cell);
		picture = new Map([...lanes].map(([agent, lane]) => [agent, cellsOf(lane, scale)]));
		if (kept.size === picturesKept) kept.clear();
		kept.set(key, picture);
	}
	return picture;
}

function cellsOf({intervals, marks}: Lane, scale: Scale): Span[] {
	const cells = new Array<Span>(scale.width).fill(blank);
	const put = (index: number, glyph: Span): void => {
		const held = cells[index] as Span;
		if (held === blank || byUrgency.indexOf(glyph) < byUrgency.indexOf(held)) cells[index] = glyph;
	};
	for (const {state, start, end} of intervals) {
		const last = cellOf(scale, end - 1);
		for (let index = cellOf(scale, start); index <= last; index++) put(index, laneGlyphs[state]);
	}
	for (const {kind, time} of marks) put(cellOf(scale, time), laneGlyphs[kind]);
	return cells;
}

/** What lies ahead is dimmed. Live there is nothing ahead, and the last cell is left to be seen. */
function withPlayhead(cells: readonly Span[], scale: Scale, scene: Scene): Line {
	const now = scene.isLive ? cells.length : cellOf(scale, scene.at);
	const isBeyond = scene.at > scale.start + scale.cell * (scale.width + 1);
	const playhead = bold(isBeyond ? '▶' : '┃', 'accent');
	const spans: Span[] = [];
	for (const [index, cell] of cells.entries()) {
		const next = index === now ? playhead : index > now ? dim(cell.text) : cell;
		const last = spans.at(-1);
		const continues = last?.tone === next.tone && last.weight === next.weight;
		if (continues) spans.pop();
		spans.push(continues ? span(last.text + next.text, next.tone, next.weight) : next);
	}
	return spans;
}
