// All that follows from the world and the state: the tables, the layout and the selection.
// The reducer reads it to act on what the person sees, and the components read it to draw.
import {clamp, getOrCreate, lazy} from '../store/collections.ts';
import type {Line} from '../terminal/styled-text.ts';
import {needsYouLines} from './bars/needs-you.ts';
import {topLines} from './bars/top-line.ts';
import {highLimitLines} from './bars/usage-limits.ts';
import type {Context} from './keys.ts';
import {layOut, shapeOf} from './layout.ts';
import {hasPicker} from './overlays/picker.tsx';
import {foldIdle} from './panes/agents.tsx';
import {views} from './registry.ts';
import {Scene} from './scene.ts';
import {isSearchable, type State, type TableId, type Target} from './state.ts';
import {filtered, type Row, sorted, type TableData} from './table.ts';
import {type Area, indexOf, pageOf, type Viewport, viewportOf} from './viewport.ts';
import type {World} from './world.ts';

type Layout = {
	readonly top: readonly Line[];
	readonly hasCountStrip: boolean;
	readonly bands: readonly (readonly Area[])[];
	/** The timeline has no room for its pane, and takes one line above the footer. */
	readonly hasTimelineStrip: boolean;
};

/** What does not depend on the cursors. Its parts are made when they are first needed. */
class Contents {
	readonly scene: Scene;
	/** The table that the keys act on. */
	readonly active: TableId;
	readonly layout = lazy(() => this.#layOut());
	readonly #whole = new Map<TableId, TableData>();
	readonly #agents = lazy(() => {
		const [table, area] = [this.#wholeTable('agents'), this.areaOf('agents')];
		return foldIdle(table, area ? pageOf(table, area).length : Infinity, this.scene);
	});

	constructor(world: World, state: State) {
		this.scene = new Scene(world, state);
		const beneath = world.crew.sources.length === 0 ? 'welcome' : state.focus;
		this.active = hasPicker(state.prompt) ? 'picker' : (state.overlays.at(-1)?.id ?? beneath);
	}

	table(id: TableId): TableData {
		return id === 'agents' ? this.#agents() : this.#wholeTable(id);
	}

	areaOf(id: TableId): Area | undefined {
		return this.layout()
			.bands.flat()
			.find((area) => area.id === id);
	}

	#wholeTable(id: TableId): TableData {
		const {text, sorts} = this.scene.choices;
		return getOrCreate(this.#whole, id, () =>
			sorted(filtered(views[id].table(this.scene), isSearchable(id) ? text : ''), sorts[id]),
		);
	}

	#layOut(): Layout {
		const {scene, active} = this;
		const {choices, world} = scene;
		const {width, height} = world.size;
		const shape = shapeOf(world.size);
		const isStill = world.mode === 'still';
		const alarmLines = {boxes: height >= 30 ? 2 : 1, stack: 3, single: clamp(height - 10, 1, 3)};
		const lines = [
			...topLines(scene),
			...needsYouLines(scene, isStill ? Infinity : alarmLines[shape]),
			...highLimitLines(scene.snapshot, width),
		];
		const top = lines.slice(0, Math.max(0, height - 1));
		const hasCountStrip = shape === 'single' && active === choices.focus && top.length + 2 < height;
		const first = top.length + Number(hasCountStrip);
		const wantsTimeline = !isStill && !scene.isLive;
		const alone = active !== choices.focus || choices.isZoomed ? active : undefined;
		const table = (id: TableId): TableData => this.#wholeTable(id);
		const request = {shape, width, top: first, focus: choices.focus, alone, wantsTimeline, table};
		const room = height - first - 1;
		const bands = room > 1 ? layOut({...request, height: room}) : [];
		const hasTimelineStrip =
			wantsTimeline &&
			active !== 'help' &&
			// Time and money need their headings and notes as well as a row.
			room >= (active === 'totals' ? 8 : 5) &&
			!bands.flat().some(({id}) => id === 'timeline');
		if (!hasTimelineStrip) return {top, hasCountStrip, bands, hasTimelineStrip};
		return {top, hasCountStrip, bands: layOut({...request, height: room - 1}), hasTimelineStrip};
	}
}

/** Moving a cursor changes no table, so a held key costs little however long the tables are. */
const latest = new WeakMap<World, Contents>();
const leavesTablesAlone = new Set<string>(['cursors', 'message', 'effects']);

function contentsOf(world: World, state: State): Contents {
	const known = latest.get(world);
	const isSame = ([name, value]: [string, unknown]): boolean =>
		leavesTablesAlone.has(name) || value === state[name as keyof State];
	if (known && Object.entries(known.scene.choices).every(isSame)) return known;
	const contents = new Contents(world, state);
	latest.set(world, contents);
	return contents;
}

export class ViewModel {
	readonly state: State;
	readonly scene: Scene;
	readonly active: TableId;
	readonly #contents: Contents;

	constructor(world: World, state: State) {
		this.#contents = contentsOf(world, state);
		this.state = state;
		this.scene = this.#contents.scene;
		this.active = this.#contents.active;
	}

	get layout(): Layout {
		return this.#contents.layout();
	}

	get context(): Context {
		if (this.active === this.state.focus) return 'panes';
		return this.table(this.active).isProse ? 'prose' : 'list';
	}

	get selectedRow(): Row | undefined {
		const table = this.table(this.active);
		return table.rows[indexOf(table, this.state.cursors[this.active])];
	}

	/** What the selected row stands for. In details, a plain line stands for their subject. */
	get target(): Target | undefined {
		return this.selectedRow?.target ?? this.scene.detailed;
	}

	table(id: TableId): TableData {
		return this.#contents.table(id);
	}

	/** A table that is not on the screen counts as one row high, so that keys still move in it. */
	viewport(id: TableId): Viewport {
		const area = this.#contents.areaOf(id) ?? {id, x: 0, y: 0, width: 0, height: 2, isBoxed: false};
		return viewportOf(this.table(id), area, this.state.cursors[id], this.state.sorts[id]);
	}
}
