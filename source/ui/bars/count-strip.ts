import {bold, dim, joined, type Line, line, widthOf} from '../draw/line.ts';
import type {Listing} from '../listing.ts';
import type {PaneId} from '../state.ts';

const shortTitles = {
	agents: 'agents',
	work: 'work',
	stalls: 'stalls',
	sentinel: 'sentinel',
} as const;

/** The other panes' counts, for a terminal with room for only one pane. */
export function countStrip(listing: (id: PaneId) => Listing, focus: PaneId, width: number): Line {
	const counts = Object.entries(shortTitles).map(([id, title]) => {
		const label = id === focus ? bold(title, 'accent') : dim(title);
		return line(label, ' ', listing(id as PaneId).count ?? dim('n/a'));
	});
	const roomy = line(' ', joined(counts, '  '));
	return widthOf(roomy) <= width ? roomy : joined(counts, ' ');
}
