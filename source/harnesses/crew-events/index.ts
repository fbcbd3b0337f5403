import type {Format} from '../../parsing/format.ts';
import {untitledIfAsked} from '../untitled.ts';
import {type EventRow, eventsLog} from './events.ts';
import {CrewEventsReader} from './reader.ts';

export const crewEvents: Format<EventRow> = {
	name: 'crew-events',
	kinds: [eventsLog],
	home: {folder: '.crew', files: /^events[^/]*\.jsonl(\.\d+)?$/},
	createReader: untitledIfAsked((harness, context) => new CrewEventsReader(harness, context)),
};
