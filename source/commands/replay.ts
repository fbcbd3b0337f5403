import {Dismissals} from '../alerts/dismissals.ts';
import {stateFolder} from '../settings/folders.ts';
import {Dashboard} from '../ui/dashboard.ts';
import {themeFor} from '../ui/draw/theme.ts';
import {type Changes, initialState} from '../ui/state.ts';
import {fixedAt, loadOnScreen, wantsScreen} from './load-on-screen.ts';
import {chooseTime, chooseWindow, strictFilter} from './open-crew.ts';
import type {Options} from './options.ts';
import * as snapshot from './snapshot.ts';

export async function run(options: Options): Promise<void> {
	if (wantsScreen(options)) await replay(options, new Dismissals(stateFolder()), {});
	else await snapshot.run(options, {at: 'end', window: 'all'});
}

/** `opening` is what differs from a post-mortem's first screen. */
export async function replay(
	options: Options,
	dismissals: Dismissals,
	opening: Changes,
): Promise<void> {
	const {inputs, screen} = await loadOnScreen(options, false);
	const {crew, discovery} = inputs;
	const playhead = chooseTime(options, crew);
	const at = playhead ?? crew.end(Date.now());
	const state = initialState('replay', {
		playhead,
		filter: strictFilter(options, crew),
		window: fixedAt(playhead, chooseWindow(options, inputs, at, 'all')),
		overlays: playhead === undefined ? [{id: 'incidents'}] : [],
		...(options.speed && {speed: options.speed}),
		...opening,
	});
	let isReading = false;
	const dashboard = new Dashboard({
		screen: screen(),
		theme: themeFor(options.ascii),
		state,
		dismissals,
		world: () => ({
			mode: 'replay',
			crew: inputs.crew,
			places: [],
			showsProjects: options.all,
			processSources: inputs.processes.health,
			notices: [...discovery.notices],
		}),
		// A wider window calls for the transcripts that the first one left unopened.
		async onFrame({lens}) {
			if (isReading || lens.view.since >= inputs.since || !discovery.foundTranscripts) return;
			isReading = true;
			inputs.since = lens.view.since;
			inputs.discover();
			await inputs.refresh(undefined, false);
			await inputs.lookAtProcesses();
			isReading = false;
			dashboard.refresh();
		},
	});
	dashboard.start();
}
