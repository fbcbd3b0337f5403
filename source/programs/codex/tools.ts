// Tool calls and their results. A call's input is looked at here, and goes no further.

import {
	countOf,
	digestOfCall,
	epochMillisecondsOf,
	fieldsOf,
	listOf,
	oneLineOf,
	parseFields,
	todosOf,
} from '../../parsing/fields.ts';
import type {CommandNamer, JsonObject, Memory} from '../../parsing/format.ts';
import {filesInPatch} from '../../parsing/patch.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import {shellWord} from '../../text/shell.ts';
import type {Action, Call} from '../../tracking/events.ts';

const waitsFor = new Map<string, Call['waitsFor']>([
	['request_user_input', 'question'],
	['request_permissions', 'permission'],
	['wait_agent', 'agents'],
]);

/** The tools that start commands. The input of `exec` is a program in JavaScript, which may start several. */
export const commandTools = ['exec', 'exec_command', 'shell', 'shell_command'];

/** Those, and the tools that wait for commands. */
const shellTools = new Set([...commandTools, 'write_stdin', 'wait']);

/** A command that gives no time of its own returns after this long. */
const defaultTimeout = 10 * second;
const longestYield = 30 * second;
const returnsWithin = 10 * second;

type Pending = {
	readonly tool: string;
	/** What was asked, to tell whether a failure repeats. */
	readonly asked: Digest;
	readonly needsApproval: boolean;
	/** One of its commands was turned down. Its output then reads like that of an interrupt. */
	wasDeclined?: boolean;
};

type State = {
	/** By call id. */
	readonly pending: Map<string | undefined, Pending>;
	/** The file logs each command's end as an item, so a shell call's own output need not be read. */
	logsCommands: boolean;
};

export class Tools {
	readonly #state: State;
	readonly #nameCommand: CommandNamer | undefined;

	constructor(memory: Memory) {
		this.#nameCommand = memory.nameCommand;
		this.#state = memory.remember<State>('tools', {pending: new Map(), logsCommands: false});
	}

	call(item: JsonObject): Action[] {
		const id = textOf(item.call_id);
		const tool = textOf(item.name) ?? (item.type === 'local_shell_call' ? 'shell' : 'tool');
		const input = (): JsonObject => parseFields(item.arguments);
		const asked = item.arguments ?? item.input ?? item.action;
		const text = typeof asked === 'string' ? asked : '';
		const paths = filesInPatch(text);
		const needsApproval = text.includes('escalated') && leavesSandbox(input());
		const call: Call = {
			type: 'call',
			response: noDigest,
			call: digest(id),
			tool,
			// `wait` with `ids` is the former name of `wait_agent`.
			waitsFor: tool === 'wait' && 'ids' in input() ? 'agents' : waitsFor.get(tool),
			dueWithin: needsApproval ? longestRunOf(input()) + returnsWithin : undefined,
			sleepsFor: tool === 'sleep' ? countOf(input().duration_ms) : undefined,
			description: text.includes('"justification"') ? oneLineOf(input().justification) : undefined,
			commandNames: commandTools.includes(tool) ? this.#nameCommand?.(commandIn(item)) : undefined,
			paths,
			changesFiles: paths !== undefined,
		};
		this.#state.pending.set(id, {tool, asked: digestOfCall(tool, asked), needsApproval});
		switch (tool) {
			case 'update_plan': {
				const {plan} = input();
				return Array.isArray(plan) ? [call, {type: 'todos', todos: todosOf(plan, 'step')}] : [call];
			}
			case 'send_input':
			case 'send_message': {
				const {id: agent, target} = input();
				return [call, {type: 'message', to: textOf(target ?? agent) ?? 'sub-agent'}];
			}
			case 'request_user_input_async':
				return [call, {type: 'wait', reason: 'question'}];
			default:
				return [call];
		}
	}

	result(item: JsonObject): Action {
		const id = textOf(item.call_id);
		const pending = this.#state.pending.get(id);
		this.#state.pending.delete(id);
		const ranFor = pending?.needsApproval ? runningTimeIn(item.output) : undefined;
		const result = {type: 'result', call: digest(id), ranFor} as const;
		if (/^(exec command|patch) rejected by user/.test(textOf(item.output) ?? '')) {
			return {...result, failure: digest(`refused ${id}`), decidedBy: 'person', isRefused: true};
		}
		if (pending?.wasDeclined) return {...result, failure: digest(`refused ${id}`), isRefused: true};
		if (this.#state.logsCommands && shellTools.has(pending?.tool ?? ''))
			return {...result, failure: undefined};
		const hasFailed = pending && outputShowsFailure(item.output);
		return {...result, failure: hasFailed ? pending.asked : noDigest};
	}

	/** A `CommandExecution` item. In code mode it alone has the exit code. */
	commandEnded({id, command, exit_code: code, status}: JsonObject, startedAt: unknown): Action {
		const [oldest] = this.#state.pending.values();
		// In code mode the item has an id of its own.
		const pending = this.#state.pending.get(textOf(id)) ?? oldest;
		if (pending && status === 'declined') pending.wasDeclined = true;
		const commandNames =
			pending?.tool === 'exec' ? this.#nameCommand?.(scriptOf(command)) : undefined;
		if (typeof code !== 'number' || status === 'declined') return {type: 'progress', commandNames};
		this.#state.logsCommands = true;
		const failure = code === 0 ? noDigest : digest(JSON.stringify([command]));
		return {
			type: 'progress',
			commandNames,
			command: {failure, startedAt: epochMillisecondsOf(startedAt)},
		};
	}

	forget(): void {
		this.#state.pending.clear();
	}
}

function commandIn(item: JsonObject): string {
	const {cmd, command} = item.action ? fieldsOf(item.action) : parseFields(item.arguments);
	return scriptOf(cmd ?? command);
}

/** A command is a script, or a list of words. Codex itself puts `bash -lc` before a script. */
function scriptOf(command: unknown): string {
	if (!Array.isArray(command)) return textOf(command) ?? '';
	const words = command.map(String);
	return /sh$/.test(words[0] ?? '') && /^-l?c$/.test(words[1] ?? '')
		? (words[2] ?? '')
		: words.map(shellWord).join(' ');
}

const leavesSandbox = (input: JsonObject): boolean =>
	input.sandbox_permissions === 'require_escalated' || input.with_escalated_permissions === true;

/** Once its command has begun, a call returns within this time, even if the command goes on. */
function longestRunOf({yield_time_ms: yieldTime, timeout_ms: timeout}: JsonObject): number {
	const yieldsAfter = countOf(yieldTime);
	if (yieldsAfter !== undefined) return Math.min(yieldsAfter, longestYield);
	return countOf(timeout) ?? defaultTimeout;
}

/** The time in the output of an aborted call is no help, since it includes the wait. */
function runningTimeIn(output: unknown): number | undefined {
	const text = textOf(output) ?? textOf(listOf(output)[0]?.text) ?? '';
	const [heading = ''] = text.slice(0, 200).split('Output:');
	const seconds =
		/^Wall time:? (\d+(?:\.\d+)?) seconds/m.exec(heading)?.[1] ??
		/"duration_seconds":(\d+(?:\.\d+)?)/.exec(text.slice(-100))?.[1];
	return seconds && !heading.includes('aborted') ? Number(seconds) * second : undefined;
}

/** Older files save an exit code only as part of the output: in the heading, or at the end. */
function outputShowsFailure(output: unknown): boolean {
	if (typeof output !== 'string') return false;
	if (output.startsWith('apply_patch verification failed')) return true;
	const inHeading = /^(?:(?:Exit code:|Process exited with code) (-?\d+)|Output:)/m;
	const heading = inHeading.exec(output.slice(0, 200));
	const code = heading
		? heading[1]
		: /"metadata":\{"exit_code":(-?\d+)/.exec(output.slice(-100))?.[1];
	return code !== undefined && code !== '0';
}
