// Tool calls and their results. A call's input is looked at here, and goes no further.
import {type Digest, digest, noDigest} from '../../store/digest.ts';
import type {JsonObject} from '../format.ts';
import {parseFields, todosOf} from '../sessions/fields.ts';
import type {Action, Pace} from '../sessions/steps.ts';
import {textOf} from '../shared/validation.ts';

const paces = new Map<string, Pace>([
	['request_user_input', 'asks'],
	['request_permissions', 'asks'],
	['wait_agent', 'awaits-agents'],
]);

export class Tools {
	/** By call id: what was asked, to tell whether a failure repeats. */
	readonly #pending = new Map<string | undefined, readonly [tool: string, input: unknown]>();

	call(item: JsonObject): Action[] {
		const id = textOf(item.call_id);
		const tool = textOf(item.name) ?? (item.type === 'local_shell_call' ? 'shell' : 'tool');
		// `wait` with `ids` is the former name of `wait_agent`.
		const awaits = tool === 'wait' && 'ids' in parseFields(item.arguments);
		const pace = awaits ? 'awaits-agents' : (paces.get(tool) ?? 'slow');
		const call: Action = {type: 'call', message: noDigest, call: digest(id), tool, pace};
		this.#pending.set(id, [tool, item.arguments ?? item.input ?? item.action]);
		if (tool === 'update_plan') {
			const {plan} = parseFields(item.arguments);
			if (Array.isArray(plan)) return [call, {type: 'todos', todos: todosOf(plan, 'step')}];
		} else if (tool === 'send_input' || tool === 'send_message') {
			const {id: agent, target} = parseFields(item.arguments);
			return [call, {type: 'message', to: textOf(target ?? agent) ?? 'sub-agent'}];
		}
		return [call];
	}

	result(item: JsonObject): Action {
		const id = textOf(item.call_id);
		const asked = this.#pending.get(id);
		this.#pending.delete(id);
		const failure: Digest =
			asked && hasFailed(item.output) ? digest(JSON.stringify(asked)) : noDigest;
		return {type: 'result', call: digest(id), failure};
	}

	forget(): void {
		this.#pending.clear();
	}
}

/** A command's exit code is saved only as part of its output: in the heading, or at the end. */
function hasFailed(output: unknown): boolean {
	if (typeof output !== 'string') return false;
	const inHeading = /^(?:(?:Exit code:|Process exited with code) (-?\d+)|Output:)/m;
	const heading = inHeading.exec(output.slice(0, 200));
	const code = heading
		? heading[1]
		: /"metadata":\{"exit_code":(-?\d+)/.exec(output.slice(-100))?.[1];
	return code !== undefined && code !== '0';
}
