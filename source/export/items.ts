// Converts versions of episodes into the items of a record's lists.

import {namedTokens} from '../crew/json/snapshot-json.ts';
import type {Fact} from '../crew/query/fact.ts';
import {type AnyNote, writeNote} from '../harnesses/crew-record/notes.ts';
import {
	type intervalLists,
	type Provenanced,
	type RecordDelivery,
	type RecordEpisode,
	type RecordInterval,
	unassigned,
	unknown,
} from '../harnesses/crew-record/record.ts';
import type {Cost} from '../pricing/cost.ts';
import {toTimestamp} from '../text/timestamp.ts';
import type {NudgeManner} from '../timeline/vocabulary.ts';
import {commission, endOfTime, startOfTime} from '../timeline/vocabulary.ts';
import type {Humans} from './humans.ts';
import type {Version} from './versions.ts';

export const optionalTimestamp = (time: number | undefined): string | undefined =>
	time !== undefined && startOfTime < time && time < endOfTime ? toTimestamp(time) : undefined;

/** The item's `source`. The original record's text is kept if it agrees with the provenance. */
export function sourceOf({provenance, note}: Fact): string | undefined {
	const {source} = (note.original ?? {}) as Provenanced;
	return provenance === 'recorded' || source?.toLowerCase().startsWith(provenance)
		? source
		: provenance;
}

export function episodeItem({fact, until}: Version, present: number): RecordEpisode {
	return {
		table: fact.table,
		agent: fact.agent,
		peer: fact.peer,
		work: fact.work,
		sprint: fact.sprint,
		kind: fact.kind,
		started_at: toTimestamp(fact.start),
		ended_at: optionalTimestamp(fact.end),
		outcome: fact.outcome,
		known_from: fact.knownFrom === fact.start ? undefined : toTimestamp(fact.knownFrom),
		known_until: optionalTimestamp(until),
		source: fact.provenance === 'recorded' ? undefined : fact.provenance,
		tokens: (fact.table === 'usage' && namedTokens(fact.tokens)) || undefined,
		...(fact.table === 'usage' && costFields(fact.cost)),
		note: writeNote(fact.note, present),
	};
}

/** Tokens with no price go without a cost, so that a reader who has the price can supply it. */
function costFields(
	cost: Cost | undefined,
): Pick<RecordEpisode, 'cost_usd' | 'cost_is_lower_bound'> {
	if (!cost || cost.unpricedModels.length > 0) return {};
	return {cost_usd: cost.usd, cost_is_lower_bound: cost.isLowerBound || undefined};
}

export function intervalItem(
	{fact}: Version<(typeof intervalLists)[number]>,
	present: number,
): RecordInterval {
	const {severity, classifier, reason, children, ...note} = fact.note as AnyNote;
	return {
		agent: fact.agent ?? unassigned,
		peer: fact.peer,
		work: fact.work,
		[fact.table === 'cyber' ? 'action' : 'kind']:
			fact.table === 'findings' ? (fact.kind ?? unknown) : fact.kind,
		severity,
		classifier,
		reason,
		children,
		started_at: toTimestamp(fact.start),
		ended_at: optionalTimestamp(fact.end),
		source: sourceOf(fact),
		outcome: fact.outcome,
		sprint: fact.sprint,
		known_from: toTimestamp(fact.knownFrom),
		note: writeNote(note, present),
	};
}

export function deliveryItem(
	{fact}: Version<'deliveries' | 'nudges'>,
	present: number,
	humans: Humans,
): RecordDelivery {
	const original = fact.note.original as RecordDelivery | undefined;
	const {seen_at, reply_at, ...note} = writeNote(fact.note, present) ?? {};
	const [sender, recipient] = partiesOf(fact, original, humans);
	return {
		...original,
		sent_at: toTimestamp(fact.start),
		sender: sender ?? unassigned,
		recipient: recipient ?? unassigned,
		kind: fact.kind ?? unknown,
		work: fact.work,
		seen_at,
		reply_at,
		source: sourceOf(fact),
		synthetic: fact.provenance === 'synthetic' || original?.synthetic,
		manner: fact.outcome as NudgeManner | undefined,
		sprint: fact.sprint,
		known_from: toTimestamp(fact.knownFrom),
		note: writeNote({evidence: note.evidence, details: note.details}, present),
	};
}

/** Episodes name only agents, so a human sender or recipient has to be filled in here. */
function partiesOf(
	fact: Fact<'deliveries' | 'nudges'>,
	original: RecordDelivery | undefined,
	{operator, agents: humans}: Humans,
): [sender: string | undefined, recipient: string | undefined] {
	if (fact.table === 'nudges') return [operator, fact.agent];
	const person = (id: string | undefined): string | undefined =>
		humans.find((one) => one.id === id)?.id;
	const recipient = fact.peer ?? (original ? person(original.recipient) : fact.agent && operator);
	const commissioner = fact.kind === commission ? operator : undefined;
	const sender = original ? person(original.sender) : commissioner;
	// Any other message of the operator's would read back as a nudge.
	const wouldNudge = sender === operator && recipient !== operator && fact.kind !== commission;
	return [fact.agent ?? (wouldNudge ? undefined : sender), recipient];
}
