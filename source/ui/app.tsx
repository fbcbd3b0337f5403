// The reducer keeps what the person has chosen. Hooks bring the crew, the clock and the size, and
// derive from them all the model that the components draw.

import {type ReactElement, useEffect, useReducer} from 'react';
import type {Dismissals} from '../alerts/dismissals.ts';
import type {Hosts} from '../hosts/hosts.ts';
import type {Screen} from '../terminal/screen.ts';
import {advance} from './actions/playback.ts';
import {respond} from './actions/respond.ts';
import {useClock} from './hooks/use-clock.ts';
import {useInputs} from './hooks/use-inputs.ts';
import {usePeek} from './hooks/use-peek.ts';
import {usePlayback} from './hooks/use-playback.ts';
import {useRefresh} from './hooks/use-refresh.ts';
import {type CrewSource, useScreenModel} from './hooks/use-screen-model.ts';
import {useSideEffects} from './hooks/use-side-effects.ts';
import {useSize} from './hooks/use-size.ts';
import {PeekContext} from './panes/peek.tsx';
import {reduce} from './reducer.ts';
import type {ScreenModel} from './screen-model.ts';
import {Dashboard} from './screens/dashboard.tsx';
import type {UiState} from './state.ts';

type AppProps = {
	readonly screen: Screen;
	readonly source: CrewSource;
	readonly dismissals: Dismissals;
	/** The setting `jump.command`. */
	readonly jumpCommand: string | undefined;
	readonly hosts: Hosts;
	readonly initialState: UiState;
	/** Is told the start of the view's window, after the first frame and whenever it changes. */
	readonly onWindowStart: (since: number) => void;
	/** Called after each frame that shows another crew, time or choice. */
	readonly onDrawn?: (model: ScreenModel) => void;
};

export function App(props: AppProps): ReactElement {
	const {screen, source, dismissals, jumpCommand, hosts, onWindowStart, onDrawn} = props;
	const [state, dispatch] = useReducer(reduce, props.initialState);
	const handle = useScreenModel(source, useSize(screen), state, dispatch);
	const {model, latest, apply, reread} = handle;
	const peek = usePeek(handle, state.cursors);
	const refresh = useRefresh(source, reread);
	const perform = useSideEffects({screen, dismissals, jumpCommand, hosts, latest, apply, refresh});
	const {since} = model.query.view;

	useInputs(screen.keyboard, (input) => {
		const {model, state} = latest();
		const {effect, ...changes} = respond(input, model, state.cursors);
		// Any input clears the answer to the one before.
		apply({message: undefined, ...changes});
		if (effect) perform(effect);
	});
	useClock(model, dismissals, refresh);
	usePlayback(state.choices.isPlaying, (elapsed) => apply(advance(latest().model, elapsed)));
	useEffect(() => onWindowStart(since), [onWindowStart, since]);
	useEffect(() => onDrawn?.(model), [onDrawn, model]);
	return (
		<PeekContext value={peek}>
			<Dashboard model={model} state={state} />
		</PeekContext>
	);
}
