// A fork begins with a copy of its parent's turns, under new times.

import {fieldsOf, parseFields} from '../../parsing/fields.ts';
import type {Disk, JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {lazy} from '../../store/collections.ts';
import {type Digest, digest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import {rolloutsNear} from './files.ts';
import type {Header} from './header.ts';
import {totalOf} from './usage.ts';

export type Line = {
	readonly timestamp: string;
	readonly type: string;
	readonly ordinal?: number | null;
	readonly payload: JsonObject;
};

/** What a fork's copy would repeat of its parent. */
type ParentHistory = {
	readonly turns: Set<unknown>;
	readonly totals: Set<string | undefined>;
	/** In order. */
	readonly prompts: Digest[];
};

/** The whole copy is written in one go. */
const copyTakes = second;

/** Tells the copied lines of one rollout from its own. */
export class CopiedHistory {
	readonly #header: Header;
	readonly #writtenAt: number;
	readonly #parent: () => ParentHistory | undefined;
	#isOver: boolean;
	#isInCopiedTurn = false;
	#marksTurns = false;
	#hasParentHeader = false;
	#promptCount = 0;

	constructor(header: Header, writtenAt: number, file: string, disk: Disk) {
		const parent = header.forked_from_id;
		this.#header = header;
		this.#writtenAt = writtenAt;
		this.#isOver = !parent;
		this.#parent = lazy(() => (parent ? historyOf(parent, file, disk) : undefined));
	}

	/** To be asked of every line after the first, in order. */
	includes({type, timestamp, ordinal, payload}: Line): boolean {
		const firstOwn = this.#header.subagent_history_start_ordinal;
		if (typeof firstOwn === 'number' && typeof ordinal === 'number') return ordinal < firstOwn;
		if (this.#isOver) return false;
		const isEarly = timeOf(timestamp) - this.#writtenAt < copyTakes;
		if (type === 'session_meta') this.#hasParentHeader = true;
		this.#marksTurns ||= payload.type === 'task_started';
		const isCopied =
			payload.type === 'task_started'
				? (this.#isParentsTurn(payload) ?? (isEarly && this.#hasParentHeader))
				: this.#repeatsParent(payload);
		// With nothing to compare, there is only the time to go by.
		if (isCopied === undefined) return this.#isInCopiedTurn || isEarly;
		this.#isInCopiedTurn = isCopied;
		this.#isOver = !isCopied;
		return isCopied;
	}

	/** Without the parent's file, a turn is the parent's if it began before the fork was made. */
	#isParentsTurn({turn_id: turn, started_at: started}: JsonObject): boolean | undefined {
		const parent = typeof turn === 'string' ? this.#parent() : undefined;
		if (parent) return parent.turns.has(turn);
		if (typeof started !== 'number') return undefined;
		const created = timeOf(textOf(this.#header.timestamp)) ?? this.#writtenAt;
		return started < Math.floor(created / second);
	}

	/** Old rollouts mark no turns, which leaves their running totals and prompts to compare. */
	#repeatsParent(payload: JsonObject): boolean | undefined {
		if (this.#marksTurns) return undefined;
		const total = payload.type === 'token_count' ? totalOf(payload) : undefined;
		if (total !== undefined) return this.#parent()?.totals.has(total);
		const prompts = payload.type === 'user_message' ? this.#parent()?.prompts : undefined;
		return prompts && prompts[this.#promptCount++] === digest(textOf(payload.message));
	}
}

function historyOf(id: string, near: string, disk: Disk): ParentHistory | undefined {
	const file = rolloutsNear(near, disk).find(({name}) => name.endsWith(`${id}.jsonl`));
	if (!file) return undefined;
	const history: ParentHistory = {turns: new Set(), totals: new Set(), prompts: []};
	for (const line of disk.lines(file.path)) {
		if (!/"(task_started|token_count|user_message)"/.test(line)) continue;
		const payload = fieldsOf(parseFields(line.trim()).payload);
		if (payload.type === 'task_started') history.turns.add(payload.turn_id);
		else if (payload.type === 'token_count') history.totals.add(totalOf(payload));
		else if (payload.type === 'user_message') history.prompts.push(digest(textOf(payload.message)));
	}
	return history;
}
