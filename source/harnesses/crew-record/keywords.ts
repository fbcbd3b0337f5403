// The format leaves these words free, so `Completed` is valid and must not pass for open work.

import {keywords} from '../../parsing/keywords.ts';
import {closingEvents, commission} from '../../timeline/vocabulary.ts';
import type {CrewRecord} from './record.ts';

const family = keywords(['human']);
const workState = keywords(['completed', 'cancelled', 'lost']);
const eventType = keywords([...closingEvents.keys(), 'delivery', 'commissioned', 'reopened']);
const messageKind = keywords([commission, 'review request', 'review disposition']);

export function respellKeywords({agents, work, events, deliveries = []}: CrewRecord): void {
	respell(agents, 'family', family);
	respell(work, 'work_state', workState);
	respell(events, 'type', eventType);
	respell(events, 'kind', messageKind);
	respell(deliveries, 'kind', messageKind);
}

function respell<Field extends string>(
	items: readonly {[Name in Field]?: string | undefined}[],
	field: Field,
	spell: (text: string) => string,
): void {
	for (const item of items) {
		const text = item[field];
		if (text) item[field] = spell(text);
	}
}
