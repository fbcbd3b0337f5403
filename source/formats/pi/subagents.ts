// The `subagent` tool. Its children write no file, so they begin with the call and end with its result.
import {countOf, fieldsOf, listOf, oneLineOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {digest, noDigest} from '../../store/digest.ts';
import type {Action, Ending, Thread, Usage} from '../../tracking/events.ts';
import {validCounts} from './lines.ts';
import {modelOf, usageOf} from './usage.ts';

/** Adds an event of a sub-agent's. */
type Add = (child: Thread, action: Action) => void;

export class Subagents {
	readonly #add: Add;
	/** By the id of the call that started them. */
	readonly #running: Map<unknown, Thread[]>;

	constructor(add: Add, memory: Memory) {
		this.#add = add;
		this.#running = memory.remember('sub-agents', new Map());
	}

	start(parent: Thread, {id: call, arguments: input}: JsonObject, at: number): void {
		const children = rolesOf(fieldsOf(input)).map((role, index): Thread => {
			const key = digest(`${parent.session} ${at} ${textOf(call)} ${index}`);
			const id = key.toString(16).padEnd(16, '0');
			return {...parent, subagent: {id, kind: 'agent', role, hasNoLog: true}};
		});
		this.#running.set(call, children);
		for (const child of children) this.#add(child, {type: 'brief', text: noDigest});
	}

	/**
	 * Returns whether the result held the children's tokens. If the call was not seen, the parent
	 * gets them.
	 */
	finish(parent: Thread, {toolCallId, details, isError}: JsonObject): boolean {
		const children = this.#running.get(toolCallId) ?? [];
		const results = listOf(fieldsOf(details).results);
		this.#running.delete(toolCallId);
		for (const [index, result] of results.entries()) {
			const child = children[index] ?? children[0];
			for (const usage of usagesOf(result)) {
				this.#add(child ?? parent, child ? usage : {...usage, isAside: true});
			}
		}
		for (const [index, child] of children.entries()) {
			const result = children.length === 1 ? results.at(-1) : results[index];
			this.#add(child, {type: 'end', ending: endingOf(result, isError === true)});
		}
		return results.length > 0;
	}

	/** The conversation has gone on, so a call that has no result by now will get none. */
	abandon(): void {
		for (const child of [...this.#running.values()].flat()) {
			this.#add(child, {type: 'end', ending: 'interrupted'});
		}
		this.#running.clear();
	}
}

/** Nothing says when one step of a chain gives way to the next, so a chain is one run. */
function rolesOf(input: JsonObject): (string | undefined)[] {
	const roleOf = ({agent}: JsonObject): string | undefined => oneLineOf(agent);
	const [chain, tasks] = [listOf(input.chain), listOf(input.tasks)];
	if (chain.length > 0) return [chain.map(roleOf).join('+')];
	return (tasks.length > 0 ? tasks : [input]).map(roleOf);
}

/** The child's replies can be priced one by one. The result's own `usage` is their sum. */
function usagesOf({messages, usage: sum, model}: JsonObject): Usage[] {
	const ofReplies = listOf(messages).flatMap((message) =>
		message.role === 'assistant' && validCounts(message.usage)
			? usageOf(message.usage, modelOf(message))
			: [],
	);
	if (!validCounts(sum) || (countOf(sum.turns) ?? 1) <= ofReplies.length) return ofReplies;
	return [{...usageOf(sum, textOf(model)), inputPerCall: 0, context: countOf(sum.contextTokens)}];
}

function endingOf(result: JsonObject | undefined, hasCallFailed: boolean): Ending {
	if (!result) return hasCallFailed ? 'failed' : 'finished';
	const {status, stopReason, exitCode} = result;
	if (status === 'aborted' || stopReason === 'aborted') return 'interrupted';
	return status === 'failed' || stopReason === 'error' || exitCode ? 'failed' : 'finished';
}
