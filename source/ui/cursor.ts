// What the cursors pick out of the model.
import type {Context} from './keys.ts';
import {areaOf} from './layout.ts';
import type {ScreenModel} from './screen-model.ts';
import type {Cursors, Target} from './state.ts';
import type {TableRow} from './table.ts';
import {indexOf, type Viewport, viewportOf} from './viewport.ts';

export function contextOf({active, choices, table}: ScreenModel): Context {
	if (active === choices.focus) return 'panes';
	return table(active).isProse ? 'prose' : 'list';
}

export function selectedRow({active, table}: ScreenModel, cursors: Cursors): TableRow | undefined {
	return table(active).rows[indexOf(table(active), cursors[active])];
}

/** What the selected row stands for. In details, a plain line stands for their subject. */
export function selectedTarget(model: ScreenModel, cursors: Cursors): Target {
	return selectedRow(model, cursors)?.target ?? model.detailed ?? {};
}

/** A table that is not on the screen counts as one row high, so that keys still move in it. */
export function viewportIn(model: ScreenModel, cursors: Cursors, id = model.active): Viewport {
	const area = areaOf(model.layout(), id) ?? {id, x: 0, y: 0, width: 0, height: 2, isBoxed: false};
	return viewportOf(model.table(id), area, cursors[id], model.choices.sorts[id]);
}
