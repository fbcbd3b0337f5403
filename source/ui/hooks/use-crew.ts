import {type Dispatch, useCallback, useEffect, useState} from 'react';
import {Throttle} from '../../terminal/throttle.ts';
import type {Action} from '../reducer.ts';
import type {Changes, State} from '../state.ts';
import type {Sources} from '../world.ts';

/** How a command gives the screen its sources. */
export type CrewSource = {
	read(): Sources;
	/** The listener is called whenever `read` may give something new. */
	listen(listener: () => void): void;
	/** What new sources change in the person's choices, such as a name that now matches. */
	readonly adjust?: (state: State) => Changes;
};

export type Present = Sources & {readonly clock: number};

/** The sources and the clock as they last were, and a function that reads both again at once. */
export function useCrew(source: CrewSource, dispatch: Dispatch<Action>): [Present, () => void] {
	const read = useCallback(() => ({...source.read(), clock: Date.now()}), [source]);
	const [present, setPresent] = useState(read);
	const [throttle] = useState(() => new Throttle());
	const refresh = useCallback(() => {
		throttle.begin();
		setPresent(read());
		if (source.adjust) dispatch({type: 'sourcesChanged', adjust: source.adjust});
	}, [source, read, throttle, dispatch]);
	useEffect(() => source.listen(() => throttle.request(refresh)), [source, throttle, refresh]);
	useEffect(() => throttle.end());
	return [present, refresh];
}
