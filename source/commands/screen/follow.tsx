// The live screen: follows the sources, and alerts.

import {Dismissals} from '../../alerts/dismissals.ts';
import {Follower} from '../../input/following/follower.ts';
import {startSaving} from '../../input/following/saving.ts';
import type {PeekSource} from '../../jump/peek.ts';
import {peekAt} from '../../jump/peek.ts';
import {stateFolder} from '../../system/folders.ts';
import {App} from '../../ui/app.tsx';
import type {CrewSource} from '../../ui/hooks/use-screen-model.ts';
import type {ScreenModel} from '../../ui/screen-model.ts';
import {initialState} from '../../ui/state.ts';
import type {Options} from '../flags/options.ts';
import {
	chooseTime,
	chooseWindow,
	describeTooOld,
	filterNamesOf,
	sourcesOf,
} from '../opening/open-crew.ts';
import {switchedOff} from '../opening/switched-off.ts';
import {ActivityLoader} from './activity-loader.ts';
import {startAlerts} from './live-alerts.ts';
import {defaultWindow, matchNames} from './live-view.ts';
import {fixedAt, loadOnScreen} from './load-on-screen.tsx';

export async function follow(options: Options): Promise<void> {
	const {flags} = options;
	const {inputs, display} = await loadOnScreen({...options, withUnlogged: true}, true);
	const playhead = chooseTime(options, inputs.crew);
	const at = playhead ?? inputs.crew.present(Date.now());
	const filterNames = filterNamesOf(options);
	const dismissals = new Dismissals(stateFolder());
	let {message, notices} = switchedOff(inputs, dismissals);
	const state = initialState('live', {
		message,
		playhead,
		window: fixedAt(
			playhead,
			await chooseWindow(options, inputs, at, defaultWindow(options, inputs, at)),
		),
		isWindowChosen: (flags.since ?? flags.at) !== undefined,
		filterNames,
		...matchNames(inputs.crew, filterNames),
		...(options.speed && {speed: options.speed}),
	});

	const {screen} = display();
	let trouble: string | undefined;
	/** A message that the screen has yet to show. */
	let news: string | undefined;
	let onChange = (): void => {};
	const saving = startSaving(
		inputs,
		() => {
			const latest = switchedOff(inputs, dismissals);
			if (latest.message !== message) news = latest.message;
			({message, notices} = latest);
			checkAlerts();
			onChange();
		},
		() => screen.leave(),
	);
	/** After a sleep, neither a local agent nor a host is to be taken for silent. */
	const checkForGaps = (): void => {
		saving.checkForSleep();
		inputs.hosts.checkForSilence();
	};
	const checkAlerts = startAlerts({
		settings: options.alerts,
		screen,
		dismissals,
		hosts: inputs.hosts,
		crew() {
			checkForGaps();
			return inputs.crew;
		},
		projects: filterNames.projects,
		onVisit: () => onChange(),
		onTrouble(latest) {
			trouble = latest;
			onChange();
		},
	});
	const follower = new Follower(inputs, () => {
		saving.noteChange();
		checkAlerts();
		onChange();
	});
	const tooOldNote = inputs.reports.length === 0 ? describeTooOld(inputs) : undefined;
	inputs.hosts.onChange = () => {
		checkAlerts();
		onChange();
	};
	const peekSource: PeekSource = (destination) => peekAt(destination, inputs.hosts);
	const activity = new ActivityLoader(options, inputs, () => onChange());
	const source: CrewSource = {
		read() {
			checkForGaps();
			return {
				...sourcesOf('live', inputs, options, dismissals),
				elsewhere: activity.elsewhere,
				polling: follower.polling,
				peekSource,
				tooOldNote,
				trouble,
				switchedOff: notices,
			};
		},
		listen(listener) {
			onChange = listener;
			// The first frame has been drawn by now.
			void inputs.hosts.open();
			void follower.start(options.poll).then(() => follower.polling && listener());
		},
		adjust(current) {
			// What a pipe holds is not known at the start, so the default window may change.
			const mayChange = !current.isWindowChosen && inputs.files.pipes.size > 0;
			const window = mayChange ? defaultWindow(options, inputs, Date.now()) : current.window;
			const changes = {
				...matchNames(inputs.crew, current.filterNames),
				window,
				...(news && {message: news}),
			};
			news = undefined;
			return changes;
		},
	};
	const onWindowStart = (since: number): void => {
		// A wider window calls for the transcripts that the first one left unopened.
		if (inputs.window.moveTo(since)) follower.search();
	};
	const onDrawn = (model: ScreenModel): void => {
		void inputs.hosts.reachBack(model.query.view.since);
		void activity.afterFrame(model);
		checkAlerts();
	};
	display().show(
		<App
			screen={screen}
			source={source}
			dismissals={dismissals}
			jumpCommand={options.jumpCommand}
			hosts={inputs.hosts}
			initialState={state}
			onWindowStart={onWindowStart}
			onDrawn={onDrawn}
		/>,
	);
}
