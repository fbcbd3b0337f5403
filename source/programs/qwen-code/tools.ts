// Tool calls and their results. A call's arguments are looked at here, and go no further.
import {digestOfCall, fieldsOf, oneLineOf, todosOf} from '../../parsing/fields.ts';
import type {CommandNamer, JsonObject, Sink} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {Action, Call, Result, Spawn, TrackingEvent} from '../../tracking/events.ts';
import {type Line, partsOf} from './lines.ts';

export const shell = 'run_shell_command';

const waitsFor = new Map<string, Call['waitsFor']>([
	['ask_user_question', 'question'],
	['exit_plan_mode', 'plan'],
	['agent', 'agents'],
]);

const editingTools = new Set(['edit', 'write_file', 'notebook_edit']);
const fileTools = new Set([...editingTools, 'read_file']);

/** These return at once, unless a prompt holds them up. */
const instantTools = new Set([...fileTools, 'list_directory', 'todo_write']);
const returnsWithin = 10 * second;

type Request = {readonly id: Digest; readonly tool: string; readonly input: JsonObject};

type State = {
	/** The calls with no result yet, each with what stands for it if it fails. */
	readonly pending: Map<Digest, Digest>;
	/** Those of them that a person has approved. */
	readonly approved: Set<Digest>;
	/** A call of this reply has not been cancelled, so there is a result to give the model. */
	hasResult: boolean;
	isInterrupted: boolean;
};

export class Tools {
	readonly #state: State;
	readonly #nameCommand: CommandNamer | undefined;

	constructor(sink: Sink<TrackingEvent>) {
		this.#nameCommand = sink.nameCommand;
		this.#state = sink.remember<State>('tools', {
			pending: new Map(),
			approved: new Set(),
			hasResult: false,
			isInterrupted: false,
		});
	}

	/** A new reply has begun, so the calls of the last one are over. */
	reset(): void {
		const state = this.#state;
		state.pending.clear();
		state.approved.clear();
		state.hasResult = false;
		state.isInterrupted = false;
	}

	callsIn(line: Line, response: Digest): Call[] {
		const requests = partsOf(line).flatMap((part) => requestOf(fieldsOf(part.functionCall)) ?? []);
		// A reply's results are written together, so one slow tool keeps them all pending. A
		// sub-agent's calls have a line each, which does not show what else is in the reply.
		const isInstant = !line.agentId && requests.every(({tool}) => instantTools.has(tool));
		for (const {id, tool, input} of requests) {
			this.#state.pending.set(id, digestOfCall(tool, input.command ?? input));
		}
		return requests.map((request) => callOf(request, response, isInstant, this.#nameCommand));
	}

	/** `auto_accept` tells nothing: it is a rule, or a person who has chosen "Always allow". */
	noteDecision({call_id: id, decision}: JsonObject): void {
		const call = digest(textOf(id));
		if (decision === 'accept' && this.#state.pending.has(call)) this.#state.approved.add(call);
	}

	resultsIn(line: Line): Action[] {
		const state = this.#state;
		const results = partsOf(line)
			.filter((part) => part.functionResponse)
			.flatMap((part) => this.#resultOf(fieldsOf(part.functionResponse), line));
		const isStopped = state.isInterrupted || !state.hasResult;
		const endsTurn = results.length > 0 && state.pending.size === 0 && isStopped && !line.agentId;
		return endsTurn ? [...results, {type: 'end', ending: 'interrupted'}] : results;
	}

	#resultOf({id, response}: JsonObject, line: Line): Action[] {
		const state = this.#state;
		const call = digest(textOf(id));
		const {output, error} = fieldsOf(response);
		const {status, resultDisplay} = fieldsOf(line.toolCallResult);
		const failure = state.pending.get(call) ?? call;
		state.pending.delete(call);
		if (status === 'cancelled' || textOf(error)?.startsWith('[Operation Cancelled]')) {
			const isRefused = textOf(error)?.includes('User did not allow') ?? false;
			state.isInterrupted ||= !isRefused;
			// Its own id stands as the failure, so it never counts as a repeat.
			const decidedBy = isRefused ? 'person' : undefined;
			return [{type: 'result', call, failure: call, isRefused, decidedBy}];
		}
		state.hasResult = true;
		const decidedBy = state.approved.delete(call) ? 'person' : undefined;
		if (status === 'error' || error) return [{type: 'result', call, failure, decidedBy}];
		const result: Result = {type: 'result', call, failure: noDigest, decidedBy};
		const display = fieldsOf(resultDisplay);
		if (display.type === 'todo_list' && Array.isArray(display.todos)) {
			return [result, {type: 'todos', todos: todosOf(display.todos, 'content')}];
		}
		if (display.type !== 'task_execution' || display.status !== 'background') return [result];
		const child = /^task_id: ([\w-]+)/m.exec(textOf(output) ?? '')?.[1];
		return [{...result, child, launch: {kind: 'agent'}}];
	}
}

/** A tool that the model has had to search for is called through `tool_call`. */
function requestOf({id, name, args}: JsonObject): Request | undefined {
	const outer = fieldsOf(args);
	const inner = name === 'tool_call' ? textOf(outer.name) : undefined;
	const tool = inner ?? textOf(name);
	if (!tool) return undefined;
	return {id: digest(textOf(id)), tool, input: inner ? fieldsOf(outer.arguments) : outer};
}

function callOf(
	{id, tool, input}: Request,
	response: Digest,
	isInstant: boolean,
	nameCommand: CommandNamer | undefined,
): Call {
	const file = fileTools.has(tool) ? textOf(input.file_path ?? input.notebook_path) : undefined;
	return {
		type: 'call',
		call: id,
		response,
		tool,
		waitsFor: waitsFor.get(tool),
		dueWithin: isInstant ? returnsWithin : undefined,
		isInstant,
		description: tool === shell ? oneLineOf(input.description) : undefined,
		commandNames: tool === shell ? nameCommand?.(textOf(input.command) ?? '') : undefined,
		paths: file === undefined ? undefined : [file],
		changesFiles: editingTools.has(tool),
		spawn: tool === 'agent' ? spawnOf(input) : undefined,
	};
}

function spawnOf({prompt, subagent_type: role, description}: JsonObject): Spawn {
	const brief = digest(textOf(prompt)?.trim());
	return {brief, role: oneLineOf(role), name: undefined, title: oneLineOf(description)};
}
