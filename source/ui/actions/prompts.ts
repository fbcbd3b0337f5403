// Keys while something is being typed.
import {timeInCrew} from '../../crew/query/typed-time.ts';
import {formatNear} from '../../text/clock.ts';
import {selectedRow} from '../cursor.ts';
import {type Choice, hasPicker} from '../overlays/picker.tsx';
import type {ScreenModel} from '../screen-model.ts';
import type {Changes, Cursors, Prompt} from '../state.ts';
import {stopAt} from './playback.ts';
import {moveBy, turnPage} from './selection.ts';

const longestText = 200;

export function ask({choices}: ScreenModel, kind: Prompt['kind']): Changes {
	return {
		prompt: {kind, text: kind === 'text' ? choices.text : ''},
		cursors: {picker: undefined},
	};
}

function withText(prompt: Prompt, typed: string): Changes {
	const text = [...typed].slice(0, longestText).join('');
	return {
		prompt: {...prompt, text},
		cursors: {picker: undefined},
		...(prompt.kind === 'text' && {text}),
	};
}

/** Pasted text goes to the open field, as one line, and otherwise nowhere. */
export function paste(prompt: Prompt | undefined, text: string): Changes {
	if (!prompt) return {};
	const oneLine = text.replace(/^[\r\n]+|[\r\n]+$/g, '').replace(/\p{Cc}+/gu, ' ');
	return withText(prompt, prompt.text + oneLine);
}

export function answer(model: ScreenModel, cursors: Cursors, prompt: Prompt, key: string): Changes {
	const type = (text: string): Changes => withText(prompt, text);
	switch (key) {
		case 'enter':
			return apply(model, cursors, prompt);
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
			return moveBy(model, cursors, -1);
		case 'down':
		case 'tab':
			return moveBy(model, cursors, 1);
		case 'pageUp':
			return turnPage(model, cursors, -1);
		case 'pageDown':
			return turnPage(model, cursors, 1);
		default:
			return [...key].length === 1 ? type(prompt.text + key) : {};
	}
}

function apply(model: ScreenModel, cursors: Cursors, prompt: Prompt): Changes {
	if (hasPicker(prompt)) {
		const choice = selectedRow(model, cursors) as Choice | undefined;
		return choice ? {...choice.changes(), prompt: undefined} : {message: 'no match'};
	}
	if (prompt.kind === 'text' || prompt.text.trim() === '') return {prompt: undefined};
	const {crew, clock} = model;
	const time = timeInCrew(crew, prompt.text, clock);
	if (time === undefined) return {message: 'not a time; try 02:30'};
	if (time >= model.start && time <= model.end) return {...stopAt(time), prompt: undefined};
	const [edge, word] = time < model.start ? [model.start, 'starts'] : [model.end, 'ends'];
	return {
		...stopAt(edge),
		prompt: undefined,
		message: `The timeline ${word} at ${formatNear(edge, time)}`,
	};
}
