// Hooks bring the *world* (crew, clock, size), and the reducer keeps the *state* (what the person
// has chosen). The ViewModel makes rows and a layout of the two, which the components draw.
import {type ReactElement, useEffect, useMemo, useReducer, useState} from 'react';
import type {Dismissals} from '../alerts/dismissals.ts';
import type {Screen} from '../terminal/screen.ts';
import {Dashboard} from './components/dashboard.tsx';
import {useClock} from './hooks/use-clock.ts';
import {type CrewSource, useCrew} from './hooks/use-crew.ts';
import {useDueTotals} from './hooks/use-due-totals.ts';
import {useInputs} from './hooks/use-inputs.ts';
import {usePlayback} from './hooks/use-playback.ts';
import {useSideEffects} from './hooks/use-side-effects.ts';
import {useSize} from './hooks/use-size.ts';
import {RecentTotals} from './recent-totals.ts';
import {reduce} from './reducer.ts';
import type {Scene} from './scene.ts';
import type {State} from './state.ts';
import {ViewModel} from './view-model.ts';

type AppProps = {
	readonly screen: Screen;
	readonly source: CrewSource;
	readonly dismissals: Dismissals;
	readonly initialState: State;
	/** Called after each frame that shows another time, window or crew. */
	readonly onScene: (scene: Scene) => void;
};

export function App({screen, source, dismissals, initialState, onScene}: AppProps): ReactElement {
	const [state, dispatch] = useReducer(reduce, initialState);
	const [present, refresh] = useCrew(source, dispatch);
	const size = useSize(screen);
	const [totals] = useState(() => new RecentTotals());
	const world = useMemo(
		() => ({...present, size, totals, isDismissed: dismissals.has}),
		[present, size, totals, dismissals],
	);
	const model = new ViewModel(world, state);
	const {scene} = model;

	useInputs(screen.keyboard, (inputs) => dispatch({type: 'input', world, inputs}));
	useClock(scene, dismissals, refresh);
	useDueTotals(model, refresh);
	usePlayback(scene, (elapsed) => dispatch({type: 'play', world, elapsed}));
	useSideEffects(state.effects, {scene, screen, dismissals, dispatch, refresh});
	useEffect(() => void onScene(scene), [onScene, scene]);
	return <Dashboard model={model} />;
}
