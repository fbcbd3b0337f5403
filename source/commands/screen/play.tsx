// The replay screen, for `replay` and `demo`.

import type {Dismissals} from '../../alerts/dismissals.ts';
import type {PeekSource} from '../../jump/peek.ts';
import {App} from '../../ui/app.tsx';
import type {CrewSource} from '../../ui/hooks/use-screen-model.ts';
import {type Changes, initialState} from '../../ui/state.ts';
import type {Options} from '../flags/options.ts';
import {chooseTime, chooseWindow, sourcesOf, strictFilter} from '../opening/open-crew.ts';
import {switchedOff} from '../opening/switched-off.ts';
import {ActivityLoader} from './activity-loader.ts';
import {fixedAt, loadOnScreen} from './load-on-screen.tsx';

/** `opening` is what differs from a post-mortem's first screen. */
export async function play(
	options: Options,
	dismissals: Dismissals,
	opening: Changes,
	peekSource?: PeekSource,
): Promise<void> {
	const {inputs, display} = await loadOnScreen(options, false);
	const playhead = chooseTime(options, inputs.crew);
	const at = playhead ?? inputs.crew.end(Date.now());
	const window = fixedAt(playhead, await chooseWindow(options, inputs, at, 'all'));
	const {message, notices} = switchedOff(inputs, dismissals);
	const state = initialState('replay', {
		message,
		playhead,
		filter: strictFilter(options, inputs.crew),
		window,
		overlays: playhead === undefined ? [{id: 'incidents'}] : [],
		...(options.speed && {speed: options.speed}),
		...opening,
	});
	let onChange = (): void => {};
	const activity = new ActivityLoader(options, inputs, () => onChange());
	const source: CrewSource = {
		read: () => ({
			...sourcesOf('replay', inputs, options, dismissals),
			elsewhere: activity.elsewhere,
			switchedOff: notices,
			peekSource,
		}),
		listen(listener) {
			onChange = listener;
		},
	};
	let reading = Promise.resolve();
	// A wider window calls for the transcripts that the first one left unopened.
	const onWindowStart = (since: number): void => {
		reading = reading.then(async () => {
			if (since >= inputs.searches.since || !inputs.choseByAge) return;
			await inputs.reachBack(since);
			onChange();
		});
	};
	const {screen} = display();
	display().show(
		<App
			screen={screen}
			source={source}
			dismissals={dismissals}
			jumpCommand={options.jumpCommand}
			hosts={inputs.hosts}
			initialState={state}
			onWindowStart={onWindowStart}
			onDrawn={(model) => void activity.afterFrame(model)}
		/>,
	);
}
