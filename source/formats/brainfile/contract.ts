// What an item's contract and notes say of its assignee: at work, silent, or blocked.
import {givenUpAfter} from '../../crew/alarms.ts';
import {detailsOf, type Subject} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import {type Rules, stallLimit} from '../../sentinel/rules.ts';
import {StallWatch} from '../../sentinel/stalls.ts';
import {greatest} from '../../store/collections.ts';
import {phrase} from '../../text/words.ts';
import {type Item, isProgress, isWithPerson} from './item.ts';

export function addContract(timeline: Timeline, rules: Rules, item: Item, subject: Subject): void {
	addSigns(timeline, item, subject);
	addRun(timeline, item, subject);
	if (item.closedAt !== undefined || isWithPerson(item)) return;
	if (item.status === 'in_progress') watchForStalls(timeline, rules, item, subject);
	if (item.status === 'blocked') {
		timeline.tables.waits.add({
			subject,
			origin: item,
			kind: 'waiting',
			start: item.changedAt,
			end: item.at + givenUpAfter,
			note: {reason: 'blocked', evidence: `the contract of ${item.id} is blocked`},
		});
	}
}

function addSigns(timeline: Timeline, item: Item, subject: Subject): void {
	const {agent} = subject;
	const mark = (at: number, by: string | undefined, text: string): void => {
		const draft = {subject: {...subject, agent: by}, origin: item, kind: 'event', note: {text}};
		timeline.tables.marks.addPoint(at, draft);
	};
	const sign = (at: number | undefined, unassignedText?: string): void => {
		if (at === undefined) return;
		if (agent) timeline.agent(agent, at).signs.add(at);
		else if (unassignedText) mark(at, undefined, unassignedText);
	};
	sign(item.pickedUpAt, 'contract picked up');
	sign(item.deliveredAt, 'contract delivered');
	if (item.status === 'in_progress') sign(item.changedAt);
	for (const note of item.notes ?? []) {
		const {at, author} = note;
		const isOwn = agent !== undefined && isProgress(note, item);
		if (isOwn) sign(at);
		if (isOwn && author) mark(at, agent, 'added a note');
		else mark(at, undefined, phrase(['note', author && `by ${author}`]));
	}
}

/** Only the last pick-up is on file, so an item has at most one run. */
function addRun(timeline: Timeline, item: Item, subject: Subject): void {
	const isGoing = item.status === 'in_progress' && item.closedAt === undefined;
	const start = item.pickedUpAt ?? (isGoing ? item.changedAt : undefined);
	if (!subject.agent || start === undefined) return;
	const lastSign = greatest([start, item.changedAt, ...timesOfProgress(item)]);
	const [end, outcome] = isGoing ? [lastSign + givenUpAfter, 'lost'] : endOfRun(item, start);
	const note = {details: detailsOf({Task: item.title})};
	timeline.tables.runs.add({subject, origin: item, start, end, outcome, note});
}

function endOfRun(item: Item, start: number): [end: number, outcome: string] {
	const {deliveredAt, closedAt, status} = item;
	if (deliveredAt !== undefined && deliveredAt >= start) return [deliveredAt, 'delivered'];
	return [closedAt ?? item.changedAt, status === 'blocked' ? 'blocked' : 'stopped'];
}

/** Each edit overwrites `updatedAt`, so a gap before it proves no silence. */
function watchForStalls(timeline: Timeline, rules: Rules, item: Item, subject: Subject): void {
	const watch = new StallWatch(timeline);
	const silence = {
		subject,
		origin: item,
		limit: stallLimit(rules, 'runs', subject.agent),
		awaited: 'update or note',
		evidence: 'the contract is in_progress',
	};
	watch.restart({...silence, since: item.changedAt});
	for (const at of timesOfProgress(item)) {
		if (at > item.changedAt) watch.restart({...silence, since: at});
	}
}

function timesOfProgress(item: Item): number[] {
	return (item.notes ?? []).filter((note) => isProgress(note, item)).map(({at}) => at);
}
