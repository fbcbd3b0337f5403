// A fork begins with a copy of its parent's turns, under new times. A file that only refers to an
// earlier one, its *base*, copies no turn, but may repeat the base's last count of tokens.

import path from 'node:path';
import type {Disk} from '../../parsing/disk.ts';
import {fieldsOf, parseFields} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest} from '../../store/digest.ts';
import {lazy} from '../../store/memoized.ts';
import {second} from '../../text/duration.ts';
import {timeOf} from '../../text/timestamp.ts';
import type {Origin} from '../../timeline/vocabulary.ts';
import {rolloutsNear, threadIdIn} from './files.ts';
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

/** What the header says of a fork, and how far its copy has been read. */
type State = {
	parent?: string | null | undefined;
	/** The thread of its base, until the model first answers in this file. */
	base?: string | undefined;
	firstOwnOrdinal?: number | null | undefined;
	createdAt: number;
	writtenAt: number;
	isOver: boolean;
	isInCopiedTurn?: boolean;
	marksTurns?: boolean;
	hasParentHeader?: boolean;
	promptCount: number;
};

/** Tells the copied lines of one rollout from its own. */
export class CopiedHistory {
	readonly #state: State;
	readonly #parent: () => ParentHistory | undefined;
	readonly #base: () => ParentHistory | undefined;

	constructor(sink: Origin & Memory, disk: Disk) {
		const state = sink.remember<State>('fork', {
			createdAt: 0,
			writtenAt: 0,
			isOver: true,
			promptCount: 0,
		});
		this.#state = state;
		this.#parent = lazy(() =>
			state.parent ? historyOf(state.parent, sink.file.path, disk) : undefined,
		);
		this.#base = lazy(() => (state.base ? historyOf(state.base, sink.file.path, disk) : undefined));
	}

	readHeader(header: Header, writtenAt: number): void {
		const state = this.#state;
		state.parent = header.forked_from_id;
		state.firstOwnOrdinal = header.subagent_history_start_ordinal;
		state.createdAt = timeOf(textOf(header.timestamp)) ?? writtenAt;
		state.writtenAt = writtenAt;
		const {history_base: base} = header;
		state.base = base ? (textOf(fieldsOf(base).thread_id) ?? header.id) : undefined;
		state.isOver = !state.parent || state.base !== undefined;
	}

	/** To be asked of every line after the first, in order. */
	includes({type, timestamp, ordinal, payload}: Line): boolean {
		if (this.#state.base && this.#repeatsBase(type, payload)) return true;
		const firstOwn = this.#state.firstOwnOrdinal;
		if (typeof firstOwn === 'number' && typeof ordinal === 'number') return ordinal < firstOwn;
		if (this.#state.isOver) return false;
		const isEarly = timeOf(timestamp) - this.#state.writtenAt < copyTakes;
		if (type === 'session_meta') this.#state.hasParentHeader = true;
		this.#state.marksTurns ||= payload.type === 'task_started';
		const isCopied =
			payload.type === 'task_started'
				? (this.#isParentsTurn(payload) ?? (isEarly && this.#state.hasParentHeader))
				: this.#repeatsParent(payload);
		// With nothing to compare, there is only the time to go by.
		if (isCopied === undefined) return this.#state.isInCopiedTurn || isEarly;
		this.#state.isInCopiedTurn = isCopied;
		this.#state.isOver = !isCopied;
		return isCopied;
	}

	#repeatsBase(type: string, payload: JsonObject): boolean {
		const total = payload.type === 'token_count' ? totalOf(payload) : undefined;
		if (total !== undefined && this.#base()?.totals.has(total)) return true;
		const isFromModel = type === 'response_item' && (payload.role ?? 'assistant') === 'assistant';
		if (total !== undefined || isFromModel) this.#state.base = undefined;
		return false;
	}

	/** Without the parent's file, a turn is the parent's if it began before the fork was made. */
	#isParentsTurn({turn_id: turn, started_at: started}: JsonObject): boolean | undefined {
		const parent = typeof turn === 'string' ? this.#parent() : undefined;
		if (parent) return parent.turns.has(turn);
		if (typeof started !== 'number') return undefined;
		return started < Math.floor(this.#state.createdAt / second);
	}

	/** Old rollouts mark no turns, which leaves their running totals and prompts to compare. */
	#repeatsParent(payload: JsonObject): boolean | undefined {
		if (this.#state.marksTurns) return undefined;
		const total = payload.type === 'token_count' ? totalOf(payload) : undefined;
		if (total !== undefined) return this.#parent()?.totals.has(total);
		const prompts = payload.type === 'user_message' ? this.#parent()?.prompts : undefined;
		return prompts && prompts[this.#state.promptCount++] === digest(textOf(payload.message));
	}
}

function historyOf(id: string, near: string, disk: Disk): ParentHistory | undefined {
	const files = rolloutsNear(near, disk).filter(
		({name}) => name !== path.basename(near) && threadIdIn(name) === id,
	);
	if (files.length === 0) return undefined;
	const history: ParentHistory = {turns: new Set(), totals: new Set(), prompts: []};
	for (const file of files) for (const line of disk.lines(file.path)) addLine(history, line);
	return history;
}

function addLine(history: ParentHistory, line: string): void {
	if (!/"(task_started|token_count|user_message)"/.test(line)) return;
	const payload = fieldsOf(parseFields(line.trim()).payload);
	if (payload.type === 'task_started') history.turns.add(payload.turn_id);
	else if (payload.type === 'token_count') history.totals.add(totalOf(payload));
	else if (payload.type === 'user_message') history.prompts.push(digest(textOf(payload.message)));
}
