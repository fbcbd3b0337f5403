// Draws a listing into a rectangle, in a box or under a one-line heading.
import {clamp} from '../../store/collections.ts';
import {formatCount, phrase} from '../../text/words.ts';
import type {Listing, Row} from '../listing.ts';
import {drawCells, fitColumns} from './columns.ts';
import {bold, dim, fit, type Line, line, restyled, span, spread} from './line.ts';

export type PaneView = {
	readonly width: number;
	readonly height: number;
	readonly isBoxed: boolean;
	readonly isFocused: boolean;
	/** The key that focuses it. */
	readonly shortcut?: string | undefined;
	readonly selected: number;
	/** False where the top line already says that everything is synthetic. */
	readonly marksSynthetic: boolean;
};

/** The cursor and the mark of a derived or synthetic row. */
const gutter = 2;

/** The cells that a pane's rows have. */
export const roomForRows = (width: number, isBoxed: boolean): number =>
	width - gutter - (isBoxed ? 3 : 0);

export const hasHeadings = ({columns, rows}: Listing): boolean =>
	rows.length > 0 && columns.some(({heading}) => heading);

/** How many rows a pane of this height shows at once. */
export function pageOf(
	listing: Listing,
	{height, isBoxed}: Pick<PaneView, 'height' | 'isBoxed'>,
): {
	rows: number;
	showsHeadings: boolean;
} {
	const room = Math.max(0, height - (isBoxed ? 2 : 1) - (listing.footer ? 1 : 0));
	const current = listing.rows.filter(({isPast}) => !isPast).length;
	const showsHeadings =
		hasHeadings(listing) && (room > Math.max(1, current) || room > (isBoxed ? 3 : 8));
	return {rows: room - Number(showsHeadings), showsHeadings};
}

export function drawPane(listing: Listing, view: PaneView): Line[] {
	const {columns, rows} = listing;
	const page = pageOf(listing, view);
	const wanted = listing.isProse ? view.selected : view.selected - Math.floor(page.rows / 2);
	const first = clamp(wanted, 0, rows.length - page.rows);
	const shown = rows.slice(first, first + page.rows);

	// Rows just out of view are measured too, so that columns hold still while it scrolls.
	const measured = rows.slice(Math.max(0, first - 20), first + page.rows + 20);
	const cells = new Map(measured.map((row) => [row, row.cells().map((cell) => line(cell))]));
	const tabular = [...cells].flatMap(([row, each]) => (row.isWide ? [] : [each]));
	const room = roomForRows(view.width, view.isBoxed);
	const widths = fitColumns(columns, tabular, room, page.showsHeadings);

	const body = shown.map((row, offset) => {
		const own = cells.get(row) ?? [];
		const drawn = row.isWide ? drawWide(own, room) : drawCells(columns, own, widths);
		const isSelected = view.isFocused && !listing.isProse && first + offset === view.selected;
		return line(
			isSelected ? bold('>', 'accent') : ' ',
			dim(markOf(row, view)),
			emphasised(drawn, row, isSelected),
		);
	});
	if (rows.length === 0 && page.rows > 0) body.push(line('  ', dim(listing.empty)));
	if (page.showsHeadings) {
		const headings = columns.map(({heading = ''}) => line(dim(heading)));
		body.unshift(line('  ', drawCells(columns, headings, widths)));
	}
	if (listing.footer) body.push(line('  ', listing.footer()));

	const below = rows.length - first - shown.length;
	const hidden = phrase([
		first > 0 && `↑ ${formatCount(first)}`,
		below > 0 && `↓ ${formatCount(below)}`,
	]);
	const enclose = view.isBoxed ? inBox : underHeading;
	return enclose(listing, view, body, hidden && ` ${hidden} more `).slice(0, view.height);
}

/** Further apart than this, a figure no longer reads as its label's. */
const widestPair = 44;

function drawWide([left = [], right]: readonly Line[], room: number): Line {
	return right ? spread(left, line(' ', right), Math.min(room, widestPair)) : left;
}

function markOf({provenance}: Row, {marksSynthetic}: PaneView): string {
	if (provenance === 'derived') return '~';
	return provenance === 'synthetic' && marksSynthetic ? '*' : ' ';
}

function emphasised(drawn: Line, {isPast}: Row, isSelected: boolean): Line {
	if (!isSelected) return isPast ? restyled(drawn, {tone: 'dim'}) : drawn;
	return drawn.map((each) => ({...each, weight: each.weight ?? 'bold'}));
}

function titleOf({title, count, remark}: Listing, {shortcut, isFocused}: PaneView): Line {
	return line(
		shortcut && dim(`${shortcut} `),
		bold(title, isFocused ? 'accent' : 'plain'),
		count && [' ', count],
		remark && dim(` · ${remark}`),
	);
}

function inBox(listing: Listing, view: PaneView, body: Line[], hidden: string): Line[] {
	const edge = (text: string) => span(text, listing.tone ?? (view.isFocused ? 'accent' : 'dim'));
	const inner = view.width - 2;
	const title = line(' ', titleOf(listing, view), ' ');
	return [
		line(edge('╭'), spread(title, [], inner, edge('─')), edge('╮')),
		...Array.from({length: view.height - 2}, (_, index) =>
			line(edge('│'), fit(body[index] ?? [], inner), edge('│')),
		),
		line(edge('╰'), spread([], line(hidden, edge('─')), inner, edge('─')), edge('╯')),
	];
}

function underHeading(listing: Listing, view: PaneView, body: Line[], hidden: string): Line[] {
	// With no line of its own, the word for no rows follows the title, unless the count has said it.
	const isBare = listing.rows.length === 0 && view.height === 1 && listing.empty !== 'none';
	const title = line(titleOf(listing, view), isBare && dim(` · ${listing.empty}`), ' ');
	return [
		spread(title, line(hidden), view.width, span('─', listing.tone ?? 'dim')),
		...Array.from({length: view.height - 1}, (_, index) => fit(body[index] ?? [], view.width)),
	];
}
