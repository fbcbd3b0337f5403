// A session's log holds its sub-agents' lines too. This tells whose each line is.
import {fieldsOf, oneLineOf} from '../../parsing/fields.ts';
import type {JsonObject, Memory} from '../../parsing/format.ts';
import {type Optional, textOf} from '../../parsing/validation.ts';
import {getOrCreate} from '../../store/maps.ts';
import type {SubagentFacts, Thread} from '../../tracking/events.ts';

export type Line = {
	readonly type: string;
	readonly timestamp: string;
	readonly data: JsonObject;
} & Optional<{id: string; agentId: string}>;

type State = {
	session: Thread;
	readonly subagents: Map<string, Thread>;
	/** The id of the sub-agent that each call has spawned. */
	readonly spawned: Map<string, string>;
};

export class Threads {
	readonly #state: State;

	constructor(session: Thread, memory: Memory) {
		this.#state = memory.remember<State>('threads', {
			session,
			subagents: new Map(),
			spawned: new Map(),
		});
	}

	setSessionId(id: string | undefined): void {
		if (id) this.#state.session = {...this.#state.session, session: id};
	}

	/** `context` is where the session now runs. */
	setFolder(context: unknown): void {
		const {cwd, branch, pendingGitContext} = fieldsOf(context);
		const folder = textOf(cwd);
		// While git has not answered, a missing branch means nothing.
		if (folder && pendingGitContext !== true) {
			this.#state.session = {...this.#state.session, folder, branch: textOf(branch)};
		}
	}

	/** Older versions give a sub-agent no id, and mark its lines with the call that spawned it. */
	of({type, agentId, data}: Line): Thread {
		const isAboutSpawn = /^subagent\.(started|completed|failed)$/.test(type);
		const call = textOf(isAboutSpawn ? data.toolCallId : data.parentToolCallId);
		const id = textOf(agentId) ?? (call && (this.#state.spawned.get(call) ?? call));
		if (!id) return this.#state.session;
		if (call && type === 'subagent.started') this.#state.spawned.set(call, id);
		return getOrCreate(this.#state.subagents, id, () => ({
			...this.#state.session,
			subagent: factsOf(id, data),
		}));
	}

	spawnedBy(call: unknown): string | undefined {
		return this.#state.spawned.get(textOf(call) ?? '');
	}
}

function factsOf(id: string, data: JsonObject): SubagentFacts {
	const [name, role] = [textOf(data.agentDisplayName), textOf(data.agentName)];
	return {id, kind: 'agent', name, role, title: oneLineOf(data.agentDescription)};
}
