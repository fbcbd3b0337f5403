import type {ReactElement} from 'react';
import {Lines} from '../../terminal/lines.tsx';
import {bold, dim, joined, line, widthOf} from '../../terminal/styled-text.ts';
import {formatCount} from '../../text/words.ts';
import type {Scene} from '../scene.ts';

/** The panes' counts, for a terminal with room for only one pane. */
export function CountStrip({scene}: {readonly scene: Scene}): ReactElement {
	const {agents, work, stalls, findings, cyber} = scene.snapshot;
	const {width} = scene.world.size;
	const sentinel = (findings ?? cyber) && (findings?.open.length ?? 0) + (cyber?.open.length ?? 0);
	const counts = {
		agents: agents.length,
		work: work.open.length,
		stalls: stalls?.open.length,
		sentinel,
	};
	const pieces = Object.entries(counts).map(([id, count]) => [
		id === scene.state.focus ? bold(id, 'accent') : dim(id),
		count === undefined ? dim(' n/a') : ` ${formatCount(count)}`,
	]);
	const roomy = line(' ', joined(pieces, '  '));
	return <Lines lines={[widthOf(roomy) <= width ? roomy : joined(pieces, ' ')]} width={width} />;
}
