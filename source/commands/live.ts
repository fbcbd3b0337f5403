import {Dismissals} from '../alerts/dismissals.ts';
import {Follower} from '../input/follower.ts';
import {stateFolder} from '../settings/folders.ts';
import {Dashboard} from '../ui/dashboard.ts';
import {themeFor} from '../ui/draw/theme.ts';
import type {Scene} from '../ui/scene.ts';
import {initialState} from '../ui/state.ts';
import {startAlerts} from './live-alerts.ts';
import {defaultWindow, matchAwaited} from './live-view.ts';
import {fixedAt, loadOnScreen, wantsScreen} from './load-on-screen.ts';
import {chooseTime, chooseWindow} from './open-crew.ts';
import type {Options} from './options.ts';
import * as snapshot from './snapshot.ts';

export async function run(options: Options): Promise<void> {
	await (wantsScreen(options) ? follow(options) : snapshot.run(options));
}

async function follow(options: Options): Promise<void> {
	const {flags} = options;
	const {inputs, screen: openScreen} = await loadOnScreen(options, true);
	const playhead = chooseTime(options, inputs.crew);
	const at = playhead ?? inputs.crew.present(Date.now());
	let window = fixedAt(
		playhead,
		chooseWindow(options, inputs, at, defaultWindow(options, inputs, at)),
	);
	const awaited = {agents: flags.agent, sprints: flags.sprint};
	const state = initialState('live', {
		playhead,
		window,
		...matchAwaited(inputs.crew, {filter: {}, awaited}),
		...(options.speed && {speed: options.speed}),
	});

	const screen = openScreen();
	const dismissals = new Dismissals(stateFolder());
	let trouble: string | undefined;
	const checkAlerts = startAlerts({
		settings: options.alerts,
		screen,
		dismissals,
		crew: () => inputs.crew,
		onTrouble(latest) {
			trouble = latest;
			dashboard.refresh();
		},
	});

	const follower = new Follower(inputs, () => {
		checkAlerts();
		// What a pipe holds is not known at the start, so until the person picks a window it may change.
		const isDefault = (flags.since ?? flags.at) === undefined && dashboard.state.window === window;
		if (isDefault && inputs.files.pipes.size > 0)
			window = defaultWindow(options, inputs, Date.now());
		dashboard.refresh({...matchAwaited(inputs.crew, dashboard.state), ...(isDefault && {window})});
	});

	const onFrame = (scene: Scene): void => {
		checkAlerts();
		// A wider window calls for the transcripts that the first one left unopened.
		if (scene.lens.view.since < inputs.since) {
			inputs.since = scene.lens.view.since;
			follower.search();
		}
	};
	const dashboard = new Dashboard({
		screen,
		theme: themeFor(options.ascii),
		state,
		dismissals,
		onFrame,
		world: () => ({
			mode: 'live',
			crew: inputs.crew,
			places: [...inputs.discovery.places],
			notices: [...inputs.discovery.notices],
			showsProjects: options.all,
			processSources: inputs.processes.health,
			polling: follower.polling,
			trouble,
		}),
	});
	dashboard.start();
	await follower.start(options.poll);
	dashboard.refresh();
}
