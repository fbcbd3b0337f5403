// A session's log holds its sub-agents' lines too. This tells whose each line is.
import {fieldsOf, oneLineOf} from '../../parsing/fields.ts';
import type {JsonObject} from '../../parsing/format.ts';
import {type Optional, textOf} from '../../parsing/validation.ts';
import {getOrCreate} from '../../store/collections.ts';
import type {SubagentFacts, Thread} from '../../tracking/events.ts';

export type Line = {
	readonly type: string;
	readonly timestamp: string;
	readonly data: JsonObject;
} & Optional<{id: string; agentId: string}>;

export class Threads {
	session: Thread;
	readonly #subagents = new Map<string, Thread>();
	/** The id of the sub-agent that each call has spawned. */
	readonly #spawned = new Map<string, string>();

	constructor(session: Thread) {
		this.session = session;
	}

	/** `context` is where the session now runs. */
	move(context: unknown): void {
		const {cwd, branch, pendingGitContext} = fieldsOf(context);
		const folder = textOf(cwd);
		// While git has not answered, a missing branch means nothing.
		if (folder && pendingGitContext !== true) {
			this.session = {...this.session, folder, branch: textOf(branch)};
		}
	}

	/** Older versions give a sub-agent no id, and mark its lines with the call that spawned it. */
	of({type, agentId, data}: Line): Thread {
		const isAboutSpawn = /^subagent\.(started|completed|failed)$/.test(type);
		const call = textOf(isAboutSpawn ? data.toolCallId : data.parentToolCallId);
		const id = textOf(agentId) ?? (call && (this.#spawned.get(call) ?? call));
		if (!id) return this.session;
		if (call && type === 'subagent.started') this.#spawned.set(call, id);
		return getOrCreate(this.#subagents, id, () => ({...this.session, subagent: factsOf(id, data)}));
	}

	spawnedBy(call: unknown): string | undefined {
		return this.#spawned.get(textOf(call) ?? '');
	}
}

function factsOf(id: string, data: JsonObject): SubagentFacts {
	const [name, role] = [textOf(data.agentDisplayName), textOf(data.agentName)];
	return {id, kind: 'agent', name, role, title: oneLineOf(data.agentDescription)};
}
