import type {ReactElement} from 'react';
import {describeEvent} from '../../crew/incidents/describe.ts';
import {feed} from '../../crew/query/feed.ts';
import type {FeedEvent} from '../../crew/query/query.ts';
import {dim, span, type Tone} from '../../terminal/styled-text.ts';
import {formatDay, formatSeconds} from '../../text/clock.ts';
import {phrase} from '../../text/words.ts';
import {Overlay} from '../components/overlay.tsx';
import type {PaneProps} from '../components/pane.tsx';
import {incidentLabel, shortName} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import {factRow, type TableData, type TableRow} from '../table.ts';

type EventRow = TableRow & {readonly event: FeedEvent};

const feedLength = 300;

export function Events(props: PaneProps): ReactElement {
	const {table, sort} = props.viewport;
	const remark =
		table.rows.length === feedLength ? `the last ${feedLength}` : !sort && 'newest first';
	return <Overlay {...props} title="Events" remark={remark} empty="nothing has happened yet" />;
}

export function eventsTable({snapshot, size}: ScreenModel): TableData<EventRow> {
	const {at, query} = snapshot;
	const nameOf = (agent: string | undefined): string => {
		const place = size.width >= 100 && snapshot.placeOf(agent);
		return phrase([shortName(snapshot.nameOf(agent), size.width), place && `(${place})`]);
	};
	return {
		rows: feed(query, at, -1, feedLength).map(eventRow),
		columns: [
			{
				name: 'time',
				align: 'right',
				cell: ({event}) => dim(timeNear(event.time, at)),
				rank: ({event}) => event.time,
			},
			{
				name: 'event',
				minWidth: 20,
				cell: ({event}) => span(describeEvent(event, nameOf), toneOf(event)),
			},
		],
	};
}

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

function timeNear(time: number, present: number): string {
	const day = formatDay(time);
	return `${day === formatDay(present) ? '' : `${day} `}${formatSeconds(time)}`;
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
