import {never} from '../../crew/facts.ts';
import type {Timeline} from '../../crew/timeline.ts';
import type {Rules} from '../../sentinel/rules.ts';
import type {Reader} from '../format.ts';
import {addContract} from './contract.ts';
import {latestDetails, planDetails} from './details.ts';
import {raiseFindings} from './findings.ts';
import {type Item, isEpic, producerOf, startOf} from './item.ts';
import {mergeItems} from './merge.ts';
import {addWork} from './work.ts';

/** Every file of a Brainfile is replaced whole, so all rows come before `finish`. */
export class BrainfileReader implements Reader<Item> {
	readonly #timeline: Timeline;
	readonly #rules: Rules;
	readonly #accounts: Item[] = [];

	constructor(timeline: Timeline, rules: Rules) {
		this.#timeline = timeline;
		this.#rules = rules;
		timeline.startRecording(['sprints', 'findings']);
	}

	read(account: Item): void {
		if (account.place !== 'ledger') this.#timeline.startRecording(['stalls']);
		this.#accounts.push(account);
	}

	finish(): void {
		const timeline = this.#timeline;
		const items = mergeItems(this.#accounts.splice(0));
		const byId = new Map(items.map((item) => [item.id, item]));
		for (const epic of items.filter(isEpic)) this.#addEpic(epic);
		for (const item of items.filter((each) => !isEpic(each))) {
			const subject = {agent: producerOf(item), work: item.id, sprint: epicOf(item, byId)};
			if (subject.agent) timeline.agent(subject.agent, startOf(item));
			if (subject.sprint) this.#addMember(subject.sprint, item, byId.get(subject.sprint));
			addWork(timeline, item, subject);
			addContract(timeline, this.#rules, item, subject);
			raiseFindings(timeline, this.#rules, item, subject);
		}
	}

	#addMember(id: string, item: Item, epic: Item | undefined): void {
		const sprint = this.#timeline.sprint(id, startOf(item));
		// An epic that was moved to "done" by hand says only when it began.
		if (epic && epic.closedAt === epic.createdAt) {
			sprint.end = Math.max(sprint.end, item.closedAt ?? startOf(item));
		}
	}

	#addEpic(epic: Item): void {
		const {title, closedAt, changedAt} = epic;
		const start = startOf(epic);
		const sprint = this.#timeline.sprint(epic.id, start);
		sprint.standing = true;
		sprint.end = closedAt ?? never;
		sprint.profile.set(start, {title, details: planDetails(epic)});
		sprint.profile.set(closedAt ?? changedAt, {title, details: latestDetails(epic)});
	}
}

/** Stops the climb where parents form a ring. */
const deepestNesting = 16;

/** The nearest epic above the item. One that is still open is not in the ledger. */
function epicOf(item: Item, byId: ReadonlyMap<string, Item>): string | undefined {
	let id = item.parent;
	for (let depth = 0; id !== undefined && depth < deepestNesting; depth++) {
		const parent = byId.get(id);
		if (!parent) return /^(task|adr)-/.test(id) ? undefined : id;
		if (isEpic(parent)) return id;
		id = parent.parent;
	}
	return undefined;
}
