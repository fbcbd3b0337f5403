import {useInput} from 'ink';
import {useEffect} from 'react';
import {keyName} from '../../terminal/key-names.ts';
import type {Keyboard} from '../../terminal/keyboard.ts';
import type {Input} from '../actions/respond.ts';

/** Keys, clicks and pastes, in the order in which they came. */
export function useInputs(keyboard: Keyboard, onInput: (input: Input) => void): void {
	useInput((text, key) => {
		const name = keyName(text, key);
		if (name) onInput({type: 'key', key: name});
	});
	useEffect(() => {
		keyboard.on('event', onInput);
		return () => void keyboard.off('event', onInput);
	}, [keyboard, onInput]);
}
