import type {Reader} from '../../parsing/format.ts';
import type {Rules} from '../../sentinel/rules.ts';
import {groupBy} from '../../store/maps.ts';
import {greatest} from '../../store/numbers.ts';
import {endOfTime, startOfTime} from '../../timeline/vocabulary.ts';
import type {Harness} from '../../tracking/harness/harness.ts';
import {addContract} from './contract.ts';
import {latestDetails, planDetails} from './details.ts';
import {raiseFindings} from './findings.ts';
import {type Item, isEpic, producerOf, rowAt, startOf} from './item.ts';
import {mergeItems} from './merge.ts';
import {addWork} from './work.ts';

/** Every file of a Brainfile is replaced whole, so all rows come before `finish`. */
export class BrainfileReader implements Reader<Item> {
	readonly #harness: Harness;
	readonly #rules: Rules;
	readonly #accounts: Item[] = [];

	constructor(harness: Harness, rules: Rules) {
		this.#harness = harness;
		this.#rules = rules;
		harness.declare(['sprints', 'findings'], startOfTime);
	}

	read(account: Item): void {
		if (account.place !== 'ledger') this.#harness.declare(['stalls'], startOfTime);
		this.#accounts.push(account);
	}

	finish(): void {
		const harness = this.#harness;
		const items = mergeItems(this.#accounts.splice(0));
		const byId = new Map(items.map((item) => [item.id, item]));
		const tasks = items.filter((item) => !isEpic(item));
		const byEpic = groupBy(tasks, (task) => epicOf(task, byId));
		for (const epic of items.filter(isEpic)) this.#addEpic(epic, byEpic.get(epic.id) ?? []);
		for (const item of tasks) {
			const subject = {agent: producerOf(item), work: item.id, sprint: epicOf(item, byId)};
			const start = rowAt(item, startOf(item));
			if (subject.agent) harness.emit(start, {type: 'agent', id: subject.agent});
			if (subject.sprint) harness.emit(start, {type: 'sprint', id: subject.sprint});
			addWork(harness, item, subject);
			addContract(harness, this.#rules, item, subject);
			raiseFindings(harness, this.#rules, item, subject);
		}
	}

	#addEpic(epic: Item, members: readonly Item[]): void {
		const {id, title, closedAt, changedAt} = epic;
		// An epic that was moved to "done" by hand says only when it began.
		const ends =
			closedAt === epic.createdAt ? members.map((item) => item.closedAt ?? startOf(item)) : [];
		const end = greatest([closedAt ?? endOfTime, ...ends]);
		const [plan, latest] = [planDetails(epic), latestDetails(epic)];
		this.#harness.emit(rowAt(epic, startOf(epic)), {
			type: 'sprint',
			id,
			end,
			isDeclared: true,
			profile: {title, details: plan},
		});
		this.#harness.emit(rowAt(epic, closedAt ?? changedAt), {
			type: 'sprint',
			id,
			profile: {title, details: latest},
		});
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
