// The last line: what is being typed, else the answer to the last key, else key hints.
import type {ReactElement} from 'react';
import {Lines} from '../../terminal/lines.tsx';
import {
	bold,
	dim,
	joined,
	type Line,
	line,
	span,
	spread,
	widthOf,
} from '../../terminal/styled-text.ts';
import {contextOf} from '../cursor.ts';
import {type Context, type KeyAction, keyFor} from '../keys.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {Prompt} from '../state.ts';

const promptLabels: Readonly<Record<Prompt['kind'], string>> = {
	agent: 'agent:',
	sprint: 'sprint:',
	project: 'project:',
	window: 'look back:',
	text: '/',
	time: 'go to:',
};

type Props = {readonly model: ScreenModel; readonly message: string | undefined};

export function Footer(props: Props): ReactElement {
	return <Lines lines={[footerLine(props)]} width={props.model.size.width} />;
}

function footerLine({model, message}: Props): Line {
	const {prompt} = model.choices;
	const {width} = model.size;
	if (!prompt) return message ? line(' ', span(message, 'accent')) : hints(model, contextOf(model));
	// The end of a long text, which is where the typing is.
	const visible = [...prompt.text].slice(-Math.floor(width / 2)).join('');
	const typed = line(
		' ',
		bold(promptLabels[prompt.kind]),
		` ${visible}`,
		span(' ', 'plain', 'badge'),
	);
	const advice =
		prompt.kind === 'time' ? '02:30, 20m ago or ISO 8601' : 'enter applies, esc cancels';
	const remark = line(message ? span(message, 'warn') : dim(advice), ' ');
	return message || widthOf(typed) + widthOf(remark) < width ? spread(typed, remark, width) : typed;
}

type Hint = readonly [word: string, ...actions: KeyAction[]];

/** Most useful first. */
function hintsFor(model: ScreenModel, context: Context): (Hint | false)[] {
	const {choices, mode, isLive} = model;
	if (context === 'prose')
		return [choices.overlays.length > 0 && ['close', 'back'], ['scroll', 'up', 'down']];
	const playing: Hint = [isLive || choices.isPlaying ? 'pause' : 'play', 'playOrPause'];
	const backToLive: Hint | false = mode === 'live' && !isLive && ['live', 'toEnd'];
	if (choices.overlays.at(-1)?.id === 'jump')
		return [
			['close', 'back'],
			['go there', 'seekToRow'],
		];
	if (context === 'list') {
		const isDetails = choices.overlays.at(-1)?.id === 'details';
		return [
			['close', 'back'],
			['go to its time', 'seekToRow'],
			!isDetails && ['details', 'details'],
			['only its agent', 'filterToAgent'],
			backToLive,
			playing,
		];
	}
	const hasPanes = isLive && model.snapshot.agents.some(({panes}) => panes.length > 0);
	const isNarrowed = model.isFiltered || choices.text !== '';
	if (model.isPeeking)
		return [
			backToLive,
			['close', 'back'],
			isLive && ['go there', 'jumpToAgent'],
			['other agent', 'up', 'down'],
			[choices.isZoomed ? 'less' : 'more', 'zoom'],
			isLive && ['dismiss', 'dismiss'],
		];
	return [
		backToLive,
		!isLive && playing,
		(choices.isZoomed || isNarrowed) && [choices.isZoomed ? 'unzoom' : 'clear', 'back'],
		!isLive && ['seek', 'seekBack', 'seekOn'],
		(hasPanes || (mode === 'replay' && model.peekSource !== undefined)) && ['peek', 'peek'],
		hasPanes && ['go there', 'jumpToAgent'],
		hasPanes && model.undismissedAlarms().length > 0 && ['go to next', 'jumpToNext'],
		choices.focus === 'totals' && ['regroup', 'groupNext'],
		['details', 'details'],
		['agent', 'pickAgent'],
		['sprint', 'pickSprint'],
		Boolean(model.showsProjects) && ['project', 'pickProject'],
		!isLive && ['incident', 'momentBack', 'momentOn'],
		['focus', 'nextPane'],
		['filter', 'search'],
		isLive && model.snapshot.alarms.length > 0 && ['dismiss', 'dismiss'],
		choices.focus !== 'totals' && [model.snapshot.cost ? 'money' : 'time', 'focusTotals'],
		['sort', 'sortNext'],
		['incidents', 'incidents'],
		['events', 'feed'],
		isLive && playing,
		['zoom', 'zoom'],
		['look back', 'pickWindow'],
	];
}

function hints(model: ScreenModel, context: Context): Line {
	const draw = ([word, ...actions]: Hint): Line =>
		line(bold(actions.map((action) => keyFor(action, context)).join('')), dim(` ${word}`));
	const always = [draw(['help', 'help']), draw(['quit', 'quit'])];
	const all = (some: readonly Line[]): Line => line(' ', joined([...some, ...always], '  '));
	const shown: Line[] = [];
	for (const hint of hintsFor(model, context)) {
		if (hint && widthOf(all([...shown, draw(hint)])) <= model.size.width) shown.push(draw(hint));
	}
	return all(shown);
}
