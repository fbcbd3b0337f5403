// What each key, click and paste asks for, given what the person sees.
import type {Alarm} from '../../crew/snapshot/alarms.ts';
import type {MouseEvent, PasteEvent} from '../../terminal/keyboard.ts';
import {contextOf, selectedTarget} from '../cursor.ts';
import {actionOf, type KeyAction} from '../keys.ts';
import type {ScreenModel} from '../screen-model.ts';
import {type Changes, type Cursors, type PaneId, paneIds} from '../state.ts';
import {click, wheel} from './mouse.ts';
import * as playback from './playback.ts';
import {answer, ask, paste} from './prompts.ts';
import * as selection from './selection.ts';
import {reverse, sortByNext} from './sorting.ts';

export type Input = {readonly type: 'key'; readonly key: string} | MouseEvent | PasteEvent;

/** What is to be done outside the screen. */
export type Effect =
	| {readonly type: 'quit'}
	| {readonly type: 'suspend'}
	| {readonly type: 'dismiss'; readonly alarms: readonly Alarm[]}
	| {readonly type: 'jump'; readonly agent: string; readonly pane: string | undefined}
	| {readonly type: 'jumpToNext'};

type Response = Changes & {readonly effect?: Effect};

type Handler = (model: ScreenModel, cursors: Cursors, key: string) => Response;

function jump(model: ScreenModel, cursors: Cursors): Response {
	const {agent, pane} = selectedTarget(model, cursors);
	return agent ? {effect: {type: 'jump', agent, pane}} : {message: 'This row has no agent'};
}

const handlers: Readonly<Record<KeyAction, Handler>> = {
	up: (model, cursors) => selection.moveBy(model, cursors, -1),
	down: (model, cursors) => selection.moveBy(model, cursors, 1),
	pageUp: (model, cursors) => selection.turnPage(model, cursors, -1),
	pageDown: (model, cursors) => selection.turnPage(model, cursors, 1),
	top: (model, cursors) => selection.moveBy(model, cursors, -Infinity),
	bottom: (model, cursors) => selection.moveBy(model, cursors, Infinity),
	nextPane: (model) => selection.focusBeside(model, 1),
	previousPane: (model) => selection.focusBeside(model, -1),
	focus: (_model, _cursors, key) => selection.focusOn(paneIds[Number(key) - 1] as PaneId),
	focusTotals: () => selection.focusOn('totals'),
	groupNext: (model) => selection.regroup(model, 1),
	groupPrevious: (model) => selection.regroup(model, -1),
	zoom: ({choices}) => ({isZoomed: !choices.isZoomed, overlays: []}),
	sortNext: (model) => sortByNext(model, 1),
	sortPrevious: (model) => sortByNext(model, -1),
	reverse,

	details: selection.open,
	seekToRow: (model, cursors) =>
		selectedTarget(model, cursors).pane
			? jump(model, cursors)
			: selection.seekToRow(model, cursors),
	incidents: (model) => selection.toggle(model, 'incidents'),
	feed: (model) => selection.toggle(model, 'feed'),
	sources: (model) => selection.toggle(model, 'sources'),
	help: (model) => selection.toggle(model, 'help'),
	back: selection.back,

	pickAgent: (model) => ask(model, 'agent'),
	pickSprint: (model) => ask(model, 'sprint'),
	pickProject: (model) => ask(model, 'project'),
	pickWindow: (model) => ask(model, 'window'),
	search: (model) => ask(model, 'text'),
	askTime: (model) => ask(model, 'time'),
	filterToAgent: selection.filterToAgent,

	playOrPause: playback.playOrPause,
	faster: (model) => playback.changeSpeed(model, 1),
	slower: (model) => playback.changeSpeed(model, -1),
	seekBack: (model) => playback.seekBy(model, -0.01),
	seekOn: (model) => playback.seekBy(model, 0.01),
	leapBack: (model) => playback.seekBy(model, -0.1),
	leapOn: (model) => playback.seekBy(model, 0.1),
	stepBack: (model) => playback.step(model, -1),
	stepOn: (model) => playback.step(model, 1),
	momentBack: (model) => playback.jumpToMoment(model, -1),
	momentOn: (model) => playback.jumpToMoment(model, 1),
	toStart: (model) => playback.seek(model, model.start),
	toEnd: () => playback.toEnd,
	zoomIn: (model) => playback.zoomTimeline(model, 0.5),
	zoomOut: (model) => playback.zoomTimeline(model, 2),

	peek: selection.togglePeek,
	jumpToAgent: jump,
	jumpToNext: () => ({effect: {type: 'jumpToNext'}}),
	dismiss: (model, cursors) => ({
		effect: {type: 'dismiss', alarms: selection.selectedAlarms(model, cursors)},
	}),
	suspend: () => ({effect: {type: 'suspend'}}),
	quit: () => ({effect: {type: 'quit'}}),
};

export function respond(input: Input, model: ScreenModel, cursors: Cursors): Response {
	const {prompt} = model.choices;
	if (input.type === 'paste') return paste(prompt, input.text);
	if (input.type === 'click') return click(model, cursors, input);
	if (input.type === 'wheel') return wheel(model, cursors, input);
	const {key} = input;
	// Ctrl-C and Ctrl-Z work even in the middle of typing.
	if (prompt && key !== 'ctrlC' && key !== 'ctrlZ') return answer(model, cursors, prompt, key);
	const action = actionOf(key, contextOf(model));
	return action ? handlers[action](model, cursors, key) : {};
}
