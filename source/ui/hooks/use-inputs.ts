import {type Key, useInput} from 'ink';
import {useCallback, useEffect, useRef} from 'react';
import {keyName} from '../../terminal/key-names.ts';
import type {Keyboard} from '../../terminal/keyboard.ts';
import type {Input} from '../reducer.ts';

/** Keys, clicks and pastes. Those that arrive together are handed over together, and drawn once. */
export function useInputs(keyboard: Keyboard, onInputs: (inputs: readonly Input[]) => void): void {
	const queue = useRef<Input[]>([]);
	const handOver = useRef(onInputs);
	handOver.current = onInputs;
	const add = useCallback((input: Input): void => {
		if (queue.current.push(input) === 1)
			setImmediate(() => handOver.current(queue.current.splice(0)));
	}, []);
	const onKey = useCallback(
		(text: string, key: Key): void => {
			const name = keyName(text, key);
			if (name) add({type: 'key', key: name});
		},
		[add],
	);
	useInput(onKey);
	useEffect(() => {
		keyboard.on('event', add);
		return () => void keyboard.off('event', add);
	}, [keyboard, add]);
}
