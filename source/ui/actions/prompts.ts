// Keys while something is being typed.
import {timeInCrew} from '../../crew/typed-time.ts';
import {formatNear} from '../../text/clock.ts';
import type {Frame} from '../frame.ts';
import {choicesOf, hasPicker} from '../overlays/picker.ts';
import type {Scene} from '../scene.ts';
import type {Changes, Prompt} from '../state.ts';
import {stopAt} from './playback.ts';
import {moveBy} from './selection.ts';

const longestText = 200;

export function ask({state}: Scene, kind: Prompt['kind']): Changes {
	return {
		prompt: {kind, text: kind === 'text' ? state.text : ''},
		cursors: {...state.cursors, picker: undefined},
	};
}

export function answer(frame: Frame, prompt: Prompt, key: string): Changes {
	const {scene} = frame;
	const type = (text: string): Changes => ({
		prompt: {...prompt, text},
		cursors: {...scene.state.cursors, picker: undefined},
		...(prompt.kind === 'text' && {text}),
	});
	switch (key) {
		case 'enter':
			return apply(frame, prompt);
		case 'escape':
			return {...type(''), prompt: undefined};
		case 'backspace':
			return type([...prompt.text].slice(0, -1).join(''));
		case 'ctrlU':
			return type('');
		case 'up':
		case 'shiftTab':
			return moveBy(frame, -1);
		case 'down':
		case 'tab':
			return moveBy(frame, 1);
		case 'pageUp':
			return moveBy(frame, -frame.pageLength);
		case 'pageDown':
			return moveBy(frame, frame.pageLength);
		default:
			return [...key].length === 1 && prompt.text.length < longestText
				? type(prompt.text + key)
				: {};
	}
}

function apply({scene, selected}: Frame, prompt: Prompt): Changes {
	if (hasPicker(prompt)) {
		const choice = choicesOf(scene)[selected];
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
