// The runs of the `subagent` tool, as their parent's file tells of them. They begin with the call, and
// end with its result or, if that only launched them in the background, with a later notice.
import {countOf, fieldsOf, listOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {noDigest} from '../../store/digest.ts';
import type {Action, Ending, Thread, Usage} from '../../tracking/events.ts';
import {childrenOf, startsSubagents} from './children.ts';
import {validCounts} from './lines.ts';
import {modelOf, usageOf} from './usage.ts';

/** Adds an event of a sub-agent's. */
type Add = (child: Thread, action: Action) => void;

export class Subagents {
	readonly #add: Add;
	/** By the id of their call. A call that only asks about other runs has none. */
	readonly #running: Map<unknown, Thread[]>;
	/** By the id of their run, oldest first. */
	readonly #inBackground: Map<string, Thread[]>;

	constructor(add: Add, memory: Memory) {
		this.#add = add;
		this.#running = memory.remember('sub-agents', new Map());
		this.#inBackground = memory.remember('background', new Map());
	}

	start(parent: Thread, call: JsonObject, at: number): void {
		const children = startsSubagents(call) ? childrenOf(parent, call, at) : [];
		this.#running.set(call.id, children);
		for (const child of children) this.#add(child, {type: 'brief', text: noDigest});
	}

	/**
	 * Returns whether the result held the children's tokens. If the call was not seen, the parent
	 * gets them.
	 */
	finish(parent: Thread, {toolCallId, details, isError}: JsonObject): boolean {
		const started = this.#running.get(toolCallId);
		const children = started ?? [];
		const {results: listed, asyncId, mode} = fieldsOf(details);
		const isAboutOthers = started?.length === 0 || mode === 'management';
		const results = isAboutOthers ? [] : listOf(listed);
		this.#running.delete(toolCallId);
		if (typeof asyncId === 'string' && results.length === 0 && isError !== true) {
			if (children.length > 0) this.#inBackground.set(asyncId, children);
			return false;
		}
		for (const [index, result] of results.entries()) {
			const child = children[index] ?? children[0];
			for (const usage of usagesOf(result)) {
				this.#add(child ?? parent, {...usage, isSecondHand: Boolean(child), isAside: !child});
			}
		}
		// An empty list of results says that the call was turned down, and nothing ran.
		const hasCallFailed = isError === true || (Array.isArray(listed) && results.length === 0);
		for (const [index, child] of children.entries()) {
			const result = children.length === 1 ? results.at(-1) : results[index];
			this.#end([child], endingOf(result, hasCallFailed));
		}
		return results.length > 0;
	}

	/** A `subagent-notify` message. Older versions name only each run's agent, in the first line. */
	readNotice({content, details}: JsonObject): void {
		const text = textOf(content) ?? textOf(listOf(content)[0]?.text) ?? '';
		const [heading = ''] = text.split('\n', 1);
		const status = /task (\w+):/.exec(heading)?.[1];
		const named = [...heading.matchAll(/\*\*(.+?)\*\*/g)].map(([, agent]) => ({agent, status}));
		const listed = listOf(fieldsOf(details).runs);
		const runs: JsonObject[] = [listed, named].find((list) => list.length > 0) ?? [
			{status, ...fieldsOf(details)},
		];
		for (const run of runs) {
			const id = textOf(run.runId ?? run.asyncId) ?? this.#likeliestRun(run.agent, text) ?? '';
			this.#end(this.#inBackground.get(id) ?? [], endingOf(run, false));
			this.#inBackground.delete(id);
		}
	}

	/** The conversation has gone on, so a call that has no result by now will get none. */
	abandon(): void {
		this.#end([...this.#running.values()].flat(), 'interrupted');
		this.#running.clear();
	}

	/** The run that the text mentions, else the agent's oldest, else the oldest that it may mean. */
	#likeliestRun(agent: unknown, text: string): string | undefined {
		const runs = [...this.#inBackground];
		// A run of several agents goes by a name that the call does not give.
		const mayBeMeant = ([first, ...rest]: readonly Thread[]): boolean =>
			agent === undefined || rest.length > 0 || (first?.subagent?.role?.includes('+') ?? true);
		const [id] =
			runs.find(([each]) => text.includes(each)) ??
			runs.find(([, children]) => children.some(({subagent}) => subagent?.role === agent)) ??
			runs.find(([, children]) => mayBeMeant(children)) ??
			[];
		return id;
	}

	#end(children: readonly Thread[], ending: Ending): void {
		for (const child of children) this.#add(child, {type: 'end', ending});
	}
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
	if (/^(aborted|stopped|paused)$/.test(String(status)) || stopReason === 'aborted')
		return 'interrupted';
	return status === 'failed' || stopReason === 'error' || exitCode ? 'failed' : 'finished';
}
