import type {ReactElement} from 'react';
import {sum} from '../../store/numbers.ts';
import {Lines} from '../../terminal/lines.tsx';
import {bold, dim, type Line, line, widthOf} from '../../terminal/styled-text.ts';
import {formatCount} from '../../text/words.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {PaneId} from '../state.ts';

/** The panes' counts, for a terminal with room for only one pane. */
export function CountStrip({model}: {readonly model: ScreenModel}): ReactElement {
	const counts = countsOf(model).map(({text}) => text);
	return <Lines lines={[line(...counts)]} width={model.size.width} />;
}

/** The pane whose count is at this column. */
export function paneInStripAt(model: ScreenModel, x: number): PaneId | undefined {
	let end = 0;
	return countsOf(model).find(({text}) => {
		end += widthOf(text);
		return x < end;
	})?.id;
}

function countsOf(model: ScreenModel): {id: PaneId; text: Line}[] {
	const {agents, work, stalls, findings, cyber} = model.snapshot;
	const sentinel = (findings ?? cyber) && (findings?.open.length ?? 0) + (cyber?.open.length ?? 0);
	const counts = {
		agents: agents.length,
		work: work.open.length,
		stalls: stalls?.open.length,
		sentinel,
	};
	const spaced = (before: string): {id: PaneId; text: Line}[] =>
		Object.entries(counts).map(([id, count]) => {
			const name = id === model.choices.focus ? bold(id, 'accent') : dim(id);
			const figure = count === undefined ? dim('n/a') : formatCount(count);
			return {id: id as PaneId, text: line(before, name, ' ', figure, ' ')};
		});
	const roomy = spaced(' ');
	const width = sum(roomy.map(({text}) => widthOf(text))) - 1;
	return width <= model.size.width ? roomy : spaced('');
}
