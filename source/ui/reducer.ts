// The one place where a key becomes a new state.
import * as playback from './actions/playback.ts';
import {answer, ask} from './actions/prompts.ts';
import * as selection from './actions/selection.ts';
import type {Frame} from './frame.ts';
import {type Action, actionOf} from './keys.ts';
import {type Changes, type PaneId, paneIds, type State} from './state.ts';

/** Actions on the world outside the screen, which the caller carries out. */
const effects = ['quit', 'suspend', 'dismiss', 'goToPane', 'goToNext'] as const satisfies Action[];

export type Effect = (typeof effects)[number];

const isEffect = (action: Action | undefined): action is Effect =>
	effects.some((effect) => effect === action);

type Handler = (frame: Frame, key: string) => Changes;

const handlers: Readonly<Record<Exclude<Action, Effect>, Handler>> = {
	up: (frame) => selection.moveBy(frame, -1),
	down: (frame) => selection.moveBy(frame, 1),
	pageUp: (frame) => selection.moveBy(frame, -frame.pageLength),
	pageDown: (frame) => selection.moveBy(frame, frame.pageLength),
	top: (frame) => selection.moveBy(frame, -Infinity),
	bottom: (frame) => selection.moveBy(frame, Infinity),
	nextPane: ({scene}) => selection.focusBeside(scene, 1),
	previousPane: ({scene}) => selection.focusBeside(scene, -1),
	focus: (_, key) => selection.focusOn(paneIds[Number(key) - 1] as PaneId),
	zoom: ({scene}) => ({isZoomed: !scene.state.isZoomed, overlays: []}),

	details: selection.showDetails,
	goThere: selection.goThere,
	incidents: ({scene}) => selection.toggle(scene, 'incidents'),
	feed: ({scene}) => selection.toggle(scene, 'feed'),
	sources: ({scene}) => selection.toggle(scene, 'sources'),
	help: ({scene}) => selection.toggle(scene, 'help'),
	back: ({scene}) => selection.back(scene),

	pickAgent: ({scene}) => ask(scene, 'agent'),
	pickSprint: ({scene}) => ask(scene, 'sprint'),
	pickWindow: ({scene}) => ask(scene, 'window'),
	search: ({scene}) => ask(scene, 'text'),
	askTime: ({scene}) => ask(scene, 'time'),
	filterToAgent: selection.filterToAgent,

	playOrPause: ({scene}) => playback.playOrPause(scene),
	faster: ({scene}) => playback.changeSpeed(scene, 1),
	slower: ({scene}) => playback.changeSpeed(scene, -1),
	seekBack: ({scene}) => playback.seekBy(scene, -0.01),
	seekOn: ({scene}) => playback.seekBy(scene, 0.01),
	leapBack: ({scene}) => playback.seekBy(scene, -0.1),
	leapOn: ({scene}) => playback.seekBy(scene, 0.1),
	stepBack: ({scene}) => playback.step(scene, -1),
	stepOn: ({scene}) => playback.step(scene, 1),
	momentBack: ({scene}) => playback.jumpToMoment(scene, -1),
	momentOn: ({scene}) => playback.jumpToMoment(scene, 1),
	toStart: ({scene}) => playback.seek(scene, scene.start),
	toEnd: () => playback.toEnd,
	follow: () => playback.toEnd,
	zoomIn: ({scene}) => playback.zoomTimeline(scene, 0.5),
	zoomOut: ({scene}) => playback.zoomTimeline(scene, 2),
};

export function reduce(frame: Frame, key: string): State | Effect {
	const {state} = frame.scene;
	const next = (changes: Changes): State => ({...state, message: undefined, ...changes});
	// Ctrl-C and Ctrl-Z work even in the middle of typing.
	if (state.prompt && key !== 'ctrlC' && key !== 'ctrlZ')
		return next(answer(frame, state.prompt, key));
	const action = actionOf(key, frame.context);
	if (action === 'goThere' && frame.target?.pane) return 'goToPane';
	if (isEffect(action)) return action;
	return next(action ? handlers[action](frame, key) : {});
}
