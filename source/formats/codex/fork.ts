// A fork begins with a copy of its parent's turns, under new times.
import {lazy} from '../../store/collections.ts';
import {second} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Disk, JsonObject} from '../format.ts';
import {fieldsOf, parseFields} from '../sessions/fields.ts';
import {textOf} from '../shared/validation.ts';
import {rolloutsNear} from './files.ts';
import type {Header} from './header.ts';

export type Line = {
	readonly timestamp: string;
	readonly type: string;
	readonly ordinal?: number | null;
	readonly payload: JsonObject;
};

/** The whole copy is written in one go. */
const copyTakes = second;

/** Tells the copied lines of one rollout from its own. */
export class CopiedHistory {
	readonly #header: Header;
	readonly #writtenAt: number;
	readonly #parentTurns: () => Set<string> | undefined;
	#isOver: boolean;
	#isInCopiedTurn = false;
	#hasParentHeader = false;

	constructor(header: Header, writtenAt: number, file: string, disk: Disk) {
		const parent = header.forked_from_id;
		this.#header = header;
		this.#writtenAt = writtenAt;
		this.#isOver = !parent;
		this.#parentTurns = lazy(() => (parent ? turnsOf(parent, file, disk) : undefined));
	}

	/** To be asked of every line after the first, in order. */
	includes({type, timestamp, ordinal, payload}: Line): boolean {
		const firstOwn = this.#header.subagent_history_start_ordinal;
		if (typeof firstOwn === 'number' && typeof ordinal === 'number') return ordinal < firstOwn;
		if (this.#isOver) return false;
		const isEarly = timeOf(timestamp) - this.#writtenAt < copyTakes;
		if (type === 'session_meta') this.#hasParentHeader = true;
		if (payload.type === 'task_started') {
			this.#isInCopiedTurn = this.#isCopied(payload) ?? (isEarly && this.#hasParentHeader);
			this.#isOver = !this.#isInCopiedTurn;
			return this.#isInCopiedTurn;
		}
		// Old rollouts mark no turns, which leaves only the time to go by.
		return this.#isInCopiedTurn || isEarly;
	}

	/** Without the parent's file, a turn is the parent's if it began before the fork was made. */
	#isCopied({turn_id: turn, started_at: started}: JsonObject): boolean | undefined {
		const turns = typeof turn === 'string' ? this.#parentTurns() : undefined;
		if (turns) return turns.has(turn as string);
		if (typeof started !== 'number') return undefined;
		const created = timeOf(textOf(this.#header.timestamp)) ?? this.#writtenAt;
		return started < Math.floor(created / second);
	}
}

function turnsOf(id: string, near: string, disk: Disk): Set<string> | undefined {
	const file = rolloutsNear(near, disk).find(({name}) => name.endsWith(`${id}.jsonl`));
	if (!file) return undefined;
	const turns = new Set<string>();
	for (const line of disk.lines(file.path)) {
		if (!line.includes('"task_started"')) continue;
		const turn = textOf(fieldsOf(parseFields(line.trim()).payload).turn_id);
		if (turn) turns.add(turn);
	}
	return turns;
}
