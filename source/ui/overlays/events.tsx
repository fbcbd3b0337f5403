import type {ReactElement} from 'react';
import {describeEvent} from '../../crew/incidents/describe.ts';
import {feed} from '../../crew/query/feed.ts';
import {dim, span} from '../../terminal/styled-text.ts';
import {formatDay, formatSeconds} from '../../text/clock.ts';
import {phrase} from '../../text/words.ts';
import {Pane, type PaneProps} from '../components/pane.tsx';
import {type EventRow, eventRow, toneOf} from '../event-row.ts';
import {shortName} from '../labels.ts';
import type {ScreenModel} from '../screen-model.ts';
import type {TableData} from '../table.ts';

const feedLength = 300;

export function Events(props: PaneProps): ReactElement {
	const {table, sort} = props.viewport;
	const remark =
		table.rows.length === feedLength ? `the last ${feedLength}` : !sort && 'newest first';
	return <Pane {...props} title="Events" remark={remark} empty="nothing has happened yet" />;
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

function timeNear(time: number, present: number): string {
	const day = formatDay(time);
	return `${day === formatDay(present) ? '' : `${day} `}${formatSeconds(time)}`;
}
