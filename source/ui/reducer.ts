// The one place where anything that the person does becomes a new state.
import type {MouseEvent, PasteEvent} from '../terminal/keyboard.ts';
import {afterJump, type Jumped} from './actions/jumping.ts';
import {click, wheel} from './actions/mouse.ts';
import * as playback from './actions/playback.ts';
import {answer, ask, paste} from './actions/prompts.ts';
import * as selection from './actions/selection.ts';
import {reverse, sortByNext} from './actions/sorting.ts';
import {actionOf, type KeyAction} from './keys.ts';
import {type Changes, type Effect, type PaneId, paneIds, type State} from './state.ts';
import {ViewModel} from './view-model.ts';
import type {World} from './world.ts';

export type Input = {readonly type: 'key'; readonly key: string} | MouseEvent | PasteEvent;

/** `world` is the one that the person was looking at. */
export type Action =
	| {readonly type: 'input'; readonly world: World; readonly inputs: readonly Input[]}
	| {readonly type: 'play'; readonly world: World; readonly elapsed: number}
	| {readonly type: 'message'; readonly message: string}
	| Jumped
	| {readonly type: 'sourcesChanged'; readonly adjust: (state: State) => Changes};

type Handler = (model: ViewModel, key: string) => Changes;

const withEffect = ({state}: ViewModel, effect: Effect): Changes => ({
	effects: [...state.effects, effect],
});

function jump(model: ViewModel): Changes {
	const {agent, pane} = model.target ?? {};
	return agent
		? withEffect(model, {type: 'jump', agent, pane})
		: {message: 'This row has no agent'};
}

const handlers: Readonly<Record<KeyAction, Handler>> = {
	up: (model) => selection.moveBy(model, -1),
	down: (model) => selection.moveBy(model, 1),
	pageUp: (model) => selection.turnPage(model, -1),
	pageDown: (model) => selection.turnPage(model, 1),
	top: (model) => selection.moveBy(model, -Infinity),
	bottom: (model) => selection.moveBy(model, Infinity),
	nextPane: ({state}) => selection.focusBeside(state, 1),
	previousPane: ({state}) => selection.focusBeside(state, -1),
	focus: (_, key) => selection.focusOn(paneIds[Number(key) - 1] as PaneId),
	focusTotals: () => selection.focusOn('totals'),
	groupNext: (model) => selection.regroup(model, 1),
	groupPrevious: (model) => selection.regroup(model, -1),
	zoom: ({state}) => ({isZoomed: !state.isZoomed, overlays: []}),
	sortNext: (model) => sortByNext(model, 1),
	sortPrevious: (model) => sortByNext(model, -1),
	reverse,

	details: selection.open,
	seekToRow: (model) => (model.target?.pane ? jump(model) : selection.seekToRow(model)),
	incidents: ({state}) => selection.toggle(state, 'incidents'),
	feed: ({state}) => selection.toggle(state, 'feed'),
	sources: ({state}) => selection.toggle(state, 'sources'),
	help: ({state}) => selection.toggle(state, 'help'),
	back: ({scene}) => selection.back(scene),

	pickAgent: ({state}) => ask(state, 'agent'),
	pickSprint: ({state}) => ask(state, 'sprint'),
	pickWindow: ({state}) => ask(state, 'window'),
	search: ({state}) => ask(state, 'text'),
	askTime: ({state}) => ask(state, 'time'),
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
	zoomIn: ({scene}) => playback.zoomTimeline(scene, 0.5),
	zoomOut: ({scene}) => playback.zoomTimeline(scene, 2),

	jumpToAgent: jump,
	jumpToNext: (model) => withEffect(model, {type: 'jumpToNext'}),
	dismiss: (model) =>
		withEffect(model, {
			type: 'dismiss',
			alarms: selection.selectedAlarms(model),
			at: model.scene.at,
		}),
	suspend: (model) => withEffect(model, {type: 'suspend'}),
	quit: (model) => withEffect(model, {type: 'quit'}),
};

export function reduce(state: State, action: Action): State {
	switch (action.type) {
		case 'message':
			return {...state, message: action.message};
		case 'jumped':
			return {...state, ...afterJump(state, action)};
		case 'sourcesChanged':
			return {...state, ...action.adjust(state)};
		case 'play': {
			const {scene} = new ViewModel(action.world, state);
			return state.isPlaying ? {...state, ...playback.advance(scene, action.elapsed)} : state;
		}
		case 'input':
			return action.inputs.reduce((before, input) => apply(input, action.world, before), state);
	}
}

function apply(input: Input, world: World, state: State): State {
	return {...state, message: undefined, ...changesFor(new ViewModel(world, state), input)};
}

function changesFor(model: ViewModel, input: Input): Changes {
	if (input.type === 'paste') return paste(model.state, input.text);
	if (input.type === 'click') return click(model, input);
	if (input.type === 'wheel') return wheel(model, input);
	const {key} = input;
	const {prompt} = model.state;
	// Ctrl-C and Ctrl-Z work even in the middle of typing.
	if (prompt && key !== 'ctrlC' && key !== 'ctrlZ') return answer(model, prompt, key);
	const action = actionOf(key, model.context);
	return action ? handlers[action](model, key) : {};
}
