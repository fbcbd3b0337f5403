// Keys while something is being typed.
import {timeInCrew} from '../../crew/query/typed-time.ts';
import {formatNear} from '../../text/clock.ts';
import {type Choice, hasPicker} from '../overlays/picker.tsx';
import type {Changes, Prompt, State} from '../state.ts';
import type {ViewModel} from '../view-model.ts';
import {stopAt} from './playback.ts';
import {moveBy, turnPage} from './selection.ts';

const longestText = 200;

export function ask(state: State, kind: Prompt['kind']): Changes {
	return {
		prompt: {kind, text: kind === 'text' ? state.text : ''},
		cursors: {...state.cursors, picker: undefined},
	};
}

function withText({cursors}: State, prompt: Prompt, typed: string): Changes {
	const text = [...typed].slice(0, longestText).join('');
	return {
		prompt: {...prompt, text},
		cursors: {...cursors, picker: undefined},
		...(prompt.kind === 'text' && {text}),
	};
}

/** Pasted text goes to the open field, as one line, and otherwise nowhere. */
export function paste(state: State, text: string): Changes {
	if (!state.prompt) return {};
	const oneLine = text.replace(/^[\r\n]+|[\r\n]+$/g, '').replace(/\p{Cc}+/gu, ' ');
	return withText(state, state.prompt, state.prompt.text + oneLine);
}

export function answer(model: ViewModel, prompt: Prompt, key: string): Changes {
	const type = (text: string): Changes => withText(model.state, prompt, text);
	switch (key) {
		case 'enter':
			return apply(model, prompt);
		case 'escape':
			return {...type(''), prompt: undefined};
		case 'backspace':
			return type([...prompt.text].slice(0, -1).join(''));
		case 'ctrlW':
			return type(prompt.text.replace(/\S*\s*$/, ''));
		case 'ctrlU':
			return type('');
		case 'up':
		case 'shiftTab':
			return moveBy(model, -1);
		case 'down':
		case 'tab':
			return moveBy(model, 1);
		case 'pageUp':
			return turnPage(model, -1);
		case 'pageDown':
			return turnPage(model, 1);
		default:
			return [...key].length === 1 ? type(prompt.text + key) : {};
	}
}

function apply({scene, selectedRow}: ViewModel, prompt: Prompt): Changes {
	if (hasPicker(prompt)) {
		const choice = selectedRow as Choice | undefined;
		return choice ? {...choice.changes(), prompt: undefined} : {message: 'no match'};
	}
	if (prompt.kind === 'text' || prompt.text.trim() === '') return {prompt: undefined};
	const {crew, clock} = scene.world;
	const time = timeInCrew(crew, prompt.text, clock);
	if (time === undefined) return {message: 'not a time; try 02:30'};
	if (time >= scene.start && time <= scene.end) return {...stopAt(time), prompt: undefined};
	const [edge, word] = time < scene.start ? [scene.start, 'starts'] : [scene.end, 'ends'];
	return {
		...stopAt(edge),
		prompt: undefined,
		message: `The timeline ${word} at ${formatNear(edge, time)}`,
	};
}
