import type {ReactElement} from 'react';
import {clamp, greatest} from '../../store/numbers.ts';
import {Lines} from '../../terminal/lines.tsx';
import {dim, fit, type Line, line, spaces, span} from '../../terminal/styled-text.ts';
import {formatClock, formatNear} from '../../text/clock.ts';
import {day, formatDuration} from '../../text/duration.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {nameLabel} from '../labels.ts';
import {shapeOf} from '../layout.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {TableData} from '../table.ts';
import {axisOf, lengthInView, type Scale, scaleOf} from '../time-scale.ts';
import {gutter, roomForRows} from '../viewport.ts';
import {byUrgency, cellsByAgent, withPlayhead} from './lane-cells.ts';

/** The playhead stands after the cell that holds its time, and so needs a column after the last. */
const playheadWidth = 1;

export function TimelinePane(props: PaneProps): ReactElement {
	const {model, viewport} = props;
	const {margin, scale} = paneScale(model);
	return (
		<Pane
			{...props}
			title="Timeline"
			remark={`${formatDuration(lengthInView(model))} · < > zoom`}
			empty="nothing in this stretch of time"
		>
			<Lines lines={[line(spaces(gutter + margin), dim(axisOf(scale)))]} width={viewport.width} />
		</Pane>
	);
}

export function timelineTable(model: ScreenModel): TableData {
	const {margin, scale} = paneScale(model);
	const nameOf = (agent: string): Line => fit(nameLabel(model.snapshot.nameOf(agent)), margin - 1);
	const rows = [...cellsByAgent(model, scale)].map(([agent, cells]) => ({
		key: agent,
		target: {agent},
		text: () => [nameOf(agent), ' ', withPlayhead(cells, scale, model)],
	}));
	return {columns: [], rows, footerHeight: 1};
}

/** The whole crew in one line, for when the pane has no room. */
export function TimelineStrip({model}: {readonly model: ScreenModel}): ReactElement {
	const {scale} = stripScale(model);
	const [first, last] = endsOf(model, scale);
	const lanes = [...cellsByAgent(model, scale).values()];
	const cells = Array.from(
		{length: scale.width},
		(_, index) =>
			byUrgency.find((glyph) => lanes.some((lane) => lane[index] === glyph)) ?? dim('─'),
	);
	return (
		<Lines
			lines={[line(dim(first), withPlayhead(cells, scale, model), dim(last))]}
			width={model.size.width}
		/>
	);
}

/** `margin` is the room to the left of the first cell. */
type PlacedScale = {readonly margin: number; readonly scale: Scale};

export function paneScale(model: ScreenModel): PlacedScale {
	const {size} = model;
	const room = roomForRows(size.width, shapeOf(size) === 'boxes');
	const {agents, nameOf} = model.snapshot;
	const longest = greatest(agents.map(({id}) => span(nameOf(id)).width));
	const margin = clamp(longest, 6, Math.min(18, Math.floor(room / 4))) + 1;
	return {margin, scale: scaleOf(model, Math.max(1, room - margin - playheadWidth))};
}

export function stripScale(model: ScreenModel): PlacedScale {
	const width = Math.max(1, model.size.width - playheadWidth);
	const scale = scaleOf(
		model,
		Math.max(1, width - endsOf(model, scaleOf(model, width)).join('').length),
	);
	return {margin: endsOf(model, scale)[0].length, scale};
}

/** The time in the middle of the cell at `x`, if there is a cell. */
export function timeAt({margin, scale}: PlacedScale, x: number): number | undefined {
	const isInside = x >= margin && x < margin + scale.width;
	return isInside ? Math.round(scale.start + (x - margin + 0.5) * scale.cell) : undefined;
}

function endsOf(model: ScreenModel, {start, cell, width}: Scale): [string, string] {
	const end = Math.min(model.end, start + cell * width);
	const isLong = end - start >= day / 2;
	return [` ${isLong ? formatNear(start, end) : formatClock(start)} `, ` ${formatClock(end)} `];
}
