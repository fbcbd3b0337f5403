import {type Alarm, listAlarms} from '../crew/alarms.ts';
import {moments} from '../crew/happenings.ts';
import {Lens} from '../crew/lens.ts';
import {type Snapshot, takeSnapshot} from '../crew/snapshot.ts';
import {windowStart} from '../crew/view.ts';
import {greatest, lazy} from '../store/collections.ts';
import {axisEnd} from '../text/periods.ts';
import type {Choices, PaneId, Target} from './state.ts';
import type {World} from './world.ts';

/** The crew as the person has chosen to see it: what each pane is made from. */
export class Scene {
	readonly world: World;
	readonly state: Choices;
	/** The time shown. */
	readonly at: number;
	/** The times between which the playhead can move. */
	readonly start: number;
	readonly end: number;
	readonly lens: Lens;
	readonly #snapshot: () => Snapshot;
	/** Those that were dismissed too. */
	readonly alarms: () => readonly Alarm[];

	constructor(world: World, state: Choices) {
		const {crew, clock, mode} = world;
		this.world = world;
		this.state = state;
		const latest = mode === 'live' ? crew.present(clock) : crew.end(clock);
		this.at = state.playhead ?? latest;
		const last = mode === 'still' ? this.at : latest;
		this.end = Math.max(last, this.at);
		const since = windowStart(state.window, last);
		const view = {at: this.at, since, filter: state.filter};
		this.start = Math.min(this.at, Math.max(crew.start ?? last, since));
		// On demand, because a held key moves through many times that are never drawn.
		this.#snapshot = lazy(() => takeSnapshot(crew, view));
		this.lens = new Lens(crew, view);
		this.alarms = lazy(() => listAlarms(this.snapshot));
	}

	/** Where things stop beginning. A log's end may lie a day later, when its last run is lost. */
	readonly busyUntil = lazy((): number => {
		const {start, end, lens, world} = this;
		const [lastMoment] = moments(lens.with({at: end, filter: {}}), end, -1, 1);
		const last = greatest([start, world.crew.newestRow, lastMoment?.time]);
		return axisEnd(start, last, end);
	});

	get snapshot(): Snapshot {
		return this.#snapshot();
	}

	/** What the details are of, if they are open. */
	get detailed(): Target | undefined {
		const top = this.state.overlays.at(-1);
		return top?.id === 'details' ? top.target : undefined;
	}

	get isLive(): boolean {
		return this.world.mode === 'live' && this.state.playhead === undefined;
	}

	get isFiltered(): boolean {
		return Boolean(this.state.filter.agents ?? this.state.filter.sprints);
	}

	/** Where everything is synthetic, the top line says so once. */
	get marksSynthetic(): boolean {
		return !this.world.crew.isAllSynthetic;
	}

	/** A zoomed pane shows what is otherwise folded away, and so does a search. */
	unfolds(pane: PaneId): boolean {
		return (this.state.isZoomed && this.state.focus === pane) || this.state.text !== '';
	}

	/** How many ended episodes a pane lists. */
	pastRows(pane: PaneId): number {
		return this.unfolds(pane) ? 500 : 20;
	}
}
