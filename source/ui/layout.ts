// How tall each band of panes is, as a function of the terminal's size and of what the panes hold.
import {sum} from '../store/collections.ts';
import {gridOf, type Slot, stackOf} from './bands.ts';
import {hasHeadings} from './draw/pane.ts';
import type {Listing} from './listing.ts';
import type {ListingId, PaneId, Size} from './state.ts';

/** Panes in boxes, panes stacked under headings, or only the focused one. */
export type Shape = 'boxes' | 'stack' | 'single';

export function shapeOf({width, height}: Size): Shape {
	if (width >= 80 && height >= 22) return 'boxes';
	return height >= 16 ? 'stack' : 'single';
}

/** Panes side by side. */
export type Band = {readonly slots: readonly Slot[]; readonly height: number};

export type Request = {
	readonly shape: Shape;
	readonly width: number;
	/** The lines left for panes. Infinite for a printed frame. */
	readonly height: number;
	readonly focus: PaneId;
	/** An overlay or a zoomed pane, which takes the place of the others. */
	readonly alone: ListingId | undefined;
	/** The person is moving through time, so the timeline competes for room. */
	readonly wantsTimeline: boolean;
	readonly listing: (id: ListingId) => Listing;
};

/** A band's `height` starts at the least it can have. It `needs` its open rows and `wants` all. */
type Claim = {
	readonly slots: readonly Slot[];
	readonly needs: number;
	readonly wants: number;
	height: number;
};

const mostPrintedRows = 50;

export function layOut(request: Request): Band[] {
	const {shape, width, height, focus} = request;
	const alone = request.alone ?? (shape === 'single' ? focus : undefined);
	const bands = alone ? [[{id: alone, width}]] : bandsOf(request);
	const claims = bands.map((slots) => claimOf(slots, request));
	if (height === Infinity) {
		return claims.map(({slots, wants}) => ({slots, height: Math.min(wants, mostPrintedRows)}));
	}
	const timeline = timelineClaim(claims, alone, request);
	const all = timeline ? [...claims, timeline] : claims;
	let spare = height - sum(all.map((claim) => claim.height));
	if (spare < 0 && !alone) return layOut({...request, alone: focus});
	const share = (among: readonly Claim[], upTo: (claim: Claim) => number): void => {
		while (spare > 0 && among.some((claim) => claim.height < upTo(claim))) {
			for (const claim of among) {
				if (spare === 0 || claim.height >= upTo(claim)) continue;
				claim.height++;
				spare--;
			}
		}
	};
	// The agents answer "who needs me", so they take two turns to the others' one.
	share([...claims.slice(0, 1), ...all], (claim) => claim.needs);
	share(all, (claim) => claim.wants);
	const filled = claims.filter(({slots}) =>
		slots.some(({id}) => request.listing(id).rows.length > 0),
	);
	if (shape === 'boxes' || alone)
		share(filled.length > 0 ? filled : claims.slice(0, 1), () => Infinity);
	else share(claims.slice(0, -1), (claim) => claim.wants + Number(claim.wants > 1));
	return all;
}

function bandsOf({shape, width, height, focus, listing}: Request): Slot[][] {
	if (shape === 'boxes') return gridOf(width, (id) => listing(id).rows.length === 0);
	// The nudge count lives in the top line, so its pane shows only when asked for.
	return stackOf(width, focus === 'nudges' || height === Infinity);
}

function timelineClaim(
	others: readonly Claim[],
	alone: ListingId | undefined,
	request: Request,
): Claim | undefined {
	const {width, height, focus, wantsTimeline} = request;
	const suitsIt = alone === undefined || ['incidents', 'feed', 'details'].includes(alone);
	if (!suitsIt || request.shape === 'single') return undefined;
	// Live, the headings and the last ended rows come before the timeline.
	const extra = wantsTimeline ? 0 : 3;
	const spare = height - sum(others.map(({needs, wants}) => Math.min(wants, needs + extra)));
	const isAmple = wantsTimeline && height >= 28 && alone !== 'details';
	const isCalledFor = isAmple || (!alone && focus === 'timeline');
	if (!isCalledFor && spare < 5) return undefined;
	const claim = claimOf([{id: 'timeline', width}], request);
	const hasRoom = spare >= Math.min(claim.needs, 7) && (wantsTimeline || !alone);
	const isUseful = request.listing('timeline').rows.length > 0 || focus === 'timeline';
	return isUseful && (isCalledFor || hasRoom) ? claim : undefined;
}

function claimOf(slots: readonly Slot[], {shape, focus, listing}: Request): Claim {
	const heights = slots.map(({id}) => {
		const {rows, footer} = listing(id);
		const isBare = shape !== 'boxes' && rows.length === 0;
		const frame = (shape === 'boxes' ? 2 : 1) + (footer ? 1 : 0);
		const headings = Number(hasHeadings(listing(id)));
		// Nudges are counts, not things to act on.
		const open = id === 'nudges' && focus !== id ? 1 : rows.filter((row) => !row.isPast).length;
		const least = frame + (isBare || (shape !== 'boxes' && open === 0 && focus !== id) ? 0 : 1);
		return {
			least,
			needs: Math.max(least, frame + open + (shape === 'boxes' ? headings : 0)),
			wants: Math.max(least, frame + rows.length + headings),
		};
	});
	const most = (kind: keyof (typeof heights)[number]): number =>
		Math.max(...heights.map((each) => each[kind]));
	return {
		slots,
		needs: most('needs'),
		wants: most('wants'),
		height: most('least'),
	};
}
