// All that the screen shows and the person has not chosen. The components read it to draw, and the
// keys read it to act on what the person sees. `derive-model.ts` makes it.

import type {Crew} from '../crew/query/crew.ts';
import type {Fact} from '../crew/query/fact.ts';
import type {CrewQuery} from '../crew/query/query.ts';
import type {ActivityElsewhere} from '../crew/query/view.ts';
import type {Alarm} from '../crew/snapshot/alarms.ts';
import type {Snapshot} from '../crew/snapshot/snapshot.ts';
import type {PeekSource} from '../jump/peek.ts';
import type {SourceHealth} from '../processes/observer.ts';
import type {Size} from '../terminal/screen.ts';
import type {Layout} from './layout.ts';
import type {ShownTotals} from './recent-totals.ts';
import type {Choices, Mode, PaneId, TableId, Target} from './state.ts';
import type {TableData} from './table.ts';

/** The part of the model that a command supplies. */
export type ModelInput = {
	readonly mode: Mode;
	readonly crew: Crew;
	readonly clock: number;
	readonly isDismissed: (alarm: Fact, at: number) => boolean;
	readonly elsewhere?: ActivityElsewhere | undefined;
	/** Missing in a replay, since no pane shows the past. */
	readonly peekSource?: PeekSource | undefined;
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

/** It holds no cursor, so a held arrow key costs little however long the tables are. */
export type ScreenModel = ModelInput & {
	readonly size: Size;
	readonly choices: Choices;
	/** The time shown. */
	readonly at: number;
	/** The times between which the playhead can move. */
	readonly start: number;
	readonly end: number;
	readonly query: CrewQuery;
	readonly snapshot: Snapshot;
	/** The table that the keys act on. */
	readonly active: TableId;
	/** What the details are of, if they are open. */
	readonly detailed: Target | undefined;
	readonly isLive: boolean;
	/** The peek is open, and no overlay covers it. */
	readonly isPeeking: boolean;
	readonly isFiltered: boolean;
	readonly isSearching: boolean;
	undismissedAlarms(): readonly Alarm[];
	/** Where the timeline is drawn to: the last row or incident. `end` may be a silent day later. */
	busyUntil(): number;
	totals(): ShownTotals;
	/** A zoomed pane shows what is otherwise folded away, and so does a search. */
	unfolds(pane: PaneId): boolean;
	/** How many ended episodes a pane lists. */
	pastRows(pane: PaneId): number;
	table(id: TableId): TableData;
	layout(): Layout;
	/** The same crew under other choices. */
	with(choices: Choices): ScreenModel;
};
