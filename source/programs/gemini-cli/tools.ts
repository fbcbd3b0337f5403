// Tool calls and their results. A call's arguments are looked at here, and go no further.

import {digestOfCall, fieldsOf, listOf, oneLineOf, todosOf} from '../../parsing/fields.ts';
import type {CommandNamer, JsonObject} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import {type Action, type Call, finished, type Result, type Spawn} from '../../tracking/events.ts';
import type {ToolCall} from './lines.ts';

export const shell = 'run_shell_command';

const waitsFor = new Map<string, Call['waitsFor']>([
	['ask_user', 'question'],
	['exit_plan_mode', 'plan'],
	['invoke_agent', 'agents'],
]);

/** These return at once, unless a prompt holds them up. */
const instantTools = new Set(
	`read_file read_many_files write_file replace list_directory glob grep_search search_file_content
	write_todos save_memory activate_skill enter_plan_mode update_topic`.split(/\s+/),
);
const returnsWithin = 10 * second;

const editingTools = new Set(['write_file', 'replace']);
const fileTools = new Set([...editingTools, 'read_file']);

export const hasEnded = ({status}: ToolCall): boolean =>
	status === 'success' || status === 'error' || status === 'cancelled';

/** `batch` holds all the calls of the reply. */
export function callOf(
	{name: tool, args}: ToolCall,
	ids: Pick<Call, 'call' | 'response'>,
	batch: readonly ToolCall[],
	nameCommand: CommandNamer | undefined,
): Call {
	const input = fieldsOf(args);
	const file = fileTools.has(tool) ? textOf(input.file_path ?? input.absolute_path) : undefined;
	// The results of a batch are written together, so one slow tool keeps them all `scheduled`.
	const isInstant = batch.every(({name}) => instantTools.has(name));
	return {
		type: 'call',
		...ids,
		tool,
		waitsFor: waitsFor.get(tool),
		dueWithin: isInstant ? returnsWithin : undefined,
		isInstant,
		// The `description` beside the arguments is the command itself.
		description: tool === shell ? oneLineOf(input.description) : undefined,
		commandNames: tool === shell ? nameCommand?.(textOf(input.command) ?? '') : undefined,
		paths: file === undefined ? undefined : [file],
		changesFiles: editingTools.has(tool),
		spawn: tool === 'invoke_agent' ? spawnOf(input) : undefined,
	};
}

/** Returns the result, then what else it means. */
export function resultOf(toolCall: ToolCall, call: Digest): Action[] {
	const {name, args, status, agentId} = toolCall;
	const result: Result = {type: 'result', call, failure: noDigest, child: textOf(agentId)};
	const input = fieldsOf(args);
	const {output, error} = fieldsOf(fieldsOf(listOf(toolCall.result)[0]?.functionResponse).response);
	if (status === 'cancelled') {
		// A refusal or an interrupt. Its own id stands as the failure, so it never counts as a repeat.
		const decidedBy = textOf(error)?.includes('User denied') ? 'person' : undefined;
		return [{...result, failure: call, isRefused: true, decidedBy}];
	}
	// A command that ran is a `success` whatever its exit code, which comes after its output.
	const hasExitedBadly =
		name === shell && /^Exit Code: -?[1-9]/m.test(textOf(output)?.slice(-200) ?? '');
	if (status === 'error' || hasExitedBadly) {
		return [{...result, failure: digestOfCall(name, input.command ?? input)}];
	}
	if (name === 'complete_task') return [result, finished];
	if (name !== 'write_todos' || !Array.isArray(input.todos)) return [result];
	return [result, {type: 'todos', todos: todosOf(input.todos, 'description')}];
}

function spawnOf({prompt, agent_name: role}: JsonObject): Spawn {
	const brief = digest(textOf(prompt)?.trim());
	return {brief, role: oneLineOf(role), name: undefined, title: undefined};
}
