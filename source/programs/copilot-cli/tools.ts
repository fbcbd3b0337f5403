// Tool calls, their results and their dialogs. A call's input is looked at here, and goes no further.

import {countOf, digestOfCall, fieldsOf, oneLineOf} from '../../parsing/fields.ts';
import type {CommandNamer, JsonObject, Memory} from '../../parsing/format.ts';
import {filesInPatch} from '../../parsing/patch.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {Action, Call, Result, Wait} from '../../tracking/events.ts';

/** These tools are dialogs themselves. */
const dialogTools = new Map<string, Wait['reason']>([
	['ask_user', 'question'],
	['exit_plan_mode', 'plan'],
]);

const editingTools = new Set(['edit', 'create', 'str_replace', 'insert', 'str_replace_editor']);
/** In any other tool's input, a `description` may be a body of text, such as an issue's. */
const describesItself = new Set(['bash', 'powershell', 'sql', 'task']);
const shellReaders = new Set(['read_bash', 'read_powershell']);

/** Bounds what is kept where calls get no result, as after an interrupt. */
const mostPending = 200;

type Pending = {
	/** The tool and its input, to tell whether a failure repeats. */
	readonly asked: Digest;
	isRefused?: boolean;
};

export class Tools {
	readonly #pending: Map<unknown, Pending>;
	/** The call that each open request for permission is about. */
	readonly #requests: Map<unknown, unknown>;
	readonly #nameCommand: CommandNamer | undefined;

	constructor(memory: Memory) {
		this.#nameCommand = memory.nameCommand;
		this.#pending = memory.remember('calls', new Map());
		this.#requests = memory.remember('requests', new Map());
	}

	start({toolCallId: id, toolName, arguments: given}: JsonObject): Action[] {
		const tool = textOf(toolName) ?? 'tool';
		const input = fieldsOf(given);
		const call = digest(textOf(id));
		if (this.#pending.size >= mostPending) this.#pending.clear();
		// A shell call's description may be reworded each time.
		const asked = tool === 'bash' || tool === 'powershell' ? input.command : given;
		this.#pending.set(id, {asked: digestOfCall(tool, asked)});
		const actions: Action[] = [
			{
				type: 'call',
				response: noDigest,
				call,
				tool,
				commandNames:
					tool === 'bash' ? this.#nameCommand?.(textOf(input.command) ?? '') : undefined,
				...traitsOf(tool, input),
				...filesOf(tool, given),
			},
			// Every prompt is logged, so a call with none is known to be running.
			{type: 'progress', call},
		];
		const reason = dialogTools.get(tool);
		if (reason) actions.push({type: 'wait', dialog: call, reason, call});
		const to = tool === 'write_agent' ? textOf(input.agent_id) : undefined;
		return to ? [...actions, {type: 'message', to}] : actions;
	}

	complete({toolCallId: id, success, shellExecution, error}: JsonObject): Result {
		const pending = this.#pending.get(id);
		this.#pending.delete(id);
		const result = {type: 'result', call: digest(textOf(id))} as const;
		const {code} = fieldsOf(error);
		// A call that was turned down is never the same failure as another.
		if (pending?.isRefused || code === 'rejected' || code === 'denied') {
			return {...result, failure: digest(`refused ${textOf(id)}`), isRefused: true};
		}
		const {exitCode} = fieldsOf(shellExecution);
		const hasFailed = success === false || (typeof exitCode === 'number' && exitCode !== 0);
		return {...result, failure: hasFailed ? pending?.asked : noDigest};
	}

	permissionRequested(data: JsonObject): Action[] {
		if (data.resolvedByHook === true) return [];
		const id = callAskedAbout(data);
		if (this.#requests.size >= mostPending) this.#requests.clear();
		this.#requests.set(data.requestId, id);
		const call = id === undefined ? undefined : digest(id);
		return [{type: 'wait', dialog: digest(textOf(data.requestId)), reason: 'permission', call}];
	}

	permissionCompleted({requestId, result}: JsonObject): Action[] {
		const {kind, feedback} = fieldsOf(result);
		const pending = this.#pending.get(this.#requests.get(requestId));
		this.#requests.delete(requestId);
		if (pending && /^(denied|cancelled)/.test(textOf(kind) ?? '')) pending.isRefused = true;
		const closed: Action = {type: 'progress', dialog: digest(textOf(requestId))};
		return textOf(feedback) ? [closed, {type: 'remark', kind: 'refusal'}] : [closed];
	}
}

const callAskedAbout = ({permissionRequest, promptRequest}: JsonObject): string | undefined =>
	textOf(fieldsOf(permissionRequest).toolCallId ?? fieldsOf(promptRequest).toolCallId);

function traitsOf(tool: string, input: JsonObject): Partial<Call> {
	const description = describesItself.has(tool) ? oneLineOf(input.description) : undefined;
	if (tool === 'task') {
		const [name, role] = [textOf(input.name), textOf(input.agent_type)];
		return {
			description,
			waitsFor: 'agents',
			spawn: {brief: noDigest, name, role, title: description},
		};
	}
	if (tool === 'read_agent') return {waitsFor: 'agents'};
	const delay = shellReaders.has(tool) ? countOf(input.delay) : undefined;
	return {description, sleepsFor: delay ? delay * second : undefined};
}

function filesOf(tool: string, given: unknown): Pick<Call, 'paths' | 'changesFiles'> {
	const {path: file, command, input, patch} = fieldsOf(given);
	if (tool === 'apply_patch') {
		return {paths: filesInPatch(textOf(input ?? patch ?? given) ?? ''), changesFiles: true};
	}
	const name = tool === 'view' || editingTools.has(tool) ? textOf(file) : undefined;
	return name ? {paths: [name], changesFiles: tool !== 'view' && command !== 'view'} : {};
}
