// Tool calls and their results. A call's input is looked at here, and goes no further.
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import type {JsonObject} from '../format.ts';
import {fieldsOf, statusOf, todosOf} from '../sessions/fields.ts';
import type {Pace, Spawn, StepWriter, TaskChange} from '../sessions/steps.ts';
import {textOf} from '../shared/validation.ts';
import {textIn} from './lines.ts';
import {briefOf} from './speakers.ts';

const paces = new Map<string, Pace>([
	['Edit', 'instant'],
	['MultiEdit', 'instant'],
	['NotebookEdit', 'instant'],
	['Write', 'instant'],
	['Read', 'instant'],
	['AskUserQuestion', 'asks'],
	['ExitPlanMode', 'asks'],
	['Task', 'awaits-agents'],
	['Agent', 'awaits-agents'],
	['TaskOutput', 'awaits-agents'],
	['AgentOutputTool', 'awaits-agents'],
]);

/** Bounds the inputs kept where a file has calls and no results. */
const mostPending = 200;

type Pending = {readonly tool: string; readonly input: JsonObject; readonly call: Digest};

export class Tools {
	readonly #steps: StepWriter;
	readonly #pending = new Map<string | undefined, Pending>();

	constructor(steps: StepWriter) {
		this.#steps = steps;
	}

	call(block: JsonObject, message: Digest): void {
		const steps = this.#steps;
		const id = textOf(block.id);
		const tool = textOf(block.name) ?? 'tool';
		const input = fieldsOf(block.input);
		const call = digest(id);
		const spawn = tool === 'Task' || tool === 'Agent' ? spawnOf(input) : undefined;
		if (this.#pending.size >= mostPending) this.#pending.clear();
		this.#pending.set(id, {tool, input, call});
		steps.add({type: 'call', message, call, tool, pace: paces.get(tool) ?? 'slow', spawn});

		if (tool === 'TodoWrite' && Array.isArray(input.todos)) {
			steps.add({type: 'todos', todos: todosOf(input.todos, 'content')});
		} else if (tool === 'SendMessage') {
			steps.add({type: 'message', to: textOf(input.to ?? input.recipient) ?? 'team'});
		}
	}

	result(block: JsonObject, outcome: JsonObject): void {
		const id = textOf(block.tool_use_id);
		const pending = this.#pending.get(id);
		const hasFailed = block.is_error === true;
		this.#pending.delete(id);
		this.#steps.add({
			type: 'result',
			call: pending?.call ?? digest(id),
			failure: hasFailed ? failureOf(block, pending) : noDigest,
			child: textOf(outcome.agentId ?? outcome.agent_id),
			isLaunch: typeof outcome.status === 'string' && /_(launched|spawned)$/.test(outcome.status),
		});
		if (!pending || hasFailed || outcome.success === false) return;
		const {tool, input} = pending;
		if (tool === 'TaskCreate') this.#changeTask(fieldsOf(outcome.task).id, input);
		else if (tool === 'TaskUpdate') this.#changeTask(input.taskId, input);
		else if (tool === 'TaskStop' && typeof input.task_id === 'string') {
			this.#steps.add({type: 'report', child: input.task_id, ending: 'interrupted'});
		}
	}

	#changeTask(id: unknown, input: JsonObject): void {
		if (typeof id !== 'string' && typeof id !== 'number') return;
		this.#steps.add({
			type: 'task',
			task: String(id),
			title: textOf(input.subject),
			status: statusOf(input.status),
			owner: textOf(input.owner),
		} satisfies TaskChange);
	}
}

function spawnOf(input: JsonObject): Spawn {
	return {
		brief: briefOf(textOf(input.prompt) ?? ''),
		name: textOf(input.name),
		role: textOf(input.subagent_type),
		title: textOf(input.description),
	};
}

/** A call that the person turned down is never the same failure as another. */
function failureOf(block: JsonObject, pending: Pending | undefined): Digest {
	if (!pending || textIn(block.content).startsWith("The user doesn't want")) {
		return digest(`refused ${block.tool_use_id}`);
	}
	// A shell call's description may be reworded each time.
	const {tool, input} = pending;
	return digest(JSON.stringify([tool, input.command ?? input]));
}
