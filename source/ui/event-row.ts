// An event as a row, in the feed and in the stories of the details.
import type {FeedEvent} from '../crew/query/query.ts';
import type {Tone} from '../terminal/styled-text.ts';
import {incidentLabel} from './labels.ts';
import {factRow, type TableRow} from './table.ts';

export type EventRow = TableRow & {readonly event: FeedEvent};

export function eventRow(event: FeedEvent): EventRow {
	const {fact, side, time} = event;
	const {target, provenance} = factRow(fact);
	return {
		key: `${fact.key} ${fact.origin.line} ${side}`,
		provenance,
		target: {...target, time},
		event,
	};
}

export function toneOf({fact, side}: FeedEvent): Tone {
	if (fact.table === 'work') return fact.outcome === 'completed' ? 'good' : 'plain';
	if (side === 'end') return 'plain';
	switch (fact.table) {
		case 'cyber':
		case 'findings':
		case 'stalls':
			return incidentLabel(fact).tone;
		case 'nudges':
			return 'accent';
		case 'waits':
			return 'ask';
		default:
			return 'plain';
	}
}
