import {moments} from '../crew/query/feed.ts';
import {CrewQuery} from '../crew/query/query.ts';
import {windowEnd, windowStart} from '../crew/query/view.ts';
import type {Alarm} from '../crew/snapshot/alarms.ts';
import {listAlarms} from '../crew/snapshot/needs-you.ts';
import {type Snapshot, takeSnapshot} from '../crew/snapshot/snapshot.ts';
import {greatest, lazy} from '../store/collections.ts';
import {axisEnd} from '../text/periods.ts';
import type {ShownTotals} from './recent-totals.ts';
import type {Choices, PaneId, Target} from './state.ts';
import type {World} from './world.ts';

/** The crew as the person has chosen to see it: what each pane is made from. */
export class Scene {
	readonly world: World;
	readonly choices: Choices;
	/** The time shown. */
	readonly at: number;
	/** The times between which the playhead can move. */
	readonly start: number;
	readonly end: number;
	readonly query: CrewQuery;
	readonly #snapshot: () => Snapshot;
	/** Those that were dismissed too. */
	readonly alarms: () => readonly Alarm[];

	constructor(world: World, choices: Choices) {
		const {crew, clock, mode} = world;
		this.world = world;
		this.choices = choices;
		const {window, playhead} = choices;
		const present = crew.present(clock);
		const latest = windowEnd(window, mode === 'live' ? present : crew.end(clock), present);
		// A window with a fixed start takes an earlier playhead along.
		this.at = playhead === undefined ? latest : windowEnd(window, playhead, playhead);
		const last = mode === 'still' ? this.at : latest;
		this.end = Math.max(last, this.at);
		const since = Math.min(windowStart(window, last), this.at);
		const view = {at: this.at, since, filter: choices.filter};
		this.start = Math.min(this.at, Math.max(crew.start ?? last, since));
		// On demand, because a held key moves through many times that are never drawn.
		this.#snapshot = lazy(() => takeSnapshot(crew, view));
		this.query = new CrewQuery(crew, view);
		this.alarms = lazy(() => listAlarms(this.snapshot));
	}

	/** Where the timeline is drawn to: the last row or incident. `end` may be a silent day later. */
	readonly busyUntil = lazy((): number => {
		const {start, end, query, world} = this;
		const [lastMoment] = moments(query.with({at: end, filter: {}}), end, -1, 1);
		const last = greatest([start, world.crew.lastRow(world.clock), lastMoment?.time]);
		return axisEnd(start, last, end);
	});

	readonly totals = lazy((): ShownTotals => {
		const {grouping, window, isPlaying} = this.choices;
		const isMoving = this.isLive || isPlaying;
		return this.world.totals.of({query: this.query, grouping, window, isMoving});
	});

	get snapshot(): Snapshot {
		return this.#snapshot();
	}

	/** What the details are of, if they are open. */
	get detailed(): Target | undefined {
		const top = this.choices.overlays.at(-1);
		return top?.id === 'details' ? top.target : undefined;
	}

	get isLive(): boolean {
		return this.world.mode === 'live' && this.choices.playhead === undefined;
	}

	get isFiltered(): boolean {
		return Boolean(this.choices.filter.agents ?? this.choices.filter.sprints);
	}

	get isSearching(): boolean {
		return this.choices.text.trim() !== '';
	}

	/** Where everything is synthetic, the top line says so once. */
	get marksSynthetic(): boolean {
		return !this.world.crew.isAllSynthetic;
	}

	/** A zoomed pane shows what is otherwise folded away, and so does a search. */
	unfolds(pane: PaneId): boolean {
		return (this.choices.isZoomed && this.choices.focus === pane) || this.isSearching;
	}

	/** How many ended episodes a pane lists. */
	pastRows(pane: PaneId): number {
		return this.unfolds(pane) ? 500 : 20;
	}
}
