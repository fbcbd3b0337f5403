import {Box, Spacer} from 'ink';
import type {ReactElement} from 'react';
import {Lines} from '../../terminal/lines.tsx';
import {CountStrip} from '../bars/count-strip.tsx';
import {Footer} from '../bars/footer.tsx';
import {viewportIn} from '../cursor.ts';
import {TimelineStrip} from '../panes/timeline.tsx';
import {views} from '../registry.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {UiState} from '../state.ts';

type Props = {readonly model: ScreenModel; readonly state: UiState};

/** The whole screen, or with no height a printed frame. */
export function Dashboard({model, state}: Props): ReactElement {
	const layout = model.layout();
	const {width, height} = model.size;
	const isStill = model.mode === 'still';
	return (
		<Box flexDirection="column" width={width} height={isStill ? undefined : height}>
			<Lines lines={layout.top} width={width} />
			{layout.hasCountStrip && <CountStrip model={model} />}
			{layout.bands.map((band) => (
				<Box key={band[0]?.id} flexShrink={0}>
					{band.map(({id}) => {
						const {Component} = views[id];
						const isFocused = id === model.active && !isStill;
						return (
							<Component
								key={id}
								model={model}
								viewport={viewportIn(model, state.cursors, id)}
								isFocused={isFocused}
							/>
						);
					})}
				</Box>
			))}
			<Spacer />
			{layout.hasTimelineStrip && <TimelineStrip model={model} />}
			{!isStill && <Footer model={model} message={state.message} />}
		</Box>
	);
}
