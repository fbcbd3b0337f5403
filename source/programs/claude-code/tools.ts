// Tool calls and their results. A call's input is looked at here, and goes no further.

import {
	countOf,
	digestOfCall,
	fieldsOf,
	oneLineOf,
	statusOf,
	todosOf,
} from '../../parsing/fields.ts';
import type {CommandNamer, JsonObject, Memory} from '../../parsing/format.ts';
import {textOf} from '../../parsing/validation.ts';
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import {second} from '../../text/duration.ts';
import type {Action, Call, Launch, Result, Spawn} from '../../tracking/events.ts';
import {leadName, textIn} from './lines.ts';
import {briefOf, endingOfTask} from './speakers.ts';

const waitsFor = new Map<string, Call['waitsFor']>([
	['AskUserQuestion', 'question'],
	['ExitPlanMode', 'plan'],
	['Task', 'agents'],
	['Agent', 'agents'],
	['TaskOutput', 'agents'],
	['AgentOutputTool', 'agents'],
]);

/** These return at once, unless a prompt holds them up. */
const instantTools = new Set(
	`Edit MultiEdit Write Read NotebookEdit NotebookRead Grep Glob LS Skill SlashCommand
	EnterPlanMode TaskStop KillShell SendMessage`.split(/\s+/),
);

/** These never prompt. Their results may be logged late, once the whole response is written. */
const bookkeepingTools = new Set(
	'TodoWrite TodoRead TaskCreate TaskUpdate TaskGet TaskList ToolSearch'.split(' '),
);

const editingTools = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const fileTools = new Set([...editingTools, 'Read', 'NotebookRead']);
/** In any other tool's input, a `description` may be a body of text, such as an issue's. */
const describesItself = new Set(['Bash', 'PowerShell', 'Monitor', 'Task', 'Agent']);

/** A call that should return or show progress at once has not started if it takes this long. */
const startsWithin = 10 * second;
/** These ask for permission too, and otherwise take some seconds. */
const webTools = new Set(['WebFetch', 'WebSearch']);
const webCallTakes = 60 * second;
const defaultShellTimeout = 120 * second;

/** Bounds what is kept where a file has calls and no results. */
const mostPending = 200;

const taskTools = new Set(['TaskCreate', 'TaskUpdate', 'TaskStop', 'TaskOutput']);

type Pending = {
	readonly tool: string;
	/** What was asked, to tell whether a failure repeats. */
	readonly asked: Digest;
	/** For a task tool, the fields of its input that say what it does. */
	readonly task: JsonObject | undefined;
};

type State = {
	readonly pending: Map<string | undefined, Pending>;
	/** The main agent's running commands log their progress in this file. */
	logsShellProgress: boolean;
};

export class Tools {
	readonly #state: State;
	readonly #nameCommand: CommandNamer | undefined;

	constructor(memory: Memory) {
		this.#nameCommand = memory.nameCommand;
		this.#state = memory.remember<State>('tools', {pending: new Map(), logsShellProgress: false});
	}

	noteShellProgress(): void {
		this.#state.logsShellProgress = true;
	}

	/** Returns the call, then what else it means. */
	call(block: JsonObject, response: Digest, isSubagent: boolean): Action[] {
		const id = textOf(block.id);
		const tool = textOf(block.name) ?? 'tool';
		const input = fieldsOf(block.input);
		if (this.#state.pending.size >= mostPending) this.#state.pending.clear();
		this.#state.pending.set(id, pendingOf(tool, input));
		const file = fileTools.has(tool) ? textOf(input.file_path ?? input.notebook_path) : undefined;
		const call: Call = {
			type: 'call',
			response,
			call: digest(id),
			tool,
			waitsFor: waitsFor.get(tool),
			dueWithin: this.#dueWithin(tool, input, isSubagent),
			isInstant: instantTools.has(tool),
			description: describesItself.has(tool) ? oneLineOf(input.description) : undefined,
			commandNames: tool === 'Bash' ? this.#nameCommand?.(textOf(input.command) ?? '') : undefined,
			paths: file === undefined ? undefined : [file],
			changesFiles: editingTools.has(tool),
			spawn: tool === 'Task' || tool === 'Agent' ? spawnOf(input) : undefined,
		};
		if (bookkeepingTools.has(tool)) {
			const done: Action = {type: 'progress', call: call.call, hasReturned: true};
			if (tool !== 'TodoWrite' || !Array.isArray(input.todos)) return [call, done];
			return [call, done, {type: 'todos', todos: todosOf(input.todos, 'content')}];
		}
		if (tool !== 'SendMessage') return [call];
		return [call, messageTo(textOf(input.to ?? input.recipient) ?? 'team')];
	}

	/** Returns the result, then what else it means. `block` is one of the line's results. */
	result(block: JsonObject, line: JsonObject): Action[] {
		const outcome = fieldsOf(line.toolUseResult);
		const id = textOf(block.tool_use_id);
		const pending = this.#state.pending.get(id);
		const hasFailed = block.is_error === true;
		const launch = launchOf(outcome);
		this.#state.pending.delete(id);
		const result: Action = {
			type: 'result',
			call: digest(id),
			failure: hasFailed ? failureOf(block, pending) : noDigest,
			...decisionOf(block, fieldsOf(line.permissionDecision)),
			// A teammate's id here is not the one under which it writes.
			child: launch?.kind === 'teammate' ? undefined : textOf(outcome.agentId ?? outcome.agent_id),
			launch,
		};
		if (hasFailed) return hasWords(block) ? [result, {type: 'remark', kind: 'refusal'}] : [result];
		return pending && outcome.success !== false
			? [result, ...effectsOf(pending, outcome)]
			: [result];
	}

	#dueWithin(tool: string, input: JsonObject, isSubagent: boolean): number | undefined {
		if (webTools.has(tool)) return webCallTakes + startsWithin;
		if (tool !== 'Bash') return instantTools.has(tool) ? startsWithin : undefined;
		if (input.run_in_background === true || (this.#state.logsShellProgress && !isSubagent)) {
			return startsWithin;
		}
		// A command is ended at its timeout, so one that is still pending after that never began.
		return (countOf(Number(input.timeout)) || defaultShellTimeout) + startsWithin;
	}
}

function pendingOf(tool: string, input: JsonObject): Pending {
	const {command, taskId, task_id, subject, status, owner} = input;
	return {
		tool,
		// A shell call's description may be reworded each time.
		asked: digestOfCall(tool, command ?? input),
		task: taskTools.has(tool) ? {taskId, task_id, subject, status, owner} : undefined,
	};
}

function spawnOf(input: JsonObject): Spawn {
	return {
		brief: briefOf(textOf(input.prompt) ?? ''),
		name: textOf(input.name),
		role: textOf(input.subagent_type),
		title: textOf(input.description),
	};
}

function launchOf(outcome: JsonObject): Launch | undefined {
	const status = textOf(outcome.status) ?? '';
	if (status === 'teammate_spawned') {
		const team = textOf(outcome.team_name) ?? textOf(outcome.agent_id)?.replace(/.*@/, '');
		return {kind: 'teammate', team};
	}
	const [task, run] = [textOf(outcome.taskId), textOf(outcome.runId)];
	if (task && run) return {kind: 'workflow', task, run};
	return status.endsWith('_launched') ? {kind: 'agent'} : undefined;
}

/** What a call that has succeeded did to tasks and to background agents. */
function effectsOf({tool, task: input = {}}: Pending, outcome: JsonObject): Action[] {
	const task = fieldsOf(outcome.task);
	if (tool === 'TaskCreate') return taskChange(task.id, input);
	if (tool === 'TaskUpdate') return taskChange(input.taskId, input);
	const id = textOf(task.task_id ?? input.task_id);
	const ending =
		tool === 'TaskStop' ? 'interrupted' : tool === 'TaskOutput' && endingOfTask(task.status);
	return id && ending ? [{type: 'background-ended', task: id, ending}] : [];
}

const messageTo = (to: string): Action => ({type: 'message', to, isForLead: to === leadName});

function taskChange(id: unknown, {subject, status, owner}: JsonObject): Action[] {
	if (typeof id !== 'string' && typeof id !== 'number') return [];
	const fields = {
		title: textOf(subject),
		status: statusOf(status),
		owner: textOf(owner),
		isForLead: owner === leadName,
	};
	return [{type: 'task', task: String(id), ...fields}];
}

export const hasWords = (refusal: JsonObject): boolean =>
	textIn(refusal.content).includes('the user said:');

const isTurnedDown = (block: JsonObject): boolean =>
	block.is_error === true &&
	(hasWords(block) || textIn(block.content).startsWith("The user doesn't want"));

/** An interrupt leaves the same text as a bare refusal. Only added words prove that a prompt was up. */
function decisionOf(
	block: JsonObject,
	{source, decision}: JsonObject,
): Pick<Result, 'decidedBy' | 'isRefused'> {
	if (typeof source !== 'string') {
		const isRefused = isTurnedDown(block);
		return {isRefused, decidedBy: isRefused && hasWords(block) ? 'person' : undefined};
	}
	const decidedBy = source.startsWith('user_') ? 'person' : 'rule';
	return {decidedBy, isRefused: decision === 'reject'};
}

/** A call that the person turned down is never the same failure as another. */
function failureOf(block: JsonObject, pending: Pending | undefined): Digest {
	if (!pending || isTurnedDown(block)) return digest(`refused ${block.tool_use_id}`);
	return pending.asked;
}
