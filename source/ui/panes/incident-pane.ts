// What the Stalls and Sentinel panes share: open episodes first, then ended ones, dimmed.
import {formatCount} from '../../text/words.ts';
import {bold, type Tone} from '../draw/line.ts';
import {type Listing, notRecorded} from '../listing.ts';

export function incidentHeading(
	title: string,
	counts: {readonly open: number; readonly total: number} | undefined,
	tone: Tone | undefined,
): Pick<Listing, 'title' | 'count' | 'remark' | 'tone' | 'empty'> {
	if (!counts) return {title, empty: notRecorded};
	const {open, total} = counts;
	return {
		title,
		count: open > 0 ? bold(formatCount(open), tone) : '0',
		remark: total > open && `past ${formatCount(total - open)}`,
		tone: open > 0 ? tone : undefined,
		empty: 'none',
	};
}
