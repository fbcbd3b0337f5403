import type {Changes, Choices, UiState} from './state.ts';

/** `choices` stays the same object unless one of them changes, so that the model is not made anew. */
export function reduce(state: UiState, changes: Changes): UiState {
	const {cursors, message, ...chosen} = {message: state.message, ...changes};
	const isSame = Object.entries(chosen).every(
		([name, value]) => value === state.choices[name as keyof Choices],
	);
	return {
		choices: isSame ? state.choices : {...state.choices, ...chosen},
		cursors: {...state.cursors, ...cursors},
		message,
	};
}
