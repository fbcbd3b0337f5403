// All that the person has chosen. Everything else on screen follows from this and the world.
import type {Crew} from '../crew/crew.ts';
import type {Fact} from '../crew/fact.ts';
import type {Filter, TimeWindow} from '../crew/view.ts';
import type {JumpOutcome} from '../jump/jump.ts';
import type {SourceHealth} from '../processes/observer.ts';
import {hour} from '../text/duration.ts';
import type {Cursor, Target} from './listing.ts';

export const paneIds = ['agents', 'work', 'stalls', 'sentinel', 'nudges', 'timeline'] as const;

export type PaneId = (typeof paneIds)[number];

export type Overlay =
	| {readonly id: 'incidents' | 'feed' | 'help' | 'sources'}
	| {readonly id: 'details'; readonly target: Target}
	| {
			readonly id: 'jump';
			readonly agent: string;
			readonly name: string;
			readonly outcome: Exclude<JumpOutcome, {type: 'arrived'}>;
	  };

export type Prompt = {
	readonly kind: 'agent' | 'sprint' | 'window' | 'text' | 'time';
	readonly text: string;
};

export type ListingId = PaneId | Overlay['id'] | 'picker' | 'welcome';

/** A `still` is one frame, printed. */
export type Mode = 'live' | 'replay' | 'still';

export type Size = {readonly width: number; readonly height: number};

export type State = {
	readonly focus: PaneId;
	readonly isZoomed: boolean;
	readonly cursors: Readonly<Partial<Record<ListingId, Cursor | undefined>>>;
	/** The last is on top. */
	readonly overlays: readonly Overlay[];
	readonly prompt: Prompt | undefined;
	readonly filter: Filter;
	/** Names given on the command line that match nothing yet. */
	readonly awaited: Filter;
	readonly text: string;
	readonly window: TimeWindow;
	/** Missing while the view keeps to the present, or in replay to the end. */
	readonly playhead: number | undefined;
	readonly isPlaying: boolean;
	readonly speed: number;
	/** In play, the time at which something last happened. */
	readonly lastChange: number;
	/** The length of time that the timeline shows; missing for all of it. */
	readonly timelineLength: number | undefined;
	/** The answer to the last key. */
	readonly message: string | undefined;
};

export type Changes = Partial<State>;

/** All that the screen shows and the person has not chosen. */
export type World = {
	readonly mode: Mode;
	readonly crew: Crew;
	readonly clock: number;
	readonly size: Size;
	/** Where it looked for sources. */
	readonly places: readonly string[];
	readonly notices: readonly string[];
	/** Every project was asked for, so agents show theirs even if there is but one. */
	readonly showsProjects?: boolean | undefined;
	readonly processSources?: readonly SourceHealth[];
	/** Why files are polled, if they are. */
	readonly polling?: string | undefined;
	/** A failure of crew-top's own, such as an alert command's. */
	readonly trouble?: string | undefined;
	readonly isDismissed: (alarm: Fact, at: number) => boolean;
};

export function initialState(mode: Mode, choices: Partial<State>): State {
	return {
		focus: 'agents',
		isZoomed: false,
		cursors: {},
		overlays: [],
		prompt: undefined,
		filter: {},
		awaited: {},
		text: '',
		window: 'all',
		playhead: undefined,
		isPlaying: false,
		speed: 60,
		lastChange: choices.playhead ?? 0,
		timelineLength: mode === 'live' ? 2 * hour : undefined,
		message: undefined,
		...choices,
	};
}
