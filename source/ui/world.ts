// All that the screen shows and the person has not chosen.
import type {Crew} from '../crew/query/crew.ts';
import type {Fact} from '../crew/query/fact.ts';
import type {SourceHealth} from '../processes/observer.ts';
import type {Size} from '../terminal/screen.ts';
import type {RecentTotals} from './recent-totals.ts';

/** A `still` is one frame, printed. */
export type Mode = 'live' | 'replay' | 'still';

/** What a command has read. */
export type Sources = {
	readonly mode: Mode;
	readonly crew: Crew;
	/** Where it looked for sources. */
	readonly places: readonly string[];
	/** Says how old the newest transcript is, if all were too old to be read. */
	readonly tooOldNote?: string | undefined;
	/** Every project was asked for, so agents show theirs even if there is only one. */
	readonly showsProjects?: boolean | undefined;
	readonly processSources?: readonly SourceHealth[];
	/** What cannot be saved, and why. */
	readonly switchedOff?: readonly string[];
	/** Why files are polled, if they are. */
	readonly polling?: string | undefined;
	/** A failure of crew-top's own, such as an alert command's. */
	readonly trouble?: string | undefined;
};

export type World = Sources & {
	readonly clock: number;
	readonly size: Size;
	readonly totals: RecentTotals;
	readonly isDismissed: (alarm: Fact, at: number) => boolean;
};
