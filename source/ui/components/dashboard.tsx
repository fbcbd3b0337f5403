import {Box, Spacer} from 'ink';
import type {ReactElement} from 'react';
import {Lines} from '../../terminal/lines.tsx';
import {CountStrip} from '../bars/count-strip.tsx';
import {Footer} from '../bars/footer.tsx';
import {TimelineStrip} from '../panes/timeline.tsx';
import {views} from '../registry.ts';
import type {ViewModel} from '../view-model.ts';

/** The whole screen, or with no height a printed frame. */
export function Dashboard({model}: {readonly model: ViewModel}): ReactElement {
	const {scene, layout} = model;
	const {width, height} = scene.world.size;
	const isStill = scene.world.mode === 'still';
	return (
		<Box flexDirection="column" width={width} height={isStill ? undefined : height}>
			<Lines lines={layout.top} width={width} />
			{layout.hasCountStrip && <CountStrip scene={scene} />}
			{layout.bands.map((band) => (
				<Box key={band[0]?.id} flexShrink={0}>
					{band.map(({id}) => {
						const {Component} = views[id];
						const isFocused = id === model.active && !isStill;
						return (
							<Component
								key={id}
								scene={scene}
								viewport={model.viewport(id)}
								isFocused={isFocused}
							/>
						);
					})}
				</Box>
			))}
			<Spacer />
			{layout.hasTimelineStrip && <TimelineStrip scene={scene} />}
			{!isStill && <Footer scene={scene} context={model.context} message={model.state.message} />}
		</Box>
	);
}
