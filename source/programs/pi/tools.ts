// Tool calls and their results. A call's arguments are looked at here, and go no further.
import {digestOfCall, fieldsOf, listOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import type {Action, Call, Todo} from '../../tracking/events.ts';
import {startsSubagents} from './children.ts';

/** These tools come with extensions, which each choose their own name. */
const questionTool = /^(question$|questionnaire$|ask)/i;

function waitsFor(block: JsonObject): Call['waitsFor'] {
	if (startsSubagents(block)) return 'agents';
	return questionTool.test(textOf(block.name) ?? '') ? 'question' : undefined;
}

const editingTools = new Set(['edit', 'write']);
const fileTools = new Set([...editingTools, 'read']);

export class Tools {
	/** A digest of each pending call's tool and input, to tell whether a failure repeats. */
	readonly #asked: Map<Digest, Digest>;

	constructor(memory: Memory) {
		this.#asked = memory.remember('tools', new Map());
	}

	/** The calls of one reply. Those of the reply before are over. */
	calls(blocks: readonly JsonObject[], response: Digest): Call[] {
		this.#asked.clear();
		return blocks.map((block) => {
			const call = digest(textOf(block.id));
			const tool = textOf(block.name) ?? 'tool';
			const file = fileTools.has(tool) ? textOf(fieldsOf(block.arguments).path) : undefined;
			this.#asked.set(call, digestOfCall(tool, block.arguments));
			return {
				type: 'call',
				response,
				call,
				tool,
				waitsFor: waitsFor(block),
				paths: file === undefined ? undefined : [file],
				changesFiles: editingTools.has(tool),
			};
		});
	}

	/** Returns the result, then what else it means. */
	result({toolCallId, toolName, isError, details}: JsonObject): Action[] {
		const call = digest(textOf(toolCallId));
		const failure = isError === true ? (this.#asked.get(call) ?? call) : noDigest;
		const result: Action = {type: 'result', call, failure};
		const {todos} = fieldsOf(details);
		if (toolName !== 'todo' || !Array.isArray(todos)) return [result];
		return [result, {type: 'todos', todos: listOf(todos).flatMap(todoOf)}];
	}
}

function todoOf({text, done}: JsonObject): Todo[] {
	const title = textOf(text);
	return title ? [{title, status: done === true ? 'completed' : 'pending'}] : [];
}
