import {clamp, lazy, obtain} from '../store/collections.ts';
import {countStrip} from './bars/count-strip.ts';
import {footer} from './bars/footer.ts';
import {needsYouLines} from './bars/needs-you.ts';
import {topLines} from './bars/top-line.ts';
import {details} from './details/index.ts';
import {clip, type Line} from './draw/line.ts';
import {drawPane, pageOf} from './draw/pane.ts';
import type {Context} from './keys.ts';
import {type Band, layOut, type Shape, shapeOf} from './layout.ts';
import {indexOf, type Listing, matching, type Target} from './listing.ts';
import {eventFeed} from './overlays/feed.ts';
import {help} from './overlays/help.ts';
import {incidentList} from './overlays/incidents.ts';
import {jumpProblem} from './overlays/jump.ts';
import {hasPicker, picker} from './overlays/picker.ts';
import {sourceList} from './overlays/sources.ts';
import {welcome} from './overlays/welcome.ts';
import {agentsPane} from './panes/agents.ts';
import {nudgesPane} from './panes/nudges.ts';
import {sentinelPane} from './panes/sentinel.ts';
import {stallsPane} from './panes/stalls.ts';
import {timelinePane, timelineStrip} from './panes/timeline.ts';
import {workPane} from './panes/work.ts';
import {Scene} from './scene.ts';
import {type ListingId, type PaneId, paneIds, type State, type World} from './state.ts';

const searchable =
	(make: (scene: Scene) => Listing) =>
	(scene: Scene): Listing =>
		matching(make(scene), scene.state.text);

const listings: Readonly<Record<ListingId, (scene: Scene) => Listing>> = {
	agents: searchable(agentsPane),
	work: searchable(workPane),
	stalls: searchable(stallsPane),
	sentinel: searchable(sentinelPane),
	nudges: searchable(nudgesPane),
	timeline: searchable(timelinePane),
	incidents: searchable(incidentList),
	feed: searchable(eventFeed),
	details: (scene) => details(scene, detailed(scene.state) ?? {}),
	sources: sourceList,
	jump: jumpProblem,
	help,
	picker,
	welcome,
};

function detailed({overlays}: State): Target | undefined {
	const top = overlays.at(-1);
	return top?.id === 'details' ? top.target : undefined;
}

/** One screen: a pure function of the world and the state. Its parts are made as they are needed. */
export class Frame {
	readonly scene: Scene;
	/** The listing that the keys act on. */
	readonly active: ListingId;
	readonly #shape: Shape;
	readonly #listings = new Map<ListingId, Listing>();
	readonly #parts = lazy(() => this.#arrange());

	constructor(world: World, state: State) {
		this.scene = new Scene(world, state);
		this.#shape = shapeOf(world.size);
		const beneath = world.crew.sources.length === 0 ? 'welcome' : state.focus;
		this.active = hasPicker(state.prompt) ? 'picker' : (state.overlays.at(-1)?.id ?? beneath);
	}

	listing(id: ListingId): Listing {
		return obtain(this.#listings, id, () => listings[id](this.scene));
	}

	get context(): Context {
		if (this.active === this.scene.state.focus) return 'panes';
		return this.listing(this.active).isProse ? 'prose' : 'list';
	}

	/** The position of the cursor in the active listing. */
	get selected(): number {
		return this.#selectedIn(this.active);
	}

	/** What the selected row stands for. In details, a plain line stands for their subject. */
	get target(): Target | undefined {
		return this.listing(this.active).rows[this.selected]?.target ?? detailed(this.scene.state);
	}

	/** How many rows of the active listing are in view. */
	get pageLength(): number {
		const band = this.#parts().bands.find(({slots}) => slots.some(({id}) => id === this.active));
		const view = {height: band?.height ?? 0, isBoxed: this.#shape === 'boxes'};
		return Math.max(1, pageOf(this.listing(this.active), view).rows);
	}

	lines(): Line[] {
		const {width, height} = this.scene.world.size;
		const {above, bands, below} = this.#parts();
		const upper = [...above, ...bands.flatMap((band) => this.#drawBand(band))];
		const room = Math.max(1, height - below.length);
		const blanks = Array.from(
			{length: room === Infinity ? 0 : room - upper.length},
			(): Line => [],
		);
		return [...upper.slice(0, room), ...blanks, ...below]
			.slice(0, height)
			.map((each) => clip(each, width));
	}

	#arrange(): {above: Line[]; bands: Band[]; below: Line[]} {
		const {scene, active} = this;
		const {state, world} = scene;
		const {width, height} = world.size;
		const shape = this.#shape;
		const listing = (id: ListingId): Listing => this.listing(id);
		const alarmLines = {boxes: height >= 30 ? 2 : 1, stack: 3, single: clamp(height - 10, 1, 3)}[
			shape
		];
		const above = [
			...topLines(scene),
			...needsYouLines(scene, height === Infinity ? Infinity : alarmLines),
			...(shape === 'single' && active === state.focus
				? [countStrip(listing, state.focus, width)]
				: []),
		];
		const below = world.mode === 'still' ? [] : [footer(scene, this.context)];
		const wantsTimeline = world.mode !== 'still' && !scene.isLive;
		const bandsIn = (room: number): Band[] =>
			layOut({
				shape,
				width,
				height: room,
				focus: state.focus,
				alone: active !== state.focus || state.isZoomed ? active : undefined,
				wantsTimeline,
				listing,
			});
		const room = height - above.length - below.length;
		const bands = bandsIn(room);
		const hasTimeline = bands.some(({slots}) => slots[0]?.id === 'timeline');
		if (hasTimeline || !wantsTimeline || room < 5) return {above, bands, below};
		return {above, bands: bandsIn(room - 1), below: [timelineStrip(scene), ...below]};
	}

	#drawBand({slots, height}: Band): Line[] {
		const {scene} = this;
		const isStill = scene.world.mode === 'still';
		const panes = slots.map(({id, width}) => {
			const number = paneIds.indexOf(id as PaneId) + 1;
			return drawPane(this.listing(id), {
				width,
				height,
				isBoxed: this.#shape === 'boxes',
				isFocused: id === this.active && !isStill,
				shortcut: number > 0 && !isStill ? String(number) : undefined,
				selected: this.#selectedIn(id),
				marksSynthetic: scene.marksSynthetic,
			});
		});
		return Array.from({length: height}, (_, row) => panes.flatMap((pane) => pane[row] ?? []));
	}

	#selectedIn(id: ListingId): number {
		return indexOf(this.listing(id), this.scene.state.cursors[id]);
	}
}
