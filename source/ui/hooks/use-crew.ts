import {type Dispatch, useCallback, useEffect, useState} from 'react';
import {Throttle} from '../../terminal/throttle.ts';
import type {Action} from '../reducer.ts';
import type {Changes, State} from '../state.ts';
import type {Sources} from '../world.ts';

/** How a command gives the screen its sources. */
export type Feed = {
	read(): Sources;
	/** The listener is called whenever `read` may give something new. */
	listen(listener: () => void): void;
	/** What new sources change in the person's choices, such as a name that now matches. */
	readonly adjust?: (state: State) => Changes;
};

export type Present = Sources & {readonly clock: number};

/** The sources and the clock as they last were, and a function that reads both again at once. */
export function useCrew(feed: Feed, dispatch: Dispatch<Action>): [Present, () => void] {
	const read = useCallback(() => ({...feed.read(), clock: Date.now()}), [feed]);
	const [present, setPresent] = useState(read);
	const [throttle] = useState(() => new Throttle());
	const refresh = useCallback(() => {
		throttle.begin();
		setPresent(read());
		if (feed.adjust) dispatch({type: 'change', change: feed.adjust});
	}, [feed, read, throttle, dispatch]);
	useEffect(() => feed.listen(() => throttle.request(refresh)), [feed, throttle, refresh]);
	useEffect(() => throttle.end());
	return [present, refresh];
}
